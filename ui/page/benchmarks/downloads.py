"""A batch as a file. Its suffix says which kind."""

from sessions.batches import Batch, Selection, exports
from toolchains import InputError

BATCH_FILES = ("report.html", "cases.csv", "cases.jsonl")


def batch_file(batch: Batch, suffix: str, selection: Selection) -> bytes:
    match suffix.lower():
        case ".html" | ".htm":
            from ui.page.benchmarks.static_report import report_page  # slow to import

            return report_page(batch, selection).encode()
        case ".csv":
            return exports.as_csv(batch.cases(selection), batch.benchmark.metrics)
        case ".jsonl":
            return exports.as_json_lines(batch.cases(selection))
    raise InputError("A batch is exported as .csv, .jsonl or .html.")
