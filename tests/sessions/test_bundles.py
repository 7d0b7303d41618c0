import io
import json
import random
import zipfile

import pytest

from paircoder import InputError, Limits, MemoryStore, Run, Settings, acts, pair
from paircoder.engine import has_work
from paircoder.records.blobs import blobs_in
from paircoder.records.seats import choose_seats, reseat
from sessions.bundles import read_bundle, write_bundle
from sessions.runner import Runner
from tests.endpoint import ACCEPT, MODEL, program
from tests.paircoder.paper import opened, settle
from tests.paircoder.samples import DRAW, GREET, HELLO


@pytest.fixture(scope="module")
def traced():
    run = pair(DRAW, model="builtin")
    run.finish()
    acts.note(run.session, 2, "Schön ✓")
    return run.session


@pytest.fixture
def runner(home):
    return Runner(home)


def imported(bundle, store, **limits):
    return read_bundle(io.BytesIO(bundle), store, Limits(**limits))


def members(bundle):
    with zipfile.ZipFile(io.BytesIO(bundle)) as file:
        return {name: file.read(name) for name in file.namelist()}


def packed(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as file:
        for name, content in files.items():
            file.writestr(name, content)
    return buffer.getvalue()


def with_value(path, value):
    """A change to the log, in which the events are: started, wrote, verified, reviewed, ended."""

    def change(bundle):
        files = members(bundle)
        place = log = json.loads(files["session.json"])
        *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
        for step in steps:
            place = place[step]
        place[last] = value(place[last]) if callable(value) else value
        return packed(files | {"session.json": json.dumps(log)})

    return change


def in_order(*places):
    return with_value("events", lambda events: [events[at] for at in places])


def test_a_session_comes_back_whole_and_twice_under_another_id(traced, runner):
    first, second = (imported(write_bundle(traced), runner.store) for _ in range(2))
    assert first.id == traced.id != second.id
    assert first.log[:-1] == second.log[:-1] == traced.log
    for blob in blobs_in(tuple(entry.event for entry in traced.log)):
        assert runner.store.get(blob) == traced.store.get(blob)
    assert [each.status for each in runner.newest()] == ["accepted"] * 2


def test_a_forks_bundle_holds_its_ancestors_events(traced, runner):
    child = acts.fork(traced, round=1)
    copy = imported(write_bundle(acts.fork(child)), runner.store)
    assert (copy.state.ancestors, copy.log[:4]) == ((traced.id, child.id), traced.log[:4])


def test_a_bundle_may_be_unpacked_and_packed_again(traced, runner):
    files = members(write_bundle(traced))
    files["session.json"] = b"\xef\xbb\xbf" + files["session.json"].replace(b"\n", b"\r\n")
    files = {f"week 1/{name}": content for name, content in files.items()}
    assert imported(packed(files | {"__MACOSX/._x": b""}), runner.store).log[:-1] == traced.log


def test_nothing_is_run_until_a_person_goes_on(runner):
    theirs = opened(limits=Limits(seconds=80_000))
    acts.drive(theirs, HELLO)
    session = imported(write_bundle(theirs), runner.store)
    acts.label(session, "Looking at it")
    assert not has_work(session)
    assert acts.fork(session, 1).state.settings.limits == session.state.settings.limits == Limits()
    acts.resume(session)
    assert has_work(session)


def test_an_endpoint_is_used_only_once_confirmed_and_gets_no_key(runner, endpoint, monkeypatch):
    theirs = pair(GREET, model=MODEL, api_base=endpoint.url).session
    assert theirs.state.seats["A"].key_from == "PAIRCODER_API_KEY"
    once = imported(write_bundle(theirs), MemoryStore())
    acts.resume(once, confirm=True)  # the sender's own word counts for nothing here
    for name in ("PAIRCODER_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "secret")
    session = imported(write_bundle(once), runner.store)
    fork = acts.fork(session, 1)
    for each in (session, acts.fork(session), acts.fork(fork, 1), fork):
        with pytest.raises(InputError, match=endpoint.url):
            acts.resume(each)
        acts.step(each)
        assert not has_work(each)
    acts.resume(fork, confirm=True)
    endpoint.script(program(HELLO), ACCEPT)
    assert Run(fork, runner.crew(fork)).finish().ending.status == "accepted"
    assert [request.key for request in endpoint.requests] == ["no-key"] * 2


def test_an_early_fork_does_not_trust_an_endpoint_that_was_named_later(runner, endpoint):
    theirs = opened(rounds=1)
    settle(theirs)
    acts.configure(theirs, seats=choose_seats(MODEL, api_base=endpoint.url))
    session = imported(write_bundle(theirs), runner.store)
    seats = reseat(session.state.seats, "openai/other", None, None)
    with pytest.raises(InputError, match=endpoint.url):
        acts.resume(acts.fork(session, round=1, seats=seats, settings=Settings()))


def with_blobs(change):
    def changed(bundle):
        files = members(bundle)
        return packed({"session.json": files.pop("session.json")} | change(files))

    return changed


BRIEF, EVIDENCE = "events.0.event.brief", "events.2.event.evidence"
REOPENED = {"kind": "reopened", "seat": "A"}
DAMAGE = {
    "empty": (lambda _: b"", "not a PairCoder bundle"),
    "cut short": (lambda bundle: bundle[:-200], "cut short"),
    "another zip": (lambda _: packed({"a.txt": "a"}), "has no session.json"),
    "bzip2": (lambda bundle: packed(members(bundle), zipfile.ZIP_BZIP2), "packed again"),
    "changed blob": (with_blobs(lambda blobs: dict.fromkeys(blobs, b"x")), "has been changed"),
    "missing blob": (with_blobs(lambda _: {}), "is missing"),
    "over the limit": (with_blobs(lambda blobs: blobs | {"x": bytes(3_000_000)}), "bundle_mb"),
    "deep": (lambda _: packed({"session.json": "[" * 100_000}), "damaged"),
    "newer format": (with_value("format", 2), "newer PairCoder. Upgrade"),
    "unknown event": (with_value("events.1.event.kind", "sang"), "newer PairCoder"),
    "no events": (in_order(), "damaged"),
    "no beginning": (in_order(1, 2), "no start event"),
    "two beginnings": (in_order(0, 0), "event 2 cannot"),
    "evidence first": (in_order(0, 2, 1), "event 2 cannot"),
    "review first": (in_order(0, 1, 3, 2), "event 3 cannot"),
    "run twice": (in_order(0, 1, 2, 2), "event 4 cannot"),
    "after the end": (in_order(0, -2, 1), "event 3 cannot"),
    "nothing to undo": (with_value("events.4.event", {"kind": "undid"}), "event 5 cannot"),
    "no such round": (with_value("events.4.event", {"kind": "chose", "round": 0}), "event 5"),
    "reopened after the end": (
        with_value("events", lambda log: [*log, log[-1] | {"event": REOPENED}]),
        "cannot have happened",
    ),
    "one seat": (with_value("events.0.event.seats", {"A": {}}), "event 1 cannot"),
    "tests": (with_value(f"{BRIEF}.tests", {"path": "tests.py", "excerpt": ""}), "event 1 cannot"),
    "test first": (with_value("events.0.event.settings.test_first", True), "event 1 cannot"),
    "file name": (with_value(f"{BRIEF}.inputs", {"../a": {"digest": "0" * 64}}), "outside"),
    "blob name": (with_value(f"{EVIDENCE}.aligned.digest", "../a"), "damaged"),
    "not a number": (with_value(f"{EVIDENCE}.seconds", "nan"), "event 3 cannot"),
    "huge number": (with_value(f"{EVIDENCE}.score", 1e300), "event 3 cannot"),
    "picture's size": (with_value(f"{BRIEF}.target.picture.width", 90_000), "its pictures"),
}


def stored(runner):
    return sum(runner.store.db.table(name).count for name in ("sessions", "events", "blobs"))


@pytest.mark.parametrize(("damage", "message"), DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_bundle_gets_one_message_and_leaves_nothing(traced, runner, damage, message):
    with pytest.raises(InputError, match=message) as refusal:
        imported(damage(write_bundle(traced)), runner.store, bundle_mb=2)
    assert "\n" not in str(refusal.value)
    assert stored(runner) == 0


def paths(value, prefix=""):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield f"{prefix}{key}"
        if isinstance(inner, dict | list):
            yield from paths(inner, f"{prefix}{key}.")


def test_any_damage_is_refused_or_gives_a_session_that_can_be_listed(traced, runner):
    bundle, draw = write_bundle(traced), random.Random(1)
    places = list(paths(json.loads(members(bundle)["session.json"])))
    values = [None, -1, 0, 10**30, float("inf"), "", "../x", "\ud800", [], {}, True]

    def scratched(content):
        at = -draw.randrange(2, draw.choice([400, len(content)]))  # the index is at the end
        return content[:at] + draw.randbytes(1) + content[at + 1 :]

    for _ in range(200):
        for damage in (scratched, with_value(draw.choice(places), draw.choice(values))):
            before = stored(runner)
            try:
                session = imported(damage(bundle), runner.store)
            except InputError:
                assert stored(runner) == before
            else:
                assert runner.newest(1) == [runner.summary(session)]
