import pytest

from toolchains import InputError
from toolchains.editing.python.source import PythonSource
from toolchains.matplotlib.literals.constants import constants


def roles(program):
    found = (each.value for each in constants(PythonSource(program)))
    return {program[v.span.start : v.span.end]: getattr(v, "role", v.value) for v in found}


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        (
            "ax.bar(x - 0.1, [3, 4], 0.2)",
            {"0.1": "position", "3": "data", "4": "data", "0.2": "size"},
        ),
        ("ax.hist([3], 20)", {"3": "data", "20": "structure"}),
        ("ax.barh(y, width=[3], height=0.5)", {"3": "data", "0.5": "size"}),
        ("ax.scatter(x, y, s=30); ax.scatter(x, y, s=[7])", {"30": "size", "7": "data"}),
        ("w = 0.3\nax.bar(x + w / 2, y, w)", {"0.3": "size", "2": "structure"}),
        ("top = 9\nax.set_ylim(-1, top)\nax.plot([top])", {"9": "data", "-1": "limit"}),
        ("size = 9\nax.set_title(f'{size}', fontsize=size)", {"9": "data"}),
        ("plt.subplots(2, figsize=(6, h)); y[1]", dict.fromkeys("261", "structure")),
        ("plt.rcParams.update({'font.size': 8})", {"8": "size"}),
        ("style = dict(lw=2)\nax.plot(y, **style)", {"2": "size"}),
        ("ax.annotate('a', (1, y), arrowprops={'lw': 2})", {"1": "position", "2": "size"}),
        ("ax.legend(bbox_to_anchor=(0.5, y), ncol=3)", {"0.5": "position", "3": "structure"}),
        ("pd.DataFrame({'width': [3]}).plot(alpha=0.5)", {"3": "data", "0.5": "opacity"}),
        ("ax.plot(model(alpha=0.5), stats.t(width=2))", {"0.5": "data", "2": "data"}),
        (
            "for v, c in zip([1], ['red']):\n  ax.bar('blue', v, color=c)",
            {"1": "data", "red": "#ff0000"},
        ),
        (
            "ax.plot(y, c=(1, 0, 0, 0.5), mec='#11223380', mfc='none')",
            {"1, 0, 0": "#ff0000", "#112233": "#112233"},
        ),
        ("ax.scatter(x, y, c=[0.1, 0.2, 0.3])", dict.fromkeys(("0.1", "0.2", "0.3"), "data")),
    ],
)
def test_a_literal_is_known_by_what_takes_it(program, expected):
    assert roles(program) == expected


def test_offsets_hold_after_letters_that_are_not_ascii_and_a_form_feed():
    program = "# é\x0c\nax.set_title('温度 🙂', fontsize=12.5, color='navy')\r\nf(True, f'{7}')"
    assert roles(program) == {"12.5": "size", "navy": "#000080"}


def test_data_is_named_by_its_list():
    last = constants(PythonSource("sales = np.array([3, 4])\nax.plot(sales)"))[-1]
    assert (last.value.name, last.owner, last.value.is_data) == ("second value", "sales", True)


def test_a_name_that_feeds_itself_is_followed_only_so_far():
    assert roles("a = 1\na = [a, a]\nax.plot(a)") == {"1": "data"}


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("x = 1\ny = (", "Line 2"),
        ("x = " + "1 + " * 500 + "1", "nested"),
        ("x = " + "-" * 100_000 + "1", "nested"),
        ("x = '\ud800'", "not valid"),
    ],
    ids=["syntax", "long", "deep", "surrogate"],
)
def test_bad_input_names_its_cause(program, cause):
    with pytest.raises(InputError, match=cause):
        constants(PythonSource(program))
