"""A half-filled column is filled rightly, or its doubtful rows are marked and asked about."""

import csv
import io
from decimal import ROUND_HALF_UP, Decimal

import pytest

from paircoder import Example, File, InputError, acts
from paircoder.discovery.filling import asked, returned
from paircoder.synthesis.examples import key_of
from tests.endpoint import program
from tests.paircoder.discovery.in_process import opened, settled
from tests.paircoder.discovery.samples import run_at

VAT = "19.99,23.79\n5.49,6.53\n120.00,142.80\n0.99,1.18\n74.25,88.36\n249.95,297.44\n"
NAMES = """name,short
Ada Lovelace,"Lovelace, A."
Alan Turing,"Turing, A."
Grace Hopper,"Hoper, G."
Edsger Dijkstra,"Dijkstra, E."
Barbara Liskov,"Liskov, B."
Donald Knuth,"Knuth, D."
"""


def table(text, name="table.csv"):
    return File(name, text.encode())


def played(*files, **options):
    settled(session := opened(*files, **options))
    return session


def sheet(text, **options):
    return played((), table(text), **options)


def content(session):
    return returned(settled(session)[0], session.store).content.decode()


def marks(session):
    return {e.row.line: e.filled.doubt for e in settled(session)[1] if e.filled and e.is_marked}


def function(session):
    exec(session.state.discovery.leader.program, names := {})
    return names["f"]


COLUMNS = {
    "percent": "$80.00|25%>$60.00 $19.99|10%>$17.99 $5.55|50%>$2.78 $1,400.10|15%>$1,190.09",
    "negative money": "$10.00>$2.00 $25.00>$5.00 $7.50>$1.50 $19.99>$4.00 -$6,000.00>-$1,200.00",
    "decimal commas": "10,00~€>11,90~€ 5,49~€>6,53~€ 19,99~€>23,79~€ 2,50~€>2,98~€",
    "product": "3|19.99>59.97 2|5.25>10.50 7|0.33>2.31 4|2.5>10.00",
    "degrees": "50>10.0 98>36.7 71>21.7 212>100.0 -40>-40.0",
    "bands": "37>30-39 82>80-89 15>10-19 40>40-49",
    "padded code": "7>INV-00007 142>INV-00142 3051>INV-03051 88>INV-00088",
    "code with zeros": "AB-1234-07>1234 CD-5678-11>5678 EF-9012-34>9012 GH-0123-56>0123",
    "day first": "03/04/2024>3~April~2024 01/12/2023>1~December~2023 05/06/2021>5~June~2021 "
    "15/03/2024>15~March~2024",
    "several layouts": "2024-03-09>Q1~2024 5~Nov~2021>Q4~2021 "
    "2019-07-30>Q3~2019 May~2,~2020>Q2~2020",
    "ordinal": "2024-03-01>1st~March 2023-11-22>22nd~November 2020-05-13>13th~May "
    "2021-01-03>3rd~January",
    "due date": "2024-01-15>14/02/2024 2023-12-20>19/01/2024 2024-02-10>11/03/2024 "
    "2024-05-31>30/06/2024",
    "time slot": "09:40>9:30~AM 14:05>2:00~PM 18:59>6:30~PM 00:10>12:00~AM",
    "past midnight": "1997-07-24~05:48>1997-07-24~06:00 2005-12-18~23:11>2005-12-18~23:00 "
    "2007-08-11~14:25>2007-08-11~14:00 2010-12-31~23:40>2011-01-01~00:00",
    "week": "2024-03-15>11/03/2024~-~17/03/2024 2021-01-04>04/01/2021~-~10/01/2021 "
    "2019-07-21>15/07/2019~-~21/07/2019 2020-10-01>28/09/2020~-~04/10/2020",
    "accounts": "-5.5>(5.50) 12>12.00 -100.256>(100.26) 7.1>7.10 -3>(3.00)",
    "minutes": "125>2:05 59>0:59 600>10:00 1439>23:59",
    "phone": "07700900123>+44~7700900123 07911123456>+44~7911123456 02079460958>+44~2079460958 "
    "01632960001>+44~1632960001",
    "after a word": "id=7~user=ann~ok>ANN user=bob~id=12>BOB x~y~user=cy~z>CY "
    "a=1~b=2~c=3~user=di~e>DI",
    "condition": "a@x.org>a@x.org bea>bea@acme.com cy>cy@acme.com dan@y.net>dan@y.net "
    "ed>ed@acme.com",
    "missing value": "4.5>9 n/a>n/a 7>14 1.25>2.5 n/a>n/a 30>60",
}


