import io
import json
import pprint
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from PIL import Image

from paircoder.inputs.examples import Columns, read_call, read_file, read_text, read_value
from paircoder.synthesis.examples import Example, picture_name
from tests.paircoder.inputs.sheets import inputs_of
from toolchains import InputError, Limits

LIMITS = Limits()


def spelled(reading):
    return "; ".join(example.spelled() for example in reading.examples)


@pytest.mark.parametrize(
    "text",
    [
        "f(4) = [2, 2]\nf(6)=[2,3]",
        "# factors\r\n4 -> [2, 2]  # a square\r\n\r\n6=>[2, 3],",
        "4 → [2, 2]\n6 == [2, 3]\n4 = [2,2]",
        "assert g(4) == [2, 2], 'why'\nassert g(6) == [2, 3]",
        ">>> f(4)\n[2, 2]\n>>> f(6)\n[2, 3]",
        "1. f(4) = [2, 2]\n2. f(6) = [2, 3]",
        "| n | factors |\n|---|---|\n| 4 | [2, 2] |\n| 6 | [2, 3] |",
        "4\t[2, 2]\n6\t[2, 3]",
        'n,factors\n4,"[2, 2]"\n6,"[2, 3]"',
        "n,factors\n4,[2, 2]\n6,[2,3]",
        "My data\n\nn;factors\n4;[2, 2]\n;\n6;[2, 3]\n8;",
        '[{"input": 4, "output": [2, 2], "id": 1},\n {"args": [6], "output": [2, 3]}]',
        "{'input': 4, 'output': [2, 2]}\n{'input': 6, 'output': [2, 3]}",
        '{"examples": [{"input": 4, "output": [2, 2]}, {"input": 6, "output": [2, 3]}]}',
    ],
)
def test_every_form_gives_the_same_examples(text):
    assert spelled(read_text(text, LIMITS)) == "f(4) = [2, 2]; f(6) = [2, 3]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("John O'Neil -> JO", """f("John O'Neil") = 'JO'"""),
        ("Smith, John -> JS", "f('Smith, John') = 'JS'"),
        ("007 -> 7\n12 -> 12", "f('007') = 7; f('12') = 12"),
        ("1 -> 1\n3 -> Fizz", "f(1) = '1'; f(3) = 'Fizz'"),
        ("3, “a” -> [true, null]", "f(3, 'a') = [True, None]"),
        ("(3, 4) -> −1.5", "f((3, 4)) = -1.5"),
        ("'a -> b' -> 'c # d'", "f('a -> b') = 'c # d'"),
        ("#ff0000 -> red", "f('#ff0000') = 'red'"),
        ("sin(x) -> cos(x)", "f('sin(x)') = 'cos(x)'"),
        ("255 -> 0xff", "f(255) = '0xff'"),
        ("() -> TRUE\n(() -> FALSE", "f('()') = True; f('(()') = False"),
        ("assert not f('')", "f('') = False"),
        ("Nan -> 3\nAl -> 2", "f('Nan') = 3; f('Al') = 2"),
        ('{"a": 1} -> 1', "f({'a': 1}) = 1"),
        ('{"input": "12", "output": 1.0}', "f('12') = 1.0"),
        ("x,y\n(4.5),\uff11\n2,3-", "f(-4.5) = 1; f(2) = -3"),
        ("mass,cost\nkg,$\n1,2\n2,4\n3,6", "f(1) = 2; f(2) = 4; f(3) = 6"),
        ('```json\n[{"input": 1, "output": 2}]\n```', "f(1) = 2"),
        ("x;y\n1,5;1.000,25", "f(1.5) = 1000.25"),
        ("John Smith,JS\nAda King,AK", "f('John Smith') = 'JS'; f('Ada King') = 'AK'"),
        ("Full name,Initials\nAda King,AK", "f('Ada King') = 'AK'"),
        ("a,b,c\n1,2,3\n4,,5", "f(1, 2) = 3; f(4, None) = 5"),
        ("a,b\n1,2\n0,#DIV/0!", "f(1) = 2"),
        ("name,short\nAda,A\nBo,\nCy,C\nDi,", "f('Ada') = 'A'; f('Cy') = 'C'"),
        ("raw\tclean\n a \ta", "f(' a ') = 'a'"),
    ],
)
def test_values_and_their_types(text, expected):
    assert spelled(read_text(text, LIMITS)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4 -> 1\n5 -> 1\n4 -> 2", r"Line 1 and line 3: f\(4\) = 1 and f\(4\) = 2 contradict"),
        ("4 -> 1\nhello", 'Line 2: "hello" is not an example'),
        ("4 -> [2, 2]\n6 -> [2, 3", "Line 2: .* Check its brackets"),
        ("f(1) = 1\nf(1, 2) = 3", "different numbers of arguments"),
        ("f(1) = 1\ng(2) = 3", "Line 2: this is an example of g"),
        ("4 -> 1\n5 -> NaN", "Line 2: NaN and infinity"),
        ("4 -> [1e999]", "Line 1: NaN and infinity"),
        ('{"input": 1, "output": Infinity}', "Line 1: NaN and infinity"),
        ('{"input": 1, "output": 1}\n{"input": 2}', 'Line 2: this example has no "output"'),
        ('{"input": {"image_path": "a.png"}, "output": 1}', '"a.png" is missing'),
        pytest.param("1 -> " + "[" * 9999 + "]" * 9999, "limit of 50 levels", id="deep"),
        pytest.param('{"input": ' + "[" * 99_999, "limit of 50 levels", id="deep JSON"),
        pytest.param("1 -> 1\n" * 10_001, "limit of 10,000", id="many"),
        pytest.param("1,1\n" * 99_999, "limit of 10,000", id="many rows"),
    ],
)
def test_refusals_name_the_place_and_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_text(text, LIMITS)


