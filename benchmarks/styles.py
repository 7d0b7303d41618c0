"""How often a house style and a palette really take, on other people's scripts and drawings.

    python -m benchmarks.styles FOLDER [--sheets FOLDER] [--font FILE] [--out DIR]

FOLDER holds SVG files, or projects, of which `--most` scripts each are taken. Each figure that runs
as it is gets Okabe-Ito, and then, from its start, one of the `.mplstyle` files in `--sheets` in
turn. What is drawn afterwards is the judge, not what was edited.
"""

import argparse
from collections import Counter
from itertools import cycle
from pathlib import Path

from benchmarks.projects_reference import scripts_in
from paircoder import Limits, MemoryStore, Settings, Task, acts
from paircoder.events import Verified
from paircoder.figures.finding import HOUSE_STYLE
from paircoder.inputs.styles import read_font, read_style
from paircoder.pairing.opening import open_session
from paircoder.pointing import trace_of
from paircoder.records.seats import choose_seats
from paircoder.records.styles import HouseStyle
from paircoder.verify.verifier import Verifier
from toolchains import PairCoderError
from toolchains.palette import OKABE_ITO

LIMITS = Limits(seconds=8)


def verified(session, toolchain):
    verifier = Verifier.of(session.catch_up(), toolchain, session.store)
    evidence = verifier.verify(session.state.latest.program)
    session.update(lambda _: [Verified(evidence=evidence)])
    return evidence, trace_of(evidence, session.store)


def paints(trace):
    return {each.name: (each.fill, each.stroke, *each.fills) for each in trace.elements}


def palette_outcome(session, toolchain):
    """It works if each element has the colour that it should, changed or not."""
    figure = acts.StyledRound.of(session, toolchain)
    changes = figure.onto([*OKABE_ITO.values()])
    if changes.keys().isdisjoint(each.colour for each in figure.colours):
        return "has no colour to change"
    acts.recolour(session, figure, changes, "Okabe-Ito")
    _, trace = verified(session, toolchain)
    has_helper = "def recolour(" in session.state.latest.program
    acts.undo(session)
    wanted = {
        name: tuple(changes.get(each, each) for each in own)
        for name, own in paints(figure.trace).items()
    }
    if not trace or paints(trace) != wanted:
        return "missed"
    return "works, with the helper" if has_helper else "works"


def style_outcome(session, toolchain, style, out):
    """It works if no departure is left, and the same numbers are plotted."""
    figure = acts.StyledRound.of(session, toolchain)
    acts.restyle(session, figure, style)
    evidence, trace = verified(session, toolchain)
    if out and evidence.render:
        out.with_suffix(toolchain.suffix).write_text(session.state.latest.program, "utf-8")
        out.with_suffix(".png").write_bytes(session.store.get(evidence.render.png))
    if not trace or {it.digest for it in trace.series} != {it.digest for it in figure.trace.series}:
        return "changed what is drawn"
    left = sorted({each.issue for each in evidence.checks if each.kind == HOUSE_STYLE})
    return f"leaves {', '.join(left)}" if left else "works"


def tasks(folder, most):
    if not any(folder.rglob("*.py")):
        yield from (Task(code=each) for each in sorted(folder.rglob("*.svg")))
        return
    for project in sorted(filter(Path.is_dir, folder.iterdir())):
        scripts = [*project.glob("chart.py")] or [*scripts_in(project)]
        for path in scripts[:: max(1, len(scripts) // most)][:most]:
            yield Task(code=path, project=project, toolchain="matplotlib")


def main():
    parser = argparse.ArgumentParser()
    for name in ("folder", "--sheets", "--font", "--out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--every", type=int, default=1, help="Take every Nth figure.")
    parser.add_argument("--most", type=int, default=3)
    given, store, tally = parser.parse_args(), MemoryStore(), Counter()
    sheets = sorted(given.sheets.rglob("*.mplstyle")) if given.sheets else []
    styles = [read_style(each, LIMITS)[0] for each in sheets] or [HouseStyle()]
    if fonts := given.font and read_font(given.font, store, LIMITS):
        styles = [it.model_copy(update={"fonts": fonts, "font": fonts[0].family}) for it in styles]
    for task, style in zip([*tasks(given.folder, given.most)][:: given.every], cycle(styles)):
        name = f"{Path(task.project or task.code.parent).name[-30:]}-{task.code.stem}".replace(
            ".", "-"
        )
        settings, out = Settings(limits=LIMITS), given.out and given.out / name
        try:
            session, toolchain = open_session(task, choose_seats("builtin"), settings, store)
            if not verified(session, toolchain)[1]:
                continue
        except PairCoderError:
            continue
        for kind, trial, more in (
            ("palette", palette_outcome, ()),
            ("style", style_outcome, (style, out)),
        ):
            try:
                outcome = trial(session, toolchain, *more)
            except PairCoderError as error:
                outcome = f"refused: {error}"
            tally[kind, outcome] += 1
            if not outcome.startswith(("works", "has no")):
                print(f"{name} ({style.name}): {kind} {outcome}", flush=True)
    for (kind, outcome), count in sorted(tally.items()):
        print(f"{count:4} {kind} {outcome}")


if __name__ == "__main__":
    main()