@pytest.mark.parametrize("name", COLUMNS)
def test_the_last_row_is_filled_as_the_others_are(name):
    rows = [each.replace("~", " ").replace(">", "|").split("|") for each in COLUMNS[name].split()]
    headings = [*"ab"[: len(rows[0]) - 1], "result"]
    csv.writer(text := io.StringIO()).writerows([headings, *rows[:-1], rows[-1][:-1]])
    assert list(csv.reader(io.StringIO(content(sheet(text.getvalue())))))[-1] == rows[-1]


@pytest.mark.parametrize("more", ["", "2.50,2.98\n1.50,1.79\n"])
def test_money_is_decimal_and_rounds_half_up(more):
    gross = function(played(table(f"net,gross\n{VAT}{more}")))
    for net in (Decimal(cents) / 100 for cents in range(50, 10_000, 100)):
        assert gross(float(net)) == float((net * 119).quantize(1, ROUND_HALF_UP) / 100)


@pytest.mark.parametrize(("sign", "first"), [("$", "$1250.5"), ("", "n/a")])
def test_other_columns_play_no_part_and_a_missing_value_hides_no_rule(sign, first):
    rows = ["Ann Berg,{1},2501", "Tom Reed,{0}12.25,24.5", "Lia Moss,{0}-3.5,-7", "Bo Ek,{0}40,80"]
    text = "\n".join(["name,amount,total", *rows, "Eva van der Berg,{0}7.75,", "Cy Ng,n/a,"])
    session = sheet(text.format(sign, first))
    assert session.state.ending.status == "solved"
    assert content(session).endswith("7.75,15.5\nCy Ng,n/a,")
    assert marks(session)[7] in ("missing", "fails")


def test_rows_where_rivals_part_are_marked_and_one_answer_settles_them():
    given = "name,last\nAda Lovelace,Lovelace\nAlan Turing,Turing\nGrace Hopper,Hopper\n"
    session = sheet(given + "Tim Lee,\nMary Kay Ash,\nJohn Paul Jones,\n")
    assert marks(session) == {6: "rivals", 7: "rivals"}
    assert "but 2 of your 3 other rows could go either way" in session.state.ending.reason
    line = asked(*settled(session))
    assert {"Ash", "Kay Ash"} <= {line.filled.text, *line.filled.others}
    acts.fill_in(session, line.key, "Kay Ash")
    assert content(session).endswith(
        "Tim Lee,Lee\nMary Kay Ash,Kay Ash\nJohn Paul Jones,Paul Jones\n"
    )
    assert "nothing in your 2 other rows is in doubt" in session.state.ending.reason


def test_a_date_that_no_row_settles_is_asked_about():
    given = "day,iso\n1 Sep 1995,1995-09-01\n6 Jul 1999,1999-07-06\n11 Dec 2016,2016-12-11\n"
    assert marks(sheet(given + "10/03/1997,\n4 May 2001,\n")) == {5: "rivals"}
    assert marks(sheet(given + "10/03/1997,\n25/03/1997,\n")) == {}


@pytest.mark.parametrize(
    ("rows", "marked"),
    [
        ("4,low 7,low 2,low 90, 3,", {5: "constant", 6: "constant"}),
        ("18,18 27,27 28,28 6, 5.2,", {6: "unlike"}),
        ("0.41,0.4 0.28,0.3 0.22,0.2 0.14, 0.51,", {5: "rivals"}),
        ("1199,1200 913,915 914,915 601, 44,", {5: "rivals"}),
    ],
    ids=["one result", "nothing changes", "a finer step", "always upwards"],
)
def test_what_the_examples_never_show_is_in_doubt(rows, marked):
    assert marks(sheet("\n".join(["from,to", *rows.split()]))) == marked


