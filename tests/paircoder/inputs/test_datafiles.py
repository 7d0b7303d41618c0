import io
import zipfile

import pytest
from openpyxl import Workbook

from paircoder import File, InputError, Limits, MemoryStore, Task, check
from paircoder.api import bench_for
from paircoder.export.archive import figure_or_zip
from paircoder.inputs.datafiles import NAME
from toolchains.paper import paper_for

TIDY, SAVED = b"town,sold\nAyr,1.5\nEly,4\nRye,2\n", b"town;sold\nAyr;1,5\nEly;4\nRye;2\n"
OTHER = b"town,cost\nAyr,3\nEly,1\nRye,7\n"
BARS = "import pandas as pd, matplotlib.pyplot as plt\nd = {}\nplt.bar(d.town, d.sold)\n"


def bench_of(*files, code="pass"):
    task = Task(code=File("a.py", code.encode()), data=[File(*each) for each in files])
    return bench_for(task, Limits(), MemoryStore())


def folder(*files, code="pass"):
    verifier = bench_of(*files, code=code)
    return {name: verifier.blobs.get(blob) for name, blob in verifier.brief.inputs.items()}


def workbook():
    book, saved = Workbook(), io.BytesIO()
    for row in (["Stock"], [], ["town", "sold"], ["Ayr", 1.5], ["Ely", 4], ["Rye", 2]):
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def test_each_file_lies_under_its_own_name_and_the_first_also_as_data():
    files = {"shop.csv": TIDY, "Costs 2024.csv": OTHER, "map.json": b"{}"}
    assert folder(*files.items()) == files | {"data.csv": TIDY}
    assert folder(("map.json", b"{}")) == {"map.json": b"{}", "data.json": b"{}"}


def test_every_table_has_a_tidy_copy():
    files = folder(("costs.csv", OTHER), ("shop.csv", SAVED))
    assert (files["shop.csv"], files["shop.tidy.csv"]) == (SAVED, TIDY)


@pytest.mark.parametrize(
    ("name", "content", "reading"),
    [
        ("shop.csv", TIDY, "pd.read_csv('shop.csv')"),
        ("shop.csv", SAVED, "pd.read_csv('shop.csv', sep=';', decimal=',')"),
        ("data.csv", SAVED, "pd.read_csv('data.csv', sep=';', decimal=',')"),
        ("data.csv", SAVED, "pd.read_csv('data.csv', sep=',')"),
        ("shop.csv", b"1,1.5\n2,4\n3,2\n", "pd.read_csv('shop.csv', names=['town', 'sold'])"),
        ("shop.csv", TIDY.replace(b"Ayr", b"\xc5s"), "pd.read_csv('shop.csv', encoding='latin1')"),
        ("Shop (May).xlsx", workbook(), "pd.read_excel('Shop (May).xlsx', skiprows=2)"),
    ],
    ids=["tidy", "semicolons", "data.csv", "data.csv read tidy", "no header", "latin", "workbook"],
)
def test_a_script_finds_the_file_that_it_was_written_for(name, content, reading):
    code = BARS.format(reading) + "print(d.sold.tolist())"
    evidence = check(Task(code=File("a.py", code.encode()), data=File(name, content)))
    assert (evidence.ok, evidence.output) == (True, "[1.5, 4.0, 2.0]\n")


def test_a_table_that_cannot_be_tidied_is_refused_unless_the_script_names_it():
    bare = ("shop.csv", b"1,5\n2,4\n")
    with pytest.raises(InputError, match="holds only numbers"):
        bench_of(bare, code="open('data.csv')")
    (note,) = bench_of(bare, code="open('shop.csv')").brief.notes
    assert "no tidy copy" in note
    assert "holds only numbers" in note


@pytest.mark.parametrize("drawing", ["plot.bar().figure.savefig('out.png')", "plot()", "hist()"])
def test_a_script_that_plots_through_pandas_alone_is_a_chart(drawing):
    code = f"import pandas as pd\npd.Series([1, 3, 2]).{drawing}\n"
    evidence = check(Task(code=File("a.py", code.encode())))
    assert evidence.ok
    assert evidence.render


@pytest.mark.parametrize("code", ["import pandas\n# table.plot()", "story.plot()"])
def test_other_scripts_are_not(code):
    assert bench_of(code=code).brief.toolchain == "python"


def test_a_later_file_that_is_called_data_keeps_its_name():
    files = folder(("shop.csv", SAVED), ("data.csv", OTHER))
    assert (files["data.csv"], files["shop.tidy.csv"]) == (OTHER, TIDY)


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("program.py", "program-2.py"),
        ("tests.py", "tests-2.py"),
        ("random.py", "random-2.py"),
        ("pandas.py", "pandas-2.py"),
        ("Shop.CSV", "Shop-2.CSV"),
        (".env", "_env"),
        ("a\\b:c.csv", "a_b_c.csv"),
        ("tests.csv", "tests.csv"),
        ("shop_helpers.py", "shop_helpers.py"),
    ],
)
def test_a_name_that_is_taken_or_unsafe_is_changed_with_a_note(name, place):
    brief = bench_of(("shop.csv", TIDY), (name, OTHER)).brief
    assert set(brief.inputs) == {"shop.csv", "data.csv", place}
    assert any(place in note for note in brief.notes) == (place != name)
    assert all(map(NAME.fullmatch, brief.inputs))


def test_the_zip_holds_every_file_and_what_reads_a_workbook():
    code = BARS.format("pd.read_excel('shop.xlsx', skiprows=2)")
    verifier = bench_of(("costs.csv", OTHER), ("shop.xlsx", workbook()), code=code)
    made = figure_or_zip(verifier, code, "zip", paper_for("column", None, None))
    archive = zipfile.ZipFile(io.BytesIO(made.content))
    assert {"costs.csv", "data.csv", "shop.xlsx"} <= set(archive.namelist())
    assert b"openpyxl==" in archive.read("requirements.txt")
