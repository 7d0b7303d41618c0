"""Writes a CSV in which text stays text."""

import csv
import io
from collections.abc import Iterable

from toolchains.text import no_formula


def spreadsheet(rows: Iterable[Iterable[object]], separator: str = ",") -> bytes:
    """With a byte-order mark, by which spreadsheets know UTF-8."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _cell(value: object) -> object:
    return no_formula(value) if isinstance(value, str) else value
