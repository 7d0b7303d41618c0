"""A row for each session, so that listing them needs no fold. Each can be rebuilt from its log."""

import json
import sqlite3
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from paircoder.events import Forked, Imported
from paircoder.log.discovery_state import Discovery
from paircoder.log.session import Session
from sessions.database import NewerSession, SqliteStore
from toolchains import InputError, SetupError
from toolchains.text import valid

_WORDS_KEPT = 4000
_MOST_WORDS = 50


@dataclass(frozen=True)
class Summary:
    session: str
    created: float
    title: str
    status: str
    """How it ended. Until then it is `paused`, or `running` while someone plays it."""
    toolchain: str = ""
    models: str = ""
    rounds: int = 0
    calls: int = 0
    ok: bool = False
    score: float | None = None
    thumbnail: str | None = None
    program: str | None = None
    tags: tuple[str, ...] = ()
    parent: str | None = None
    family: str | None = None
    """The session at the root of its tree of forks."""

    def as_json(self) -> dict[str, Any]:
        internal = ("thumbnail", "family")
        return {name: value for name, value in asdict(self).items() if name not in internal}


@dataclass(frozen=True)
class Query:
    """A filter on sessions. An empty field matches every session."""

    text: str = ""
    """Words that must all be in its id, title, task, requests, tags or notes."""
    toolchain: str = ""
    model: str = ""
    status: str = ""
    family: str = ""


def summarise(session: Session) -> Summary:
    state = session.state
    result = state.result
    evidence = result.evidence if result else None
    target = state.brief.target.picture if state.brief.target else None
    picture = evidence.render if evidence and evidence.render else target
    births = [entry for entry in session.log if isinstance(entry.event, Forked | Imported)]
    summary = Summary(
        session=session.id,
        created=(births[-1] if births else session.log[0]).at,
        title=state.title,
        toolchain=state.brief.toolchain,
        models=" + ".join(dict.fromkeys(seat.label for seat in state.seats.values())),
        status=state.ending.status if state.ending else "paused",
        rounds=len(state.rounds),
        calls=state.usage.calls,
        ok=bool(evidence and evidence.ok),
        score=evidence.score if evidence else None,
        thumbnail=picture.preview.digest if picture else None,
        program=result.program if result else None,
        tags=state.tags,
        parent=state.ancestors[-1] if state.ancestors else None,
        family=state.ancestors[0] if state.ancestors else session.id,
    )
    return _of_discovery(summary, state.discovery) if state.discovery else summary


def _of_discovery(summary: Summary, now: Discovery) -> Summary:
    """Its rounds are its candidates, and its score is the share of examples that pass."""
    summary = replace(summary, toolchain="discovery", rounds=len(now.candidates))
    if now.leader is None:
        return summary
    share = len(now.leader.passed) / max(1, len(now.examples))
    ok = share == 1 and now.explains(now.leader)
    return replace(summary, ok=ok, score=share, program=now.leader.program)


def newest(
    store: SqliteStore, limit: int | None = None, query: Query | None = None
) -> list[Summary]:
    without_a_row = _refresh_stale(store)
    query = query or Query()
    exact = {name: getattr(query, name) for name in ("toolchain", "status", "family")}
    conditions = [(f"{name} = ?", value) for name, value in exact.items() if value]
    words = valid(query.text).casefold().split()[:_MOST_WORDS]
    conditions += [("instr(words, ?)", word) for word in words]
    if query.model:
        conditions.append(("instr(' + ' || models || ' + ', ?)", f" + {query.model} + "))
    rows = store.rows(
        "select created, summaries.* from sessions join summaries on session = id"
        f" where {' and '.join(sql for sql, _ in conditions) or 'true'}"
        " order by created desc limit ?",
        [*(value for _, value in conditions), -1 if limit is None else limit],
    )
    # A running session's row may be a step behind already. It is listed all the same.
    unkept = {each.session for each in without_a_row}
    found = [_from_row(row) for row in rows if row["session"] not in unkept]
    found += [] if conditions else without_a_row
    return sorted(found, key=lambda each: -each.created)[:limit]


def choices(store: SqliteStore) -> dict[str, list[str]]:
    """The values that each filter of a `Query` could have."""
    rows = store.rows("select distinct toolchain, models, status from summaries")
    return {
        "toolchain": sorted({row[0] for row in rows}),
        "model": sorted({label for row in rows for label in row[1].split(" + ")}),
        "status": sorted({row[2] for row in rows}),
    }


def refresh(store: SqliteStore, session_id: str) -> None:
    session = Session(store, session_id)
    state, row = session.state, asdict(summarise(session))
    texts = [session.id, state.title, *state.tags, *state.notes.values(), state.brief.title]
    texts += [*(each.text for each in state.requests), state.brief.prompt[:_WORDS_KEPT]]
    texts += [seat.label for seat in state.seats.values()]
    del row["created"]
    row |= {"length": len(session.log), "words": "\n".join(texts).casefold()}
    with store.writing() as db:
        if store.has(session_id):
            db.table("summaries").insert(row, replace=True)


def _refresh_stale(store: SqliteStore) -> list[Summary]:
    """Returns the sessions that cannot be summarised, so that they do not block the rest."""
    stale = (
        "select id, created from sessions left join summaries indexed by summary_lengths"
        " on session = id where summaries.length is not sessions.length"
    )
    without_a_row = []
    for session, created in store.rows(stale):
        try:
            refresh(store, session)
        except NewerSession:
            without_a_row.append(
                Summary(session, created, "Written by a newer PairCoder", "unreadable")
            )
        except SetupError:  # a full disk is just when someone looks for sessions to delete
            without_a_row.append(summarise(Session(store, session)))
        except InputError:
            pass  # it was deleted just now
    return without_a_row


def _from_row(row: sqlite3.Row) -> Summary:
    summary = Summary(**{each.name: row[each.name] for each in fields(Summary)})
    return replace(summary, ok=bool(row["ok"]), tags=tuple(json.loads(row["tags"])))