def test_the_name_and_the_assumptions_are_reported():
    assert read_text("factors(4) = [2, 2]", LIMITS).function == "factors"
    assert read_file("a.csv", b"007,1\n12,2", LIMITS).notes == (
        'Line 1, "007, 1", is read as an example, not as headings.',
        'All of column 1 is read as text, because line 1 has "007".',
    )


def test_a_workbook_with_a_chosen_output():
    book, content = Workbook(), io.BytesIO()
    for row in (["Orders"], [], ["total", "code", "ok"], [2.5, "007", True], [4, "12", False]):
        book.active.append(row)
    book.save(content)
    reading = read_file("a.xlsx", content.getvalue(), LIMITS, columns=Columns("total"))
    assert spelled(reading) == "f('007', True) = 2.5; f('12', False) = 4"
    assert reading.columns == ("total", "code", "ok")


def test_examples_lie_behind_a_cover_but_inputs_may_look_like_one():
    book, content = Workbook(), io.BytesIO()
    book.active.append(["Ann\xa0Lee"])
    book.create_sheet("Pairs").append(["Bo\xa0Ng", 5])
    book.save(content)
    reading = read_file("a.xlsx", content.getvalue(), LIMITS)
    assert spelled(reading) == "f('Bo Ng') = 5"
    assert '"Pairs"' in reading.notes[0]
    assert inputs_of("a.xlsx", content.getvalue(), reading.examples) == [("'Ann Lee'",)]


def test_a_doubtful_number_is_named_as_an_accountant_wrote_it():
    with pytest.raises(InputError, match=r'"\(1,234\)", which could be a decimal'):
        read_text("a;b\n(1,234);x\n5;y\n", LIMITS)


@pytest.mark.parametrize("width", [10**6, 10], ids=["one line", "many lines"])
def test_a_long_list_may_be_as_python_prints_it(width):
    printed = pprint.pformat([{"input": n, "output": "}"} for n in range(1000)], width=width)
    examples = read_text(printed, LIMITS).examples
    assert [each.spelled() for each in examples] == [f"f({n}) = '}}'" for n in range(1000)]


def test_files_that_are_too_large_or_not_text():
    with pytest.raises(InputError, match="data_mb"):
        read_file("a.txt", b"1 -> 2" * 999, Limits(data_mb=0.001))
    with pytest.raises(InputError, match=r"a\.txt: this is not UTF-8"):
        read_file("a.txt", b"\xe9 -> 2", LIMITS)


@pytest.mark.parametrize(
    "text", ['{"input": {"image_path": "a.png"}, "output": 1}', "a.png -> 1", "file,n\na.png,1"]
)
def test_a_picture_keeps_its_pixels(text):
    image, content = Image.linear_gradient("L").resize((5000, 3)), io.BytesIO()
    image.save(content, "PNG")
    reading = read_text(text, LIMITS, pictures={"a.png": content.getvalue()}.get)
    ((blob, png),) = reading.files.items()
    assert reading.examples == (
        Example(args=(repr(picture_name(blob)),), output="1", picture=blob),
    )
    assert Image.open(io.BytesIO(png)).tobytes() == image.tobytes()


