"""How often a chart that does draw its table is said not to.

    python benchmarks/series.py --data PATH

PATH has a folder for each chart, with one script and the table that it reads by name.
"""

import argparse
from collections import Counter
from pathlib import Path

from paircoder import Task, check
from paircoder.tables import SUFFIXES


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    tally = Counter()
    for script in sorted(parser.parse_args().data.glob("*/*.py")):
        tables = [each for each in script.parent.iterdir() if each.suffix in SUFFIXES]
        evidence = check(Task(code=script, data=tables, toolchain="matplotlib"))
        findings = [each.text for each in evidence.checks if each.kind == "data"]
        outcomes = {
            "does not run": not evidence.render,
            "has no trace, or is unchecked": evidence.unchecked or not evidence.trace,
            "fails": evidence.errors,
            "has a finding": findings,
            "passes": True,
        }
        outcome = next(name for name, applies in outcomes.items() if applies)
        tally[outcome] += 1
        print(f"{script.parent.name} {outcome}", *evidence.errors, *findings, sep="\n    ")
    for name, count in tally.most_common():
        print(f"{count:>5}  {name}")


if __name__ == "__main__":
    main()
