"""`paircoder check`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ui.cli import options
from ui.cli.terminal import Refusal, report_progress, say, say_json, write_files

if TYPE_CHECKING:
    from paircoder.export.proof import Proof
    from paircoder.records.evidence import Evidence
    from paircoder.verify.verifier import Verifier
    from toolchains.paper import Paper


@click.command()
@click.argument("code", metavar="PROGRAM", type=options.FILE)
@options.toolchain
@options.target
@options.page
@options.crop
@options.data
@options.project
@options.python
@options.figure
@options.style
@options.tests
@options.timeout
@options.out
@click.option("--format", "formats", multiple=True, help="Also write this format: pdf, zip, stl…")
@click.option("--size", help="A print size: column, double-column, slide, 89mm or 89x60mm.")
@click.option("--dpi", type=float, help="The PNG's resolution. [default: 300; a slide: 144]")
@click.option("--type-size", type=float, metavar="PT", help="Font size of a chart's tick labels.")
@options.as_json
def check(
    out: Path | None,
    formats: tuple[str, ...],
    size: str | None,
    dpi: float | None,
    type_size: float | None,
    as_json: bool,
    **task: Any,
) -> None:
    """Run one program in the sandbox, and report the evidence. No model is called."""
    from toolchains.paper import paper_for

    if size is None and (dpi is not None or type_size is not None or "zip" in formats):
        raise Refusal("--dpi, --type-size and --format zip need a size. Give --size.")
    paper = None if size is None else paper_for(size, dpi, type_size)
    verifier = options.verifier_for(**task)
    _refuse_the_impossible(verifier, formats, paper)
    if formats and not out:
        raise Refusal("--format needs a folder to write to. Give --out.")
    evidence = verifier.verify(verifier.brief.code or "")
    proof = _proof(verifier, paper) if paper and evidence.ok else None
    if proof:  # findings at the original size no longer apply
        evidence = evidence.model_copy(update={"checks": ()})
    if out:
        write_files(out, _files(verifier, evidence, formats, paper))
    if as_json:
        say_json(_as_json(evidence, proof, bool(task["target"])))
    else:
        _tell(task["code"].name, evidence, proof)
    raise SystemExit(0 if evidence.ok else 1)


def _refuse_the_impossible(
    verifier: "Verifier", formats: tuple[str, ...], paper: "Paper | None"
) -> None:
    from paircoder.export import files
    from toolchains.printable import Printable

    toolchain, printed = verifier.toolchain, files.formats(verifier.toolchain)
    if paper and not printed:
        raise Refusal(f"--size is for matplotlib, svg and tikz programs, not {toolchain.name}.")
    if paper and paper.type_pt and not (isinstance(toolchain, Printable) and toolchain.sets_type):
        raise Refusal("--type-size is for charts. A drawing is scaled as a whole.")
    if unknown := set(formats) - {*toolchain.formats, *printed, "zip"}:
        raise Refusal(f"{toolchain.name} programs make no {min(unknown)} file.")


def _proof(verifier: "Verifier", paper: "Paper") -> "Proof":
    from paircoder.export.proof import proof

    return proof(verifier, verifier.brief.code or "", paper)


def _files(
    verifier: "Verifier", evidence: "Evidence", formats: tuple[str, ...], paper: "Paper | None"
) -> dict[str, bytes]:
    from paircoder.export import rounds
    from paircoder.export.archive import figure_or_zip

    code = verifier.brief.code or ""
    made = {name: verifier.blobs.get(blob) for name, blob in rounds.stored(evidence).items()}
    said = {each.message for each in evidence.diagnostics}
    wanted = ("png", *formats) if paper else (f for f in formats if rounds.file_name(f) not in made)
    for each in dict.fromkeys(wanted) if evidence.ok else ():
        export = figure_or_zip(verifier, code, each, paper).without(said)
        made[rounds.file_name(each)] = export.content
        said.update(export.warnings)
        for words in export.warnings:
            report_progress(words)
    return {f"program{verifier.toolchain.suffix}": code.encode(), **made}


def _as_json(evidence: "Evidence", proof: "Proof | None", has_target: bool) -> dict[str, object]:
    shown = {"ok", "score", "ssim", "findings", "checks", "facts", "shape", "tests", "output"}
    report = evidence.model_dump(mode="json", include=shown)
    report["diagnostics"] = "\n".join(map(str, evidence.diagnostics))
    if evidence.figures:
        report["figure"] = evidence.figure
        report["figures"] = [{"name": each.name, "line": each.line} for each in evidence.figures]
    if proof:
        checks = [proof.at_full_resolution(each).model_dump() for each in proof.findings or ()]
        width, height = proof.millimetres
        measured = {"width_mm": width, "height_mm": round(height, 1), "type_pt": proof.type_pt}
        report["paper"] = dict(proof.paper) | measured
        report["checks"] = None if proof.findings is None else checks
    if not has_target:
        report["findings"] = report["checks"] or []
    return report


def _tell(name: str, evidence: "Evidence", proof: "Proof | None") -> None:
    from ui.cli.transcript import other_figures

    say(f"{name} {evidence.summary}")
    for line in [*evidence.diagnostics, *evidence.facts, *(e.text for e in evidence.remarks)]:
        say(f"  {line}")
    for line in other_figures(evidence):
        say(line)
    if proof:
        say("At {:.4g} × {:.4g} mm:".format(*proof.millimetres))
        for each in proof.findings or ():
            say(f"  {f'line {each.line}: ' if each.line else ''}{each.text}")
        say(f"  {proof.verdict}")
    if evidence.output:
        say(f"It printed:\n{evidence.output.rstrip()}")