def test_one_call_and_one_value():
    assert read_call("4", 1, LIMITS) == read_call("f(4)", None, LIMITS) == ("4",)
    assert read_call("3, 'a'", None, LIMITS) == read_call("(3, 'a')", 2, LIMITS) == ("3", "'a'")
    assert read_call("Smith, John", 1, LIMITS) == ("'Smith, John'",)
    assert [read_value(text, LIMITS) for text in ("[true]", "007")] == ["[True]", "'007'"]
    with pytest.raises(InputError, match="has 1 argument, but the function takes 2"):
        read_call("4", 2, LIMITS)


def test_inputs_are_typed_like_the_examples():
    like = [Example.of(["007", 2.5], 1)]
    assert inputs_of("a.csv", b"code;rate\n12;1,5\n3;n/a", like) == [
        ("'12'", "1.5"),
        ("'3'", "None"),
    ]
    for name, content in {
        "a.txt": b"12, 3",
        "a.json": b"[[12, 3]]",
        "a.jsonl": b'{"args": ["12", 3]}',
        "a.tsv": b"12\t3",
    }.items():
        assert inputs_of(name, content, like) == [("'12'", "3")]


def test_a_single_column_of_text_keeps_its_commas():
    like = [Example.of(["King, Ada"], "AK")]
    assert inputs_of("a.txt", b"Smith, John\n12\n", like) == [
        ("'Smith, John'",),
        ("'12'",),
    ]


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(-1e99, 1e99)
    | st.text(max_size=6)
    | st.text("'\"\\#->=, ([“", max_size=6),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=5,
)


@settings(max_examples=150, suppress_health_check=list(HealthCheck))
@given(st.lists(VALUES, min_size=1, max_size=3), VALUES)
def test_an_example_reads_back_as_it_is_spelled(args, output):
    example = Example.of(args, output)
    record = json.dumps({"args": args, "output": output})
    for text in (example.spelled(), f"{example.key} -> {example.output}", record):
        assert read_text(text, LIMITS).examples == (example,)


def test_importing_is_light():
    modules = (
        "paircoder.inputs.examples, paircoder.synthesis.memorising, paircoder.synthesis.probes"
    )
    check = f"import sys, {modules}; assert not {{'numpy', 'pandas'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_a_function_is_applied_to_the_columns_that_it_was_learnt_from():
    reading = read_file(
        "a.csv", b"total,price,count\n6,2,3\n20,4,5\n", LIMITS, columns=Columns("total")
    )
    later = b"count,note,total,price\n7,x,,10\n"
    assert inputs_of("b.csv", later, reading.examples, reading.input_columns) == [("10", "7")]


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("b.csv", b"Count, PRICE\n7,10\n", ("price", "count")),
        ("b.csv", b"price,amount\n10,7\n", ("price", "count")),
        ("b.csv", b"x,x\n10,7\n", ("x", "x")),
        ("b.jsonl", b'{"id": 1, "count": 7, "price": 10}', ("price", "count")),
    ],
)
def test_columns_are_found_by_name_where_that_tells_and_else_by_order(name, content, named):
    assert inputs_of(name, content, [Example.of([2, 3], 6)], named) == [("10", "7")]


def test_a_missing_column_is_named_when_the_order_would_mislead():
    reading = read_file("a.json", b'[{"price": 2, "count": 3, "total": 6}]', LIMITS)
    with pytest.raises(InputError, match='no column "count"'):
        inputs_of("b.csv", b"id,price\n1,10\n", reading.examples, reading.input_columns)


def test_digits_are_text_where_the_examples_have_text():
    like = [Example.of(["AB-1", 2], "")]
    assert read_call("12, 12", 2, LIMITS, like) == ("'12'", "12")


@pytest.mark.parametrize("text", ["20,50", "$4", "[4]"])
def test_a_call_is_refused_where_the_examples_have_a_number_and_it_has_none(text):
    with pytest.raises(InputError, match="is not a number such as"):
        read_call(text, 1, LIMITS, [Example.of([2.5], 5)])


def test_one_unclosed_call_does_not_turn_the_others_into_text():
    with pytest.raises(InputError, match=r'Line 2: "f\(2" is not a call'):
        read_text("f(1) = 1\nf(2 = 4\nf(3) = 9", LIMITS)
