"""The lines that read a panel's CSV, and the expressions for its columns."""

import re
from dataclasses import dataclass

from toolchains.chart import Axis, Panel
from toolchains.chart_table import Member, Table
from toolchains.matplotlib.rebuilding.code import Code, assign, call, literal
from toolchains.text import no_formula

_LONG_HEADING = 12
_NOT_READ_AS_TEXT = re.compile(r"(?i)[\d\s.,e+-]*|[-#<]?(n/?a|nan|none|null|inf|true|false)>?")


@dataclass(frozen=True)
class Source:
    file: str
    panel: Panel
    table: Table

    def reading(self) -> list[str]:
        lines: list[str] = []
        converters: dict[str, object] = {}
        names = self.table.headings[0]
        if self.table.is_long and any(_NOT_READ_AS_TEXT.fullmatch(m.name) for m in self.members):
            converters[names] = Code("str")
        dates = []
        for heading, (field, axis) in self._worded().items():
            if axis.scale == "date":
                dates.append(heading)
            elif self.table.is_long or field == "y":
                places = {no_formula(each.label): each.value for each in axis.ticks}
                lines.append(assign(f"{field}_places", places))
                converters[heading] = Code(f"{field}_places.get")
        options = {"parse_dates": dates or None, "date_format": "ISO8601" if dates else None}
        lines.append(
            call("data = pd.read_csv", self.file, **options, converters=converters or None)
        )
        if self.table.is_long:
            lines.append(f"series = dict(list(data.groupby({literal(names)})))")
            return lines + [f"{name} = {literal(heading)}" for heading, name in self._short.items()]
        return [*lines, f"x = {self._x}"] if self._names_x else lines

    @property
    def _short(self) -> dict[str, str]:
        """Names for the long headings of a long table, which every call repeats."""
        pairs = zip(self.table.headings[1:], "xy", strict=False)
        return {heading: name for heading, name in pairs if len(heading) > _LONG_HEADING}

    @property
    def _x(self) -> str:
        along = self.panel.axes_of(self.members[0].series)[0]
        if along and along.scale == "category":
            first, *_ = places = sorted(each.value for each in along.ticks) or [0]
            if places != [first + n for n in range(len(places))]:
                return call("pd.Index", places)
            return "data.index" + f" + {literal(first)}" * bool(first)
        return f"data[{literal(self.table.headings[0])}]"

    @property
    def _names_x(self) -> bool:
        """Whether several calls use it."""
        return sum(each.series.kind not in ("pie", "heatmap", "box") for each in self.members) > 1

    @property
    def members(self) -> list[Member]:
        return self.table.members

    def column(self, member: Member, field: str, name: Code | None = None) -> Code:
        """`name` stands for the series' name, within a loop."""
        heading = literal(member.headings[field])
        if self.table.is_long:
            heading = self._short.get(member.headings[field], heading)
            return Code(f"series[{name or literal(member.name)}][{heading}]")
        if field == "x":
            return Code("x" if self._names_x else self._x)
        return Code(f"data[{name or heading}]")

    def base(self, member: Member) -> Code | None:
        if "base" in member.headings:
            return self.column(member, "base")
        if not (under := [self.members[each] for each in member.stands_on]):
            return None
        if len(under) <= 2 and all(len(each.rows) == len(self.table.rows) for each in under):
            return Code(" + ".join(self.column(each, "y") for each in under))
        headings = self.table.headings
        places = sorted(headings.index(each.name) for each in under)
        if places[-1] - places[0] == len(under) - 1 > 1:
            span = f"{literal(headings[places[0]])}:{literal(headings[places[-1]])}"
            return Code(f"data.loc[:, {span}].sum(axis=1)")
        return Code(f"data[{literal([each.name for each in under])}].sum(axis=1)")

    def _worded(self) -> dict[str, tuple[str, Axis]]:
        """The columns that hold dates or categories."""
        return {
            member.headings[field]: (field, axis)
            for member in self.members
            for field, axis in zip("xy", self.panel.axes_of(member.series), strict=True)
            if axis and member.series.kind != "heatmap"
            if any(isinstance(each, str) for each in getattr(member.series, field))
        }
