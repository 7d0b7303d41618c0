"""New data, saves in an editor, and writing back, with the toolchain played on paper."""

import io
import json
import os
import zipfile

import pytest

from paircoder import Evidence, File, InputError, Limits, MemoryStore, Settings, Task, acts
from paircoder import events as e
from paircoder.export import rounds
from paircoder.inputs.replacing import describe
from paircoder.pairing.opening import open_session
from paircoder.pairing.rules import next_step
from sessions.bundles import read_bundle, write_bundle
from sessions.watching import Watch
from tests.paircoder.pairing.logs import SEATS
from tests.paircoder.paper import PYTHON, settle, take
from tests.paircoder.tables.test_shown_tables import workbook
from tests.projects import PAPER, TABLE, made

SCRIPT = b"a = 1  \r\nb = open('../data/more.csv')\r\n"
CHANGED = SCRIPT.replace(b"a = 1  ", b"a = 2")
HARVEST, NEWER = "data/harvest.csv", TABLE.replace("14", "15").encode()


@pytest.fixture
def script(tmp_path):
    return made(tmp_path / "paper", PAPER | {"fig/plot.py": SCRIPT}) / "fig/plot.py"


@pytest.fixture
def session(script):
    """Opened, run on its table, and adjusted once."""
    task = Task(code=script, project=script.parents[1])
    session, _ = open_session(task, SEATS, Settings(), MemoryStore(), waits=True)
    read = {HARVEST: session.store.put(TABLE.encode())}
    session.update(lambda _: [e.Verified(evidence=Evidence(ok=True, read=read))])
    acts.adjust(session, CHANGED.decode(), "A")
    settle(session)
    return session


def table_of(session, number):
    return session.store.get(session.state.as_of(number).brief.project.files[HARVEST])


def test_an_opened_script_calls_no_agent_until_a_person_asks(session):
    assert (session.state.usage.calls, session.state.hold) == (0, "idle")
    acts.say(session, "Larger.")
    assert next_step(session.state).duty == "write"


def test_writing_back_keeps_the_files_form_and_mode_and_each_write_can_be_undone(session, script):
    script.chmod(0o750)
    assert script.read_bytes() == SCRIPT
    acts.write_back(session)
    assert (script.read_bytes(), script.stat().st_mode & 0o777) == (CHANGED, 0o750)
    acts.adjust(session, "a = 3\n", "A")
    settle(session)
    acts.write_back(session)
    for before in (CHANGED, SCRIPT):
        acts.undo_write_back(session)
        assert script.read_bytes() == before
    with pytest.raises(InputError, match="no write to undo"):
        acts.undo_write_back(session)
    assert sorted(each.name for each in script.parent.iterdir()) == ["harvest.png", "plot.py"]


def test_neither_a_write_nor_its_undoing_touches_a_file_that_has_changed(session, script):
    acts.write_back(session)
    script.write_bytes(b"mine\n")
    for act in (lambda: acts.write_back(session, 1), lambda: acts.undo_write_back(session)):
        with pytest.raises(acts.Conflict, match="changed in the meantime"):
            act()
    acts.reload(session)
    with pytest.raises(InputError, match="saved in an editor after round 2"):
        acts.write_back(session, 2)
    assert script.read_bytes() == b"mine\n"


def test_a_link_in_the_scripts_place_is_not_written_through(session, script, tmp_path):
    script.rename(elsewhere := tmp_path / "elsewhere.py")
    script.symlink_to(elsewhere)
    with pytest.raises(acts.Conflict, match="moved or deleted"):
        acts.write_back(session)
    assert elsewhere.read_bytes() == SCRIPT


def test_a_write_that_fails_leaves_the_file_whole(session, script, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match="No space left"):
        acts.write_back(session)
    assert (script.read_bytes(), session.state.overwritten) == (SCRIPT, ())


def test_a_round_that_failed_is_not_written(session):
    acts.adjust(session, "a = (", "A")
    session.update(lambda _: [e.Verified(evidence=Evidence(ok=False))])
    with pytest.raises(InputError, match="not written"):
        acts.write_back(session)


def test_only_a_finished_save_of_a_persons_own_becomes_a_round(session, script):
    folder = script.parents[1]
    made(folder, {HARVEST: b"town\nfrom before it was watched\n"})
    watch = Watch(session, folder)

    def look():
        if names := watch.saved():
            acts.reload(session, names)
        return len(settle(session).rounds)

    acts.write_back(session)
    assert [look(), look()] == [2, 2]
    for content in (b"", None):  # as editors leave it for a moment
        script.unlink() if content is None else script.write_bytes(content)
        assert [look(), look()] == [2, 2]
    made(folder, {"fig/plot.py": CHANGED + b"import new\r\n", "fig/new.py": "x = 1"})
    assert [look(), look(), look()] == [2, 3, 3]
    state = session.state
    assert state.latest.program.endswith("csv')\nimport new\n")
    assert "fig/new.py" in state.brief.project.visible
    assert (table_of(session, 3), [pin.kept for pin in state.pins]) == (TABLE.encode(), ["a = 2"])
    made(folder, {HARVEST: NEWER})
    assert [look(), look()] == [3, 4]
    assert (table_of(session, 4), session.state.usage.calls) == (NEWER, 0)


def test_a_new_table_reruns_the_result_with_no_agent_and_earlier_rounds_keep_theirs(
    session, script
):
    acts.choose(session, 2)
    acts.attach(session, File("harvest.csv", NEWER))
    state = settle(session)
    assert (state.result.number, state.result.follows, state.usage.calls) == (3, 2, 0)
    assert (state.result.program, len(state.pins)) == (state.round(2).program, 1)
    assert [table_of(session, number) for number in (2, 3)] == [TABLE.encode(), NEWER]
    assert (script.parents[1] / HARVEST).read_text() == TABLE
    acts.go_on_from(session, 1)
    assert session.state.latest.evidence is None  # its picture was of the old table


