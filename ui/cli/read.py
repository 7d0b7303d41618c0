"""`paircoder read`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ui.cli import options
from ui.cli.terminal import check_folder, report_progress, say, say_json, write_files

if TYPE_CHECKING:
    from toolchains.boxes import Box
    from toolchains.chart import Chart


@click.command()
@click.argument("figure", type=options.FILE)
@options.page
@options.crop
@click.option("--out", type=options.FOLDER, help="A folder for a CSV of each panel.")
@options.as_json
def read(
    figure: Path, page: int | None, crop: "Box | None", out: Path | None, as_json: bool
) -> None:
    """Read the values of a chart in a PDF or an SVG. No model is called."""
    import paircoder
    from toolchains.chart_table import tables_of

    check_folder(out)
    chart = paircoder.read(figure, page=page, crop=crop, limits=options.limits_with(None))
    files = {name: table.csv() for name, (_, table) in tables_of(chart, figure.stem).items()}
    if out:
        write_files(out, files)
    if as_json:
        say_json(chart.model_dump(mode="json"))
    else:
        _tell(chart, files, out)
    raise SystemExit(0 if chart.series else 1)


def _tell(chart: "Chart", files: dict[str, bytes], out: Path | None) -> None:
    """Only the tables go to standard output, so that it can be piped."""
    from toolchains.text import counted, one_line

    panels = [each for each in chart.panels if each.series]
    for panel, (name, table) in zip(panels, files.items(), strict=True):
        count = counted(sum(len(each.x) for each in panel.series), "value")
        guessed = sum(not each.exact for each in panel.series)
        state = f"{guessed} estimated" if guessed else "all exact"
        title = out / name if out else one_line(panel.title) or Path(name).stem
        report_progress(f"{title}: {count} in {len(panel.series)} series, {state}.")
        if not out:
            say(table.decode() if panel is not panels[-1] else table.decode().rstrip("\n"))
    for note in chart.notes:
        report_progress(note)
