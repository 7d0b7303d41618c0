"""What `reading.md` says of a vector target."""

import json

from paircoder.inputs.task import Brief
from toolchains.chart import Axis, Chart, iso_date
from toolchains.chart_table import tables_of
from toolchains.print_layout.sheet import MM_IN_AN_INCH
from toolchains.text import shorten

_MOST = 30  # series in a panel, and kinds of text
_ROWS_OF_A_FILE, _ROWS_WITHOUT_ONE = 4, 200
_LONGEST_LINE = 600


def facts(brief: Brief, chart: Chart) -> dict[str, object]:
    """A program that cannot read a file is shown the values themselves."""
    tables, found = [], tables_of(chart)
    for file, (panel, table) in found.items():
        count = _ROWS_OF_A_FILE if file in brief.inputs else _ROWS_WITHOUT_ONE // len(found)
        lines = table.csv().decode().splitlines()[: 1 + count]
        tables.append((file, panel, table, "\n".join(line[:_LONGEST_LINE] for line in lines)))
    inches = tuple(each / MM_IN_AN_INCH for each in chart.millimetres or ())
    shown = {"chart": chart, "tables": tables, "texts": _texts(chart), "inches": inches}
    return shown | {"limit": _limit, "most": _MOST}


def _limit(axis: Axis, end: int) -> str:
    return iso_date(axis.limits[end]) if axis.scale == "date" else f"{axis.limits[end]:.5g}"


def _texts(chart: Chart) -> dict[tuple[str, str, str, str], str]:
    """Those that look alike, together."""
    alike: dict[tuple[str, str, str, str], dict[str, None]] = {}
    for each in chart.texts:
        font = " ".join([each.font, *["bold"] * each.bold, *["italic"] * each.italic]).strip()
        alike.setdefault((each.role, font, f"{each.size:.3g}", each.colour), {})[each.text] = None
    return {
        look: shorten(json.dumps([*words], ensure_ascii=False)[1:-1])
        for look, words in list(alike.items())[:_MOST]
    }
