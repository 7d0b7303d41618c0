import pytest

from paircoder.records.pins import complaints, pins_for, pins_for_either

CHART = """\
import matplotlib.pyplot as plt
fig, ax = plt.subplots()
width = 2
ax.plot([1, 2], lw=width)
ax.grid(True)
ax.set_title("Old")
plt.show()
"""
TITLE = 'ax.set_title("Mine")'
TITLED = CHART.replace('ax.set_title("Old")', TITLE)
WIDE = CHART.replace("width = 2", "width = 5")
BARE = CHART.replace("ax.grid(True)\n", "")
SUM = "def total(values):\n    sum = 0\n    for x in values:\n        sum += x\n{}return sum\n"
EARLY, LATE = SUM.format(" " * 8), SUM.format(" " * 4)


def lines(text):
    return text.replace("|", "\n")


def in_function(program):
    return "def main():\n" + "".join(f"    {line}\n" for line in program.splitlines()) + "main()\n"


UNDONE = {
    "changed back": (CHART, TITLED, CHART, "must stay exactly"),
    "old line beside it": (CHART, TITLED, CHART + TITLE, "must not come back"),
    "added line dropped": (BARE, CHART, BARE, "must stay exactly"),
    "deleted line is back": (CHART, BARE, CHART, "must not come back"),
    "copy dropped": ("a()", lines("a()|a()"), "a()", "must stay exactly"),
    "deleted copy is back": (lines("a()|a()"), "a()", lines("a()|a()"), "must not come back"),
    "moved back": (
        lines("<a/>|<b/>|<c/>"),
        lines("<b/>|<c/>|<a/>"),
        lines("<a/>|<b/>|<c/>"),
        "above",
    ),
    "swapped back": (lines("a()|b()"), lines("b()|a()"), lines("a()|b()"), "`b()` must stay above"),
    "indented back": (EARLY, LATE, EARLY, "`return sum` must stay in the block"),
    "dedented back": (LATE, EARLY, LATE, "`return sum` must stay in the block"),
    "commented out": (CHART, TITLED, TITLED.replace(TITLE, f"# {TITLE}"), "must stay exactly"),
    "in a string": (CHART, TITLED, TITLED.replace(TITLE, f'"""\n{TITLE}\n"""'), "must stay"),
    "in an XML comment": ("<a/>", "<b/>", lines("<!--|<b/>|-->"), "must stay exactly"),
    "set again": (CHART, TITLED, TITLED + 'ax.set_title("Better")', "overridden"),
    "assigned again": (CHART, WIDE, WIDE.replace("= 5", "= 5\nwidth=2"), "overridden"),
    "set again in a function": (
        CHART,
        TITLED,
        in_function(TITLED + 'ax.set_title("Better")'),
        "overridden",
    ),
}
KEPT = {
    "another line changes": (CHART, TITLED, TITLED.replace("True", "False")),
    "wrapped in a function": (CHART, TITLED, in_function(TITLED)),
    "another indent": (EARLY, LATE, LATE.replace("    ", "\t")),
    "its header is reworded": (EARLY, LATE, LATE.replace("(values)", "(values: list)")),
    "Windows line ends": (CHART, TITLED, TITLED.replace("\n", "\r\n")),
    "another axes": (CHART, TITLED, TITLED + 'ax2.set_title("Second")'),
    "the name is reused": (
        CHART,
        TITLED,
        TITLED + lines('f, ax = plt.subplots()|ax.set_title("B")'),
    ),
    "another panel": (
        "a()",
        'plt.title("A")',
        lines('plt.title("A")|plt.subplot(2)|plt.title("B")'),
    ),
    "a value is built on": (CHART, WIDE, WIDE + "width = width + 1"),
    "an argument of that name": (CHART, WIDE, WIDE + lines("ax.bar(|    width=1,|)")),
    "an override in a comment": (CHART, TITLED, TITLED + '# ax.set_title("Old")'),
    "between two strings": (CHART, TITLED, lines(f'a = """|text|"""|{TITLED}"""Doc."""|')),
    "a new group": (
        lines("<g>|<a/>|</g>|<b/>"),
        "<b/>",
        lines("<b/>|<g>|<c/>|</g>"),
    ),
    "a line between moved ones": (lines("a()|b()"), lines("b()|a()"), lines("b()|c()|a()")),
}


@pytest.mark.parametrize(("before", "edited", "later", "complaint"), UNDONE.values(), ids=UNDONE)
def test_undoing_an_edit_is_noticed(before, edited, later, complaint):
    pins = pins_for(before, edited)
    assert complaints(pins, edited) == []
    assert complaint in " ".join(complaints(pins, later))


@pytest.mark.parametrize(("before", "edited", "later"), KEPT.values(), ids=KEPT)
def test_ordinary_later_edits_raise_no_alarm(before, edited, later):
    pins = pins_for(before, edited)
    assert pins
    assert complaints(pins, later) == []


def test_only_the_edited_lines_are_pinned():
    assert [(pin.kept, pin.removed) for pin in pins_for(CHART, WIDE)] == [
        ("width = 5", "width = 2")
    ]
    renamed = LATE.replace("total", "add")
    assert [pin.kept for pin in pins_for(LATE, renamed)] == ["def add(values):"]
    assert pins_for(LATE, LATE.replace("    ", "  ") + "\n\n") == ()
    assert pins_for(lines("<g>|<a/>|</g>"), lines("<g>|  <a/>|</g>")) == ()


@pytest.mark.parametrize(
    ("submitted", "pinned"),
    [
        ("a = 1|b = 2|c = 3|d = 4|e = 5", []),  # the last round, pasted back
        ("a = 1|b = 2|c = 3|d = 9|e = 5", [("d = 9", "d = 4")]),
        ("a = 1|b = 2|c = 3|e = 5", [("", "d = 4")]),
        ("a = 1|b = 7|c = 3|d = 4|e = 5", []),  # the fragment, finished with the round's lines
        ("a = 1|b = 7|c = 3|d = 9|e = 5", [("d = 9", "d = 4")]),
        ("a = 1|b = 7|x = 0", [("x = 0", "")]),
        ("a = 1|b = 8|c = 3|d = 4|e = 5", [("b = 8", "b = 2")]),
    ],
)
def test_a_line_of_the_fragment_or_of_the_last_round_is_no_edit(submitted, pinned):
    fragment, last = lines("a = 1|b = 7"), lines("a = 1|b = 2|c = 3|d = 4|e = 5")
    pins = pins_for_either(fragment, last, lines(submitted))
    assert [(pin.kept, pin.removed) for pin in pins] == pinned
