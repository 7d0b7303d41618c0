"""A batch's cases as files for other tools."""

import json
from collections.abc import Iterable

from paircoder.benchmarks.grades import Metric
from paircoder.benchmarks.outcomes import Case
from paircoder.tables.writing import spreadsheet

_COLUMNS = tuple(Case(0, "", "", False, "", None, None).as_json())


def as_csv(cases: Iterable[Case], metrics: Iterable[Metric]) -> bytes:
    columns = [*_COLUMNS, *(each.name for each in metrics)]
    rows = (case.as_json() | {"tags": ", ".join(case.tags)} for case in cases)
    return spreadsheet([columns, *([row.get(name) for name in columns] for row in rows)])


def as_json_lines(cases: Iterable[Case]) -> bytes:
    return "".join(json.dumps(case.as_json()) + "\n" for case in cases).encode()
