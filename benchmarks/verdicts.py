"""Compares verdicts with the bare tool's: `python -m benchmarks.verdicts TOOLCHAIN --data PATH`.

`docs/measurements.md` says what each folder of other people's programs holds.
"""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks import verdicts_cad as cad
from benchmarks import verdicts_figures as figures
from benchmarks import verdicts_tikz as tikz
from paircoder import Task, check
from paircoder.inputs.files import File

SOURCES = {
    "matplotlib": (figures.matplotlib_programs, figures.matplotlib_bare),
    "svg": (figures.svg_programs, figures.svg_bare),
    "tikz": (tikz.programs, tikz.bare),
    "cadquery": (cad.cadquery_programs, cad.cadquery_bare),
    "cad-json": (cad.cad_json_programs, cad.cad_json_bare),
    "openscad": (cad.openscad_programs, cad.openscad_bare),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("toolchain", choices=SOURCES)
    parser.add_argument("--data", type=Path, required=True)
    given = parser.parse_args()
    programs, bare = SOURCES[given.toolchain]
    counts: Counter[str] = Counter()
    for name, source in programs(given.data):
        ours = check(Task(toolchain=given.toolchain, code=File(name, source.encode())))
        if ours.ok == bare(source):
            counts["both pass" if ours.ok else "both fail"] += 1
        else:
            counts["differ"] += 1
            print(f"{name}: only {'we pass it' if ours.ok else f'we fail it: {ours.errors[0]}'}")
    print(f"{counts.total()} programs:", ", ".join(f"{n} {what}" for what, n in counts.items()))


if __name__ == "__main__":
    main()
