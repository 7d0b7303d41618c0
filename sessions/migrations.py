"""The database's history. Append a step; never edit one that has been released."""

from sqlite_utils import Database, Migrations

migrations = Migrations("paircoder")


@migrations()
def m001_log(db: Database) -> None:
    db.table("sessions").create({"id": str, "created": float, "length": int}, pk="id")
    db.table("sessions").create_index(["created"])
    db.table("events").create(
        {"session": str, "position": int, "at": float, "kind": str, "data": str},
        pk=("session", "position"),
    )
    db.table("blobs").create({"digest": str, "content": bytes}, pk="digest")
    db.table("blob_uses").create({"session": str, "digest": str}, pk=("session", "digest"))


@migrations()
def m002_summaries(db: Database) -> None:
    db.table("summaries").create(
        {
            "session": str,
            "length": int,
            "title": str,
            "toolchain": str,
            "models": str,
            "status": str,
            "rounds": int,
            "calls": int,
            "ok": bool,
            "score": float,
            "thumbnail": str,
            "program": str,
        },
        pk="session",
    )


@migrations()
def m003_search_and_links(db: Database) -> None:
    for column in ("tags", "words", "parent", "family"):
        db.table("summaries").add_column(column, str)
    db.table("summaries").delete_where()  # each is rebuilt from its log when it is next listed
    db.table("blob_uses").create_index(["digest"])
    db.table("links").create(
        {"token": str, "session": str, "role": str, "seat": str, "created": float}, pk="token"
    )


@migrations()
def m004_quick_listing(db: Database) -> None:
    """SQLite reads through a row to reach a column, so the long program goes last."""
    summaries = db.table("summaries")
    summaries.transform(column_order=[name for name in summaries.columns_dict if name != "program"])
    summaries.create_index(["session", "length"], "summary_lengths")
    summaries.create_index(["toolchain", "models", "status"])


@migrations()
def m005_batches(db: Database) -> None:
    texts = dict.fromkeys(("parent", "plan", "pace", "estimate", "spent", "halt"), str)
    db.table("batches").create({"id": str, "created": float, "tasks": int, **texts}, pk="id")
    task = {"batch": str, "number": int}
    db.table("problems").create(
        {**task, "task": str, "grouping": str, "open_book": bool, "statement": str, "key": str},
        pk=("batch", "number"),
    )
    graded = {"status": str, "quality": float, "cause": str, "outcome": str}
    db.table("cases").create(
        {**task, "arm": str, "session": str, **graded}, pk=("batch", "number", "arm")
    )
    db.table("cases").create_index(["session"])
    db.table("regrades").create(
        {"session": str, "origin": str, "program": str, "grade": str}, pk="session"
    )
    db.table("regrades").create_index(["origin"])


@migrations()
def m006_library(db: Database) -> None:
    db.table("library").create({"id": str, "kind": str, "created": float, "data": str}, pk="id")
