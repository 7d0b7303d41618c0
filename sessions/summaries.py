"""A row for each session, so that listing them needs no fold. Each can be rebuilt from its log."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from paircoder.session import Session
from sessions.database import NewerSession, SqliteStore


@dataclass(frozen=True)
class Summary:
    session: str
    created: float
    title: str
    toolchain: str
    models: str
    status: str
    """How it ended. Until then it is `paused`, or `running` while someone plays it."""
    rounds: int
    calls: int
    ok: bool
    score: float | None
    thumbnail: str | None
    program: str | None

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "thumbnail"}


def summarise(session: Session) -> Summary:
    state = session.state
    result = state.result
    evidence = result.evidence if result else None
    target = state.brief.target.picture if state.brief.target else None
    picture = evidence.render if evidence and evidence.render else target
    return Summary(
        session=session.id,
        created=session.log[0].at,
        title=state.brief.title,
        toolchain=state.brief.toolchain,
        models=" + ".join(dict.fromkeys(seat.label for seat in state.seats.values())),
        status=state.ending.status if state.ending else "paused",
        rounds=len(state.rounds),
        calls=state.usage.calls,
        ok=bool(evidence and evidence.ok),
        score=evidence.score if evidence else None,
        thumbnail=picture.preview.digest if picture else None,
        program=result.program if result else None,
    )


def newest(store: SqliteStore, limit: int | None = None) -> list[Summary]:
    rows = store.db.query(
        "select id, created, sessions.length as logged, summaries.*"
        " from sessions left join summaries on session = id order by created desc limit ?",
        [-1 if limit is None else limit],
    )
    return [_up_to_date(store, row) for row in list(rows)]


def refresh(store: SqliteStore, session_id: str) -> Summary:
    session = Session(store, session_id)
    summary = summarise(session)
    row = asdict(summary) | {"length": len(session.log)}
    del row["created"]
    with store.writing() as db:
        db.table("summaries").insert(row, replace=True)
    return summary


def _up_to_date(store: SqliteStore, row: dict[str, Any]) -> Summary:
    try:
        return _from_row(row) if row["length"] == row["logged"] else refresh(store, row["id"])
    except NewerSession:  # one such session must not hide all the others
        title = "Written by a newer PairCoder"
        known = {"session": row["id"], "title": title, "status": "unreadable"}
        return _from_row(row | known | {"toolchain": "", "models": "", "rounds": 0, "calls": 0})


def _from_row(row: dict[str, Any]) -> Summary:
    fields = {name: row[name] for name in Summary.__dataclass_fields__}
    return replace(Summary(**fields), ok=bool(row["ok"]))