def test_a_table_saved_another_way_is_tidied_if_attached_and_explained_if_in_the_folder(
    session, script
):
    european = b"Harvest;\r\ntown;crates\r\nAyr;1,5\r\nEly;2\r\n"
    acts.attach(session, File("harvest.csv", european))
    assert table_of(session, 3) == b"town,crates\nAyr,1.5\nEly,2\n"
    assert "It was tidied: " in str(session.state.latest.changes[0])
    made(script.parents[1], {HARVEST: european})
    acts.reload(session)
    assert table_of(session, 4) == european
    assert "semicolon" in str(session.state.latest.changes[0])


def test_a_request_that_is_under_way_outlasts_new_data(session):
    acts.say(session, "Larger.")
    acts.attach(session, File("harvest.csv", NEWER))
    take(session)
    assert next_step(session.state).duty == "write"


def test_a_new_file_goes_where_the_script_looks_for_it_and_needs_no_round(session):
    acts.attach(session, File("more.csv", NEWER))
    assert "data/more.csv" in session.state.brief.project.files
    assert len(session.state.rounds) == 2


@pytest.mark.parametrize(
    ("file", "replacing", "message"),
    [
        (File(".env", b"A=1"), None, "is hidden"),
        (File("plot.py", b"x"), None, "the program itself"),
        (File("harvest.csv", TABLE.encode()), None, "the same as"),
        (File("a.png", b"x"), HARVEST, "Save it as a .csv file"),
        (File("a.csv", NEWER), "../outside.csv", "no file named"),
    ],
)
def test_a_file_that_will_not_do_changes_nothing(session, file, replacing, message):
    length = len(session.log)
    with pytest.raises(InputError, match=message):
        acts.attach(session, file, replacing=replacing)
    assert len(session.log) == length


def test_without_a_project_a_workbook_replaces_a_table_under_its_name():
    task = Task(code=File("a.py", b"x = 1\n"), data=File("harvest.csv", TABLE.encode()))
    session, _ = open_session(task, SEATS, Settings(), MemoryStore(), waits=True)
    settle(session)
    book = File("may.xlsx", workbook([["town", "crates"], ["Ayr", 1]]))
    acts.attach(session, book, replacing="harvest.csv")
    state = settle(session)
    for number, wanted in {1: TABLE, 2: "town,crates\nAyr,1\n"}.items():
        for name in ("harvest.csv", "data.csv"):
            file = rounds.export(name, state, state.round(number), PYTHON, session.store)
            assert file.content.decode() == wanted
    assert state.brief.data.rows == 1


@pytest.mark.parametrize(
    ("new", "words"),
    [
        (NEWER.decode(), ". Other values in: 'crates'."),
        ("\ufeff" + TABLE.replace("\n", "\r\n"), "."),
        (TABLE + "Wye,3\n", ": 4 rows, where it had 3."),
        (TABLE.replace("crates", "boxes"), ". Renamed: 'crates' to 'boxes'."),
        (TABLE.replace("22", "many"), ". No longer all numbers: 'crates'."),
        (
            "town,kg\nAyr,1.5\nEly,2\nRye,3\n",
            ". Columns that are gone: 'crates'. New columns: 'kg'.",
        ),
    ],
)
def test_the_columns_that_changed_are_named(new, words):
    change = describe("t.csv", TABLE.encode(), new.encode(), Limits())
    assert str(change) == f"t.csv has changed{words}"


def test_a_bundle_neither_tells_of_a_folder_nor_is_believed_about_one(session, script):
    acts.attach(session, File("harvest.csv", NEWER))
    settle(session)
    with zipfile.ZipFile(io.BytesIO(write_bundle(session))) as bundle:
        members = {name: bundle.read(name) for name in bundle.namelist()}
    log, folder = members.pop("session.json").decode(), json.dumps(str(script.parents[1]))
    assert folder not in log

    def imported(log):
        with zipfile.ZipFile(file := io.BytesIO(), "w") as bundle:
            for name, content in (members | {"session.json": log}).items():
                bundle.writestr(name, content)
        return read_bundle(file, MemoryStore(), Limits())

    assert log.count('"folder": null') == 2
    copy = imported(log.replace('"folder": null', f'"folder": {folder}'))
    for each in (copy, acts.fork(copy, round=2)):
        with pytest.raises(InputError, match="not on this machine"):
            acts.write_back(each, 2)
        with pytest.raises(InputError, match="no folder"):
            acts.reload(each)
    with pytest.raises(InputError, match="outside the project"):
        imported(log.replace("data/unused.csv", "../../unused.csv"))


def test_a_save_says_which_round_has_the_changes_that_it_lacks(session, script):
    script.write_bytes(SCRIPT + b"c = 3\r\n")
    acts.reload(session)
    assert "lacks the changes of round 2" in str(session.log[-1].event.changes[0])


def test_a_csv_replaces_a_table_that_is_kept_as_text(script):
    (script.parent / "sizes.txt").write_bytes(b"name,size\na,1\nb,2\n")
    task = Task(code=script, project=script.parents[1])
    session, _ = open_session(task, SEATS, Settings(), MemoryStore(), waits=True)
    read = {"fig/sizes.txt": session.store.put(b"name,size\na,1\nb,2\n")}
    session.update(lambda _: [e.Verified(evidence=Evidence(ok=True, read=read))])
    acts.attach(session, File("new.csv", b"name,size\na,1\nb,5\n"), replacing="fig/sizes.txt")
    assert session.log[-1].event.changes[0].other_values == ("size",)
