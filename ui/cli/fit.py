"""`paircoder fit`"""

from pathlib import Path
from typing import Any

import click

from ui.cli import options
from ui.cli.terminal import report_progress, say, say_json, write_files


@click.command()
@click.argument("code", metavar="PROGRAM", type=options.FILE)
@click.option("--target", type=options.FILE, required=True, help="The picture to match.")
@options.page
@options.crop
@options.toolchain
@options.data
@options.project
@options.python
@options.figure
@click.option("--fit-data", is_flag=True, help="Also change a chart's data.")
@click.option("--seconds", type=float, help="The time limit. [default: 14; a chart, 30]")
@options.out
@options.as_json
def fit(
    fit_data: bool, seconds: float | None, out: Path | None, as_json: bool, **task: Any
) -> None:
    """Tune an SVG's or a chart's numbers and colours to a picture. No model is called."""
    from paircoder import fit as fitting
    from paircoder.export.patches import patch_file
    from toolchains.text import counted

    def tell(progress: fitting.Progress) -> None:
        report_progress(f"{progress.share:4.0%}  error {progress.error:.2f}")

    verifier = options.verifier_for(**task)
    code = verifier.brief.code or ""
    made = fitting.fit(verifier, code, data=fit_data, seconds=seconds, on_progress=tell)
    if out:
        drawn = {
            f"render.{kind}": each for kind, each in verifier.run(made.program).artifacts.items()
        }
        drawn |= patch_file(verifier.brief.origin, made.program, verifier.blobs)
        write_files(out, {f"program{verifier.toolchain.suffix}": made.program.encode(), **drawn})
    if as_json:
        say_json(made.model_dump(mode="json"))
        return
    for each in made.changes:
        change = f"{each.before.strip()} → {each.after.strip()}{' (data)' * each.is_data}"
        report_progress(f"line {each.line}: {each.name}: {change}")
    for note in made.notes:
        report_progress(note)
    count = counted(len(made.changes), "change")
    report_progress(f"Pixel error {made.before:.2f} → {made.after:.2f}, with {count}.")
    say(made.program.rstrip("\n"))
