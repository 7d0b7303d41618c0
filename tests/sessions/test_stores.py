"""One contract, for the store in memory and the one in SQLite."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from paircoder import InputError, MemoryStore, acts
from paircoder import events as e
from paircoder.log.session import Overtaken, Session, StepContext
from paircoder.records.blobs import Blob
from sessions.database import SqliteStore
from tests.paircoder.pairing.logs import log_of, passing

LOG = log_of([passing(0.5), passing(0.75)], accept_at=2, test_first=True)


@pytest.fixture(params=["memory", "sqlite"])
def store(request, tmp_path):
    return MemoryStore() if request.param == "memory" else SqliteStore(tmp_path / "test.db")


def read(store, *where):
    return [entry.event for entry in store.read(*where)]


def test_events_come_back_as_they_went_in(store):
    odd = e.Wrote(seat="A", program="中文 \0 \r\n '; -- 🙂")
    assert store.append("one", 0, LOG)
    assert store.append("one", len(LOG), [odd])
    assert read(store, "one") == [*LOG, odd]
    assert read(store, "one", len(LOG)) == [odd]
    assert read(store, "another") == []


@pytest.mark.parametrize("position", [0, 1, 3])
def test_an_append_at_the_wrong_position_adds_nothing(store, position):
    store.append("one", 0, LOG[:2])
    assert not store.append("one", position, LOG[2:])
    assert read(store, "one") == LOG[:2]


@pytest.mark.parametrize("content", [b"", bytes(range(256))])
def test_blobs_are_kept_under_their_hash(store, content):
    assert store.put(content) == store.put(content) == Blob.of(content)
    assert store.get(Blob.of(content)) == content
    with pytest.raises(KeyError):
        store.get(Blob.of(b"never stored"))


def test_appends_from_many_threads_are_all_kept(store):
    session_id = Session.create(store, LOG[0]).id

    def write(writer):
        session = Session(store, session_id)
        for number in range(10):
            note = e.Delayed(seat="A", reason=str(writer), seconds=number)
            session.update(lambda _, note=note: [note])

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(6)))
    notes = read(store, session_id, 1)
    for writer in "012345":
        assert [each.seconds for each in notes if each.reason == writer] == list(range(10))


def test_a_listener_hears_only_what_is_stored(store):
    session = Session.create(store, LOG[0])
    heard = []
    session.listeners.append(lambda event: heard.append(event in read(store, session.id)))
    session.update(lambda _: LOG[1:])
    assert heard == [True] * (len(LOG) - 1)


def test_a_step_that_was_stopped_elsewhere_records_nothing(store):
    session = Session.create(store, LOG[0])
    acts.stop(Session(store, session.id))
    with pytest.raises(Overtaken):
        StepContext(session, wanted=lambda state: not state.ending).record(LOG[1])
    assert [event.kind for event in read(store, session.id)] == ["started", "ended"]


def test_a_finished_session_is_neither_stopped_nor_resumed(store):
    store.append("one", 0, LOG)
    acts.stop(Session(store, "one"))
    acts.resume(Session(store, "one"))
    assert read(store, "one") == LOG


def test_an_unknown_session_is_named(store):
    with pytest.raises(InputError, match="no session 'nope'"):
        Session(store, "nope")
