"""Pictures as inputs, and what becomes of a discovered function."""

import json
import subprocess
import sys

import pytest
from PIL import Image

from paircoder import Approach, Example, File, InputError, acts, discover
from paircoder.discovery.running import Evaluator
from paircoder.discovery.using import applied, files_of
from paircoder.records.seats import SeatSpec
from tests.endpoint import Reply, program
from tests.paircoder.discovery.samples import PATIENT, opened, outcome, returning, run_at
from tests.paircoder.samples import from_data_url

WIDTH = "from PIL import Image\n\ndef f(path):\n    return Image.open(path).width\n"


def evaluator_of(session):
    return Evaluator(session.state.discovery, session.store, session.state.settings.limits)


def tally(files, tmp_path):
    """The last line of pytest's report, when it is run from another folder."""
    (folder := tmp_path / "download").mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    command = [sys.executable, "-Bm", "pytest", "-q", "--disable-plugin-autoload", "download"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    return report.stdout.splitlines()[-1].partition(" in ")[0]


@pytest.fixture
def pictures(tmp_path):
    for width in (5, 6, 7):
        Image.new("RGB", (width, 4), "red").save(tmp_path / f"w{width}.png")
    rows = [{"input": {"image_path": f"w{width}.png"}, "output": width} for width in (5, 6, 7)]
    (path := tmp_path / "examples.json").write_text(json.dumps(rows))
    return path


def test_pictures_go_to_the_model_and_their_paths_to_the_program(endpoint, pictures, tmp_path):
    endpoint.script(program(WIDTH))
    run = run_at(endpoint, pictures, rivals=True)
    assert outcome(run.finish()) == ("solved", 1, WIDTH)
    (request,) = endpoint.requests
    assert [from_data_url(each).size for each in request.pictures] == [(5, 4)]
    assert "scikit-image" in request.system
    assert "w5" not in request.text
    assert tally(files_of(evaluator_of(run.session), WIDTH), tmp_path) == "3 passed"


def test_a_model_that_takes_no_pictures_gets_the_rest(endpoint, pictures):
    endpoint.script(Reply("This model does not support image input", status=400), program(WIDTH))
    assert run_at(endpoint, pictures).finish().ending.status == "solved"
    assert (endpoint.requests[1].pictures, ".png') = 5" in endpoint.requests[1].text) == ([], True)


def test_pictures_need_a_model_and_stay_pictures(endpoint, pictures):
    with pytest.raises(InputError, match="cannot look at pictures"):
        discover(pictures)
    session = run_at(endpoint, pictures).session
    with pytest.raises(InputError, match="cannot look at pictures"):
        acts.configure(session, seats=dict.fromkeys("AB", SeatSpec(model="builtin")))
    with pytest.raises(InputError, match="cannot be typed"):
        acts.add_examples(session, "f(3) = 3")


def test_a_function_is_applied_to_every_row_and_a_failure_says_why():
    rows = File("rows.csv", b"n,note\n4,a\n0,b\n")
    table, (note,) = applied(evaluator_of(opened()), returning("'x' * (8 // n)"), rows)
    heading, good, bad = table.decode("utf-8-sig").splitlines()
    assert (heading, good) == ("n,note,result,error", "4,a,xx,")
    assert note.startswith("It failed on 1 of the rows.")
    assert bad.startswith("0,b,,ZeroDivisionError")


def test_a_function_is_applied_to_the_columns_that_its_examples_named():
    examples = File("sales.csv", b"price,count,total\n2,3,6\n4,5,20\n")
    evaluator = evaluator_of(discover(examples, model="builtin").session)
    rows = File("more.csv", b"id,count,price\n1,7,10\n")
    table, _ = applied(evaluator, "def f(price, count):\n    return price - count\n", rows)
    assert table.decode("utf-8-sig").splitlines() == ["id,count,price,result", "1,7,10,3"]


def test_the_downloaded_tests_pass_and_tell_wrong_values_from_right(tmp_path):
    right = [True, 1, (1, 2), {"a": [0.3]}, 'é"\n', None, {1, 2}, 10**30]
    nearly = [*right[:3], {"a": [0.1 + 0.2]}, *right[4:]]
    wrong = [1, True, [1, 2], {"a": [0.31]}, "é", 0, {1}, 10**30 + 1]
    evaluator = evaluator_of(opened([Example.of([n], each) for n, each in enumerate(right)]))
    assert tally(files_of(evaluator, returning(f"{nearly}[n]")), tmp_path) == "8 passed"
    assert tally(files_of(evaluator, returning(f"{wrong}[n]")), tmp_path) == "8 failed"


def test_a_stray_cell_fails_its_own_row_and_the_file_keeps_its_conventions():
    rows = File("rows.csv", b"net;note\n10,00;a\nn/a;b\n1.000;c\n;d\n")
    table, (note,) = applied(evaluator_of(opened()), returning("n * 1.19"), rows)
    assert table.decode("utf-8-sig").splitlines() == [
        "net;note;result;error",
        "10,00;a;11,9;",
        'n/a;b;;"""n/a"" is not a number such as 1234.5, as in the examples."',
        "1.000;c;1190;",
        ";d;;An empty cell is not a number such as 1234.5, as in the examples.",
    ]
    assert note.startswith("It failed on 2 of the rows.")


def test_applying_says_what_it_set_aside():
    rows = File("rows.csv", b"Stock list,\n\nn,note\n4,a\n5,b\n")
    table, notes = applied(evaluator_of(opened()), returning("n + 1"), rows)
    assert table.decode("utf-8-sig").splitlines() == ["n,note,result", "4,a,5", "5,b,6"]
    assert notes == ('Line 1 ("Stock list") set aside as a title.',)


def test_a_rule_for_money_holds_for_other_cents_and_for_thousands():
    examples = File("tax.csv", b"Price,Tax\n$10.00,$2.00\n$25.00,$5.00\n$7.50,$1.50\n")
    run = discover(examples, model="builtin", approach=Approach(**PATIENT))
    run.finish()
    evaluator = evaluator_of(run.session)
    rows = File("more.csv", b'Price\n$19.99\n"$1,200.00"\n')
    table, _ = applied(evaluator, evaluator.now.leader.program, rows)
    assert table.decode("utf-8-sig").splitlines()[1:] == ["$19.99,$4.00", '"$1,200.00",$240.00']
