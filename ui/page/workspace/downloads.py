"""A whole session, or a batch, as a file. Its suffix says which kind."""

from paircoder.log.session import Session
from paircoder.teaching.debrief import as_csv
from sessions.batches import Batch, Selection, exports
from sessions.bundles import write_bundle
from toolchains import InputError

BATCH_FILES = ("report.html", "cases.csv", "cases.jsonl")


def take_away(session: Session, suffix: str) -> bytes:
    match suffix.lower():
        case ".html" | ".htm":
            from ui.page.workspace.replay import replay_page  # brings the page's templates with it

            return replay_page(session).encode()
        case ".csv":
            return as_csv([session])
        case _:
            return write_bundle(session)


def take_batch_away(batch: Batch, suffix: str, selection: Selection) -> bytes:
    match suffix.lower():
        case ".html" | ".htm":
            from ui.page.benchmarks.static_report import report_page

            return report_page(batch, selection).encode()
        case ".csv":
            return exports.as_csv(batch.cases(selection), batch.benchmark.metrics)
        case ".jsonl":
            return exports.as_json_lines(batch.cases(selection))
    raise InputError("A batch is exported as .csv, .jsonl or .html.")
