import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toolchains import InputError
from toolchains.editing.spans import rewrite
from toolchains.svg.literals import elements as svg


def values(body):
    program = f'<svg width="9">{body}</svg>'
    elements = svg.read(program)[1:]
    found = [v for each in elements for group in (each, *each.rules) for v in group.values]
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
    body = """<style><![CDATA[ @media print { .a { fill: #ABC !important } } b{stroke:navy} ]]>
        </style><g fill="#11223380" stroke="url(#red)" color="none"/>"""
    assert [each[:2] for each in values(body)] == [
        ("#ABC", "#aabbcc"),
        ("navy", "#000080"),
        ("#112233", "#112233"),
    ]


def test_packed_path_data_with_arc_flags_and_implied_commands():
    (_, path) = svg.read('<svg><path d="m1.5.5-2 3e1a1 2 0 016 7z"/></svg>')
    assert [each.value for each in path.values] == [1.5, 0.5, -2, 30, 1, 2, 0, 0, 1, 6, 7]
    assert [each.role for each in path.values[7:9]] == ["structure"] * 2
    assert (path.values[-1].name, path.values[-1].axis) == ("y of point 3", "y")


def test_elements_know_their_names_parents_and_content():
    program = '<svg width="9"><g transform="rotate(3 4,5)"><text id="t">é</text><g/></g></svg>'
    root, group, text, inner = svg.read(program)
    assert [each.name for each in (group, text, inner)] == [
        "first group",
        "text 't'",
        "second group",
    ]
    assert (text.parent, inner.content, root.values[0].role) == (1, None, "structure")
    assert program[text.content.start : text.content.end] == "é"
    assert [each.role for each in group.values] == ["angle", "position", "position"]


@settings(max_examples=40)
@given(st.dictionaries(st.integers(0, 7), st.integers(-40, 40).map(lambda each: each / 4)))
def test_any_numbers_of_a_packed_path_can_be_rewritten_without_running_together(new):
    program = '<svg><path d="M1.5.5-2-.25.75.1l3-4"/></svg>'
    numbers = svg.read(program)[1].values
    edits = {numbers[at].span: numbers[at].written(value, program) for at, value in new.items()}
    again = svg.read(rewrite(program, edits))[1].values
    assert [each.value for each in again] == [new.get(at, n.value) for at, n in enumerate(numbers)]


def test_an_entity_is_not_expanded():
    program = """<!DOCTYPE svg [<!ENTITY dot "<circle r='2'/>">]><svg>&dot;<rect x="3"/></svg>"""
    assert [each.tag for each in svg.read(program)] == ["svg", "rect"]


@pytest.mark.parametrize(
    ("program", "cause"), [("<svg><g></svg>", "not well formed"), ("<g>" * 9999, "nested")]
)
def test_bad_input_names_its_cause(program, cause):
    with pytest.raises(InputError, match=cause):
        svg.read(program)