def test_a_row_that_is_unlike_every_example_is_marked():
    session = sheet("name,first\nAda King,Ada\nAlan Ng,Alan\nGrace Ho,Grace\nTim Lee\nDr. Bo Ek\n")
    assert list(marks(session)) == [6]


@pytest.mark.parametrize(
    ("text", "is_telling"),
    [
        (
            "".join(
                f"{n},{n % 4 == 0}\n" for n in (2000, 2001, 2004, 2010, 2020, 2023, 1988, 1990)
            ),
            lambda key: int(key) % 100 == 0,
        ),
        (
            "name,first\nAda King,Ada\nAlan Turing,Alan\nGrace Ho,Grace\nTim Lee,Tim\n",
            lambda key: key.count(" ") + key.count("-") > 1,
        ),
    ],
    ids=["leap years", "first names"],
)
def test_with_no_rows_it_asks_about_a_boundary(text, is_telling):
    state = played(table(text)).state
    assert is_telling(key_of(state.discovery.questions[0].args))
    assert "but so does another" in state.ending.reason


def test_a_slip_is_named_and_changes_only_if_its_owner_agrees():
    session = sheet(NAMES + "Tony Hoare,\n")
    assert session.state.ending.status == "exhausted"
    assert session.state.ending.reason.startswith(
        'Fits 5 of 6: check row 4. Row 4 has "Hoper, G.", where candidate 1 gives "Hopper, G.".'
    )
    assert content(session) == NAMES + 'Tony Hoare,"Hoare, T."\n'
    line = asked(*settled(session))
    acts.fill_in(session, line.key, line.instead)
    assert content(session) == NAMES.replace("Hoper", "Hopper") + 'Tony Hoare,"Hoare, T."\n'
    assert session.state.ending.status == "solved"


def test_a_slip_that_is_kept_is_asked_about_no_more():
    acts.skip(session := sheet(NAMES, search_seconds=0.2), "'Grace Hopper'")
    assert asked(*settled(session)) is None
    assert session.state.ending.reason == "Fits 5 of 6."


def test_two_slips_and_slips_in_lists_are_named():
    two = sheet(f"net,gross\n{VAT}2.50,2.89\n1.50,1.79\n8.00,95.20\n")
    assert two.state.ending.reason.startswith("Fits 7 of 9: check rows 8 and 10.")
    lists = [[31, 7, 44], [2, 90], [15, 8, 23, 4], [60, 11, 5], [9, 72, 18], [40, 3]]
    examples = [
        Example.of([each], sorted(each) if n != 2 else [4, 8, 51, 23])
        for n, each in enumerate(lists)
    ]
    reason = played(examples, search_seconds=2).state.ending.reason
    assert reason.startswith("Fits 5 of 6: check row 3.")


def test_a_search_that_runs_out_of_time_says_so_and_can_have_more():
    lists = [[31, 7, 44], [2, 90], [15, 8, 23, 4]]
    session = played([Example.of([e], max(e) - sum(e)) for e in lists], search_seconds=1e-5)
    assert "ran out of time" in session.state.ending.reason
    while session.state.ending.status == "exhausted" and session.state.discovery.out_of_time:
        acts.search_on(session)
        settled(session)
    assert session.state.ending.status == "solved"


def test_what_is_typed_has_the_type_of_its_column():
    session = played(table("AB-0123-07 -> 0123\nCD-0456-11 -> 0456\nEF-0789-12 -> 0789", "a.txt"))
    acts.add_rows(session, "GH-1234-56 -> 1234")
    acts.add_rows(session, "IJ-0042-99")
    assert [each.text for each in settled(session)[1]][-2:] == ["1234", "0042"]
    assert "1 of 1 right before" in session.state.ending.reason

    session = sheet("n,code\n812,812\n455,455\n7,\n64,\n")
    acts.fill_in(session, "7", "007")
    assert content(session).endswith("7,007\n64,064\n")


