import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.svg_literals import all_literals
from toolchains import InputError
from toolchains.editing.spans import rewrite
from toolchains.svg import drawing
from toolchains.svg.drawing import Drawing


def values(body):
    program = f'<svg width="9">{body}</svg>'
    found = all_literals(program)
    return [(program[v.span.start : v.span.end], v.value, v.name) for v in found]


def test_attributes_and_style_in_either_quotes_after_text_that_is_not_ascii():
    body = """<!-- <rect x="1"/> --><text>é中🙂</text>
        <rect id="a>b" x = '1.5' style="fill: rgba(1, 2,3,.5); /* r:4 */ stroke-width:2px"/>"""
    assert values(body) == [
        ("1.5", 1.5, "x"),
        ("1, 2,3", "#010203", "fill"),
        ("2", 2, "stroke width"),
    ]


def test_style_rules_and_colours_of_every_spelling():
    body = """<style><![CDATA[ @media all { .a { fill: #ABC !important } } .a{stroke:navy} ]]>
        </style><g class="a"/><g fill="#11223380" stroke="url(#red)" color="none"/>"""
    assert [each[:2] for each in values(body)] == [
        ("#ABC", "#aabbcc"),
        ("navy", "#000080"),
        ("#112233", "#112233"),
    ]


def test_packed_path_data_with_arc_flags_and_implied_commands():
    path = all_literals('<svg><path d="m1.5.5-2 3e1a1 2 0 016 7z"/></svg>')
    assert [each.value for each in path] == [1.5, 0.5, -2, 30, 1, 2, 0, 0, 1, 6, 7]
    assert [each.role for each in path[7:9]] == ["structure"] * 2
    assert (path[-1].name, path[-1].axis) == ("y of point 3", "y")


@pytest.mark.parametrize(
    "before",
    ["\r\n\r\n", "svg &gt; g {}", "<![CDATA[ a[b='&amp;'] {} ]]>", "<!-- g{r:1} -->", "/* é🙂 */"],
)
def test_a_value_in_a_style_sheet_is_found_after_whatever_xml_rewrites(before):
    found = values(f"<style>{before} g {{ stroke-width: 2.5px }}</style><g/>")
    assert found == [("2.5", 2.5, "stroke width")]


@settings(max_examples=40)
@given(st.dictionaries(st.integers(0, 7), st.integers(-40, 40).map(lambda each: each / 4)))
def test_any_numbers_of_a_packed_path_can_be_rewritten_without_running_together(new):
    program = '<svg><path d="M1.5.5-2-.25.75.1l3-4"/></svg>'
    numbers = all_literals(program)
    edits = {numbers[at].span: numbers[at].written(value, program) for at, value in new.items()}
    again = all_literals(rewrite(program, edits))
    assert [each.value for each in again] == [new.get(at, n.value) for at, n in enumerate(numbers)]


def test_what_an_entity_holds_is_left_alone():
    program = """<!DOCTYPE svg [<!ENTITY dot "<circle r='2'/>">]><svg>&dot;<rect x="3"/></svg>"""
    assert [each.value for each in all_literals(program)] == [3]


@pytest.mark.parametrize(
    ("program", "cause"),
    [("<svg><g></svg>", "not well formed"), ("<g>" * 300 + "</g>" * 300, "nested")],
    ids=["unclosed", "deep"],
)
def test_bad_input_names_its_cause(program, cause):
    with pytest.raises(InputError, match=cause):
        Drawing(program)


@pytest.mark.parametrize(
    "css",
    [
        f"a {'g ' * 30} {{ fill: red }}",
        "".join(f"g {{ --v{n}: var(--v{n + 1}, var(--v{n + 1})) }}" for n in range(50)),
    ],
    ids=["selector", "variables"],
)
def test_styles_that_would_take_years_are_given_up(css, monkeypatch):
    monkeypatch.setattr(drawing, "MOST_SECONDS", 0.2)
    with pytest.raises(InputError, match="take over"):
        values(f"<style>{css}</style>{'<g>' * 60}{'</g>' * 60}")
