import io
import sqlite3
import zipfile
from pathlib import Path
from shutil import copy

import pytest

from paircoder import File, Settings, Task
from paircoder.pairing.opening import open_session
from paircoder.records.seats import choose_seats
from paircoder.records.styles import Font, HouseStyle
from sessions import sets
from sessions.library import FigureSet, Library
from sessions.runner import Runner
from toolchains import InputError

CHART = File("a.py", b"import pandas as pd\npd.read_csv('data.csv').plot()")


def test_a_database_of_the_first_release_gets_a_library_and_keeps_its_sessions(tmp_path):
    copy(Path(__file__).parent / "fixtures/0.1.0/paircoder.db", tmp_path)
    with sqlite3.connect(tmp_path / "paircoder.db") as old:
        [(count,)] = old.execute("select count(*) from sessions")
    saved = Library(Runner(tmp_path).store).styles.save(HouseStyle(name="Lab"))
    runner = Runner(tmp_path)
    assert Library(runner.store).styles.all() == [saved] and len(runner.newest()) == count
    with pytest.raises(InputError, match="named 'lab' already"):
        Library(runner.store).styles.save(HouseStyle(name="lab"))


def test_a_font_is_kept_as_long_as_a_style_or_a_session_has_it(tmp_path):
    store = Runner(tmp_path).store
    font, styles = Font(file="Own-Bold.ttf", content=store.put(b"a font")), Library(store).styles
    style = styles.save(HouseStyle(fonts=(font,)))
    session, _ = open_session(
        Task(code=CHART, style=style), choose_seats("builtin"), Settings(), store
    )
    styles.delete(style.id)
    assert store.get(font.content) == b"a font"
    store.delete(session.id)
    with pytest.raises(KeyError):
        store.get(font.content)


def test_new_data_never_replaces_different_tables_that_share_a_name(tmp_path):
    runner = Runner(tmp_path)
    tasks = (Task(code=CHART, data=File("data.csv", each)) for each in (b"a\n1", b"b\n2"))
    ids = [
        open_session(it, choose_seats("builtin"), Settings(), runner.store)[0].id for it in tasks
    ]
    figures = sets.figures_of(runner, [*ids, "deleted"])
    with pytest.raises(InputError, match=r"different files named data\.csv"):
        sets.replace_data(figures, File("data.csv", b"a\n3"), "data.csv")
    assert [len(each.session.catch_up().rounds) for each in figures] == [1, 1]
    with pytest.raises(InputError, match="The set is empty"):
        sets.archive(runner, FigureSet(name="Gone", sessions=("deleted",)), "pdf")


def test_a_set_is_exported_in_its_order_in_one_format_or_with_its_sources(tmp_path):
    runner, seats = Runner(tmp_path), choose_seats("builtin")
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 1"><path d="M0 0H4V1z"/></svg>'
    tasks = (Task(code=File(name, svg)) for name in ("b.svg", "Größe.svg"))
    ids = tuple(open_session(each, seats, Settings(), runner.store)[0].id for each in tasks)

    def names(sessions, file_format):
        made = sets.archive(runner, FigureSet(name="Two", sessions=sessions), file_format)
        return zipfile.ZipFile(io.BytesIO(made.content)).namelist()

    assert names(ids, "png") == ["figure-1-b.png", "figure-2-größe.png"]
    assert {"figure-1-b/program.svg", "figure-1-b/figure.pdf"} <= {*names(ids[:1], "zip")}


def test_a_set_is_not_exported_in_a_style_that_has_since_changed(tmp_path):
    runner = Runner(tmp_path)
    styles = Library(runner.store).styles
    task = Task(code=CHART, style=(style := styles.save(HouseStyle())))
    session, _ = open_session(task, choose_seats("builtin"), Settings(), runner.store)
    styles.save(style.model_copy(update={"ink": "#333333"}))
    with pytest.raises(InputError, match=r"a\.py: It is in an earlier version"):
        sets.archive(runner, FigureSet(name="One", style=style.id, sessions=(session.id,)), "pdf")