def test_cells_that_are_pasted_under_the_rows_are_examples_if_they_have_results():
    session = played(table("n,twice\n2,4\n3,6\n7,14\n"))
    acts.add_rows(session, "5\t10\n6\t12")
    acts.add_rows(session, "8\n9")
    assert [(bool(e.example), e.text) for e in settled(session)[1][4:6]] == [
        (True, "12"),
        (False, "16"),
    ]


def test_an_empty_column_is_refused_where_nobody_can_type_into_it():
    with pytest.raises(InputError, match='"short" is empty'):
        sheet("name,short\nAda King,\nBo Ng,\n")


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (
            '\ufeffPrices;\r\n\r\nnet;note\r\n120,00; =1+1\r\n\r\nn/a;"a;b"\r\n2,5;+44 1',
            '\ufeffPrices;\r\n\r\nnet;note;gross\r\n120,00; =1+1;142,80\r\n\r\nn/a;"a;b";\r\n'
            "2,5;+44 1;2,98",
        ),
        ("gross\tnet\n\t2.5\n1.79\t1.5\n", "gross\tnet\n2.98\t2.5\n1.79\t1.5\n"),
        ("net\n2,50\n10,00\n", "net;gross\n2,50;2,98\n10,00;11,90\n"),
        ("2.5\n10\n", "2.5,2.98\n10,11.90\n"),
    ],
    ids=["semicolons", "its own column", "one column", "no headings"],
)
def test_a_csv_comes_back_row_for_row_in_its_own_spelling(given, expected):
    assert content(played(table(f"net,gross\n{VAT}"), table(given))) == expected


def test_a_result_is_never_a_formula():
    session = sheet("a,b\nx ab,ab\nx cde,cde\ny fg,fg\nx =A1,\nx @SUM(A1),\nx -5,\n")
    assert content(session).endswith("x =A1,'=A1\nx @SUM(A1),'@SUM(A1)\nx -5,-5\n")


def test_another_files_columns_are_found_or_asked_for():
    session = played(table("Full name,Initials\nAda King,AK\nAlan Ng,AN\nGrace Ho,GH\n"))
    notes = acts.fill_file(session, table("ID,Customer\n1,Tim Lee\n2,Bo Ek\n"))
    assert notes == ('The column "Customer" is used in place of "Full name".',)
    assert content(session) == "ID,Customer,Initials\n1,Tim Lee,TL\n2,Bo Ek,BE\n"
    acts.fill_file(session, table("Customer\nTim Lee\nBo Ek\n"))
    assert content(session) == "Customer,Initials\nTim Lee,TL\nBo Ek,BE\n"
    both = table("Buyer,Seller\nTim Lee,Bo Ek\n")
    with pytest.raises(InputError, match='no column "Full name"'):
        acts.fill_file(session, both, output="Short")
    acts.fill_file(session, both, ["Seller"], "Short")
    assert content(session) == "Buyer,Seller,Short\nTim Lee,Bo Ek,BE\n"


def test_a_model_sees_the_headings_and_some_rows_and_its_function_fills_them(endpoint):
    endpoint.script(program("def f(name):\n    return name.split()[1][:2].upper()"))
    given = table("Name,Secret,Code\nAda King,x1,KI\nAlan Ng,x2,NG\nCher,x3,\nTim Lee,x4,\n")
    run = run_at(endpoint, (), apply=given, inputs=["Name"])
    assert "1 of your 2 other rows could go either way" in run.finish().ending.reason
    assert run.filled().content.endswith(b"Cher,x3,\nTim Lee,x4,LE\n")
    (request,) = endpoint.requests
    assert all(each in request.text for each in ('"Name"', '"Code"', "f('Cher')"))
    assert "x3" not in request.text
