"""The grammar of text and dates. Separators and date formats are taken from the examples."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from paircoder.synthesis.search.kinds import FAULTS
from paircoder.synthesis.search.operators import Grammar, Operator, applied, operators_of
from paircoder.synthesis.search.terms import Term, spell
from paircoder.tables import dates

_TEXT: Grammar = {
    "text -> texts": {
        "{0}.split()": 1,
        're.findall("[0-9]+", {0})': 2,
        're.findall("[A-Za-z]+", {0})': 2,
        're.findall("[A-Za-z0-9]+", {0})': 2,
        're.findall("-?[0-9]+(?:[.][0-9]+)?", {0})': 3,
        're.findall("[A-Z][a-z]*", {0})': 3,
        're.findall("[A-Z]+", {0})': 3,
        "list({0})": 2,
    },
    "text -> text": {
        "{0}.lower()": 1,
        "{0}.upper()": 1,
        "{0}.title()": 1,
        "{0}.strip()": 1,
        "{0}[0]": 1,
        "{0}.capitalize()": 2,
        "{0}[-1]": 2,
        "{0}[::-1]": 2,
        "{0}[1:]": 2,
        "{0}[:-1]": 2,
        "{0}.swapcase()": 3,
        '{0}.lstrip("0")': 3,
        '"".join(sorted({0}))': 3,
        're.sub("[^0-9]", "", {0})': 2,
        're.sub("[^0-9.-]", "", {0})': 3,
        're.sub("[^A-Za-z]", "", {0})': 3,
        're.sub("[^A-Za-z0-9]", "", {0})': 3,
        're.sub("[^A-Za-z0-9 ]", "", {0})': 3,
        're.sub("[0-9]", "", {0})': 3,
    },
    "text -> number": {
        "len({0})": 1,
        "int({0})": 1,
        "float({0})": 1,
        "ord({0})": 2,
        "len(set({0}))": 3,
        "int({0}, 2)": 2,
        "int({0}, 16)": 3,
    },
    "text -> truth": {
        "{0} == {0}[::-1]": 1,
        "{0}.isdigit()": 1,
        "{0}.isalpha()": 1,
        "{0}.isupper()": 1,
        "{0}.islower()": 2,
        "{0}.isalnum()": 2,
        '{0} == ""': 2,
        '{0}.lower() in "aeiou"': 2,
    },
    "text & text -> truth": {"{0} == {1}": 2, "sorted({0}) == sorted({1})": 3},
    "text text -> truth": {"{0} in {1}": 2, "{0}.startswith({1})": 3, "{0}.endswith({1})": 3},
    "text text -> number": {"{0}.count({1})": 3, "{0}.find({1})": 4},
    "text text -> text": {"{0} or {1}": 4, '{0}.replace({1}, "")': 4},
    "text number -> text": {"{0}[:{1}]": 3, "{0}[{1}:]": 3, "{0}[{1}]": 3, "{0} * {1}": 3},
    "texts -> text": {
        "{0}[1]": 1,
        '"".join({0})': 1,
        '" ".join({0})': 1,
        '"".join(w[0] for w in {0})': 2,
        "max({0}, key=len)": 2,
        "min({0}, key=len)": 3,
    },
    "texts -> texts": {"sorted({0}, key=len)": 3, "[w.strip() for w in {0}]": 3},
    "texts -> numbers": {"[int(w) for w in {0}]": 2, "[len(w) for w in {0}]": 2},
    "texts text -> number": {"{0}.count({1})": 3},
    "numbers -> text": {'"".join(map(str, {0}))': 2},
    "number -> text": {"str({0})": 2, "chr({0})": 3},
    "date -> number": {
        "{0}.year": 1,
        "{0}.month": 1,
        "{0}.day": 1,
        "{0}.hour": 1,
        "{0}.minute": 1,
        "{0}.second": 2,
        "{0}.isoweekday()": 2,
    },
    "date date -> number": {"({0} - {1}).days": 1, "({0} - {1}).seconds": 2},
    "date date -> truth": {"{0} < {1}": 1},
}
_AMOUNT = re.compile(r"-?[$€£¥] ?-?[0-9]+(,[0-9]{3})*([.][0-9]+)?")
_MOST_SEPARATORS = 6


def text_operators(inputs: Sequence[str], outputs: Sequence[str]) -> list[Operator]:
    """For a task with these texts among its arguments and its outputs."""
    given, wanted = separators(inputs), separators(outputs)
    cuts = _slices(min(max(map(len, inputs), default=0), 12))
    splits, joins, counts, tests, fills, number_joins = {}, {}, {}, {}, {}, {}
    for mark in map(spell, given):
        splits[f"{{0}}.split({mark})"] = 1
        counts[f"{{0}}.count({mark})"] = 2
        tests[f"{mark} in {{0}}"] = 1
        cuts[f"{{0}}.rsplit({mark}, 1)[0]"] = cuts[f"{{0}}.split({mark}, 1)[-1]"] = 3
        cuts[f'{{0}}.replace({mark}, "")'] = 2
        cuts[f"{{0}}.strip({mark})"] = 3
        for other in map(spell, wanted):
            cuts[f"{{0}}.replace({mark}, {other})"] = 2
    for mark in map(spell, wanted):
        joins[f"{mark}.join({{0}})"] = 2
        number_joins[f"{mark}.join(map(str, {{0}}))"] = 2
    for run in _repeated(outputs):
        fills[f"{spell(run)} * {{0}}"] = 2
    for word in map(spell, _recurring(inputs)):
        cuts[f"{{0}}.removeprefix({word})"] = cuts[f"{{0}}.removesuffix({word})"] = 3
        cuts[f"{{0}}.split({word})[-1]"] = cuts[f"{{0}}.split({word})[0]"] = 4
        tests[f"{word} in {{0}}"] = 3
    for old, new in _replacements(inputs, outputs):
        cuts[f"{{0}}.replace({spell(old)}, {spell(new)})"] = 4
    fitted = {
        "text -> texts": splits,
        "text -> text": cuts,
        "text -> number": counts,
        "text -> truth": tests,
        "texts -> text": joins,
        "numbers -> text": number_joins,
        "number -> text": fills,
    }
    return operators_of(fitted) + operators_of(_TEXT)


def dates_in(text: Term) -> Iterator[Term]:
    """The text as a date or a time, if one layout suits every row."""
    for layout, *others in dates.readings(text.values)[:1]:
        with suppress(*FAULTS):
            if not others and layout.count("%") > 1:
                yield applied(f'datetime.strptime({{0}}, "{layout}")', 0, text)


def numbers_in(text: Term) -> Iterator[Term]:
    """The numbers written among other things, if every row has the same few."""
    if all(map(_AMOUNT.fullmatch, text.values)):
        yield applied('float(re.sub("[^0-9.-]", "", {0}))', 2, text)
    elif all(len(value) < 200 and not value.isdigit() for value in text.values):
        decimal = any(re.search("[0-9][.][0-9]", value) for value in text.values)
        parse, pattern = ("float", "[0-9]+(?:[.][0-9]+)?") if decimal else ("int", "[0-9]+")
        found = applied(f're.findall("{pattern}", {{0}})', 0, text)
        counts = set(map(len, found.values))
        for place in range(min(counts) if len(counts) == 1 and min(counts) <= 4 else 0):
            yield applied(f"{parse}({{0}}[{place}])", 2, found)


def _slices(longest: int) -> dict[str, int]:
    cuts: dict[str, int] = {}
    for at in range(2, longest):
        cost = 2 if at <= 4 else 3
        cuts |= {f"{{0}}[:{at}]": cost, f"{{0}}[-{at}:]": cost, f"{{0}}[{at}:]": 3}
        cuts[f"{{0}}[:-{at}]"] = 3
    for start in range(1, longest):
        for end in range(start + 1, min(start + 5, longest + 1)):
            cuts[f"{{0}}[{start}:{end}]" if end > start + 1 else f"{{0}}[{start}]"] = 4
    return cuts | {"{0}[1:-1]": 3}


def separators(texts: Sequence[str]) -> list[str]:
    marks = _in_how_many(texts, r"[\W_]{2,3}", r"[\W_]")
    usual = [mark for mark, n in marks.most_common() if len(mark) == 1 or 2 * n > len(texts)]
    return usual[:_MOST_SEPARATORS]


def _repeated(texts: Sequence[str]) -> list[str]:
    runs = Counter(mark for text in texts for mark in re.findall(r"(.)\1\1", text))
    return [mark for mark, _ in runs.most_common(2)]


def _recurring(texts: Sequence[str]) -> list[str]:
    """Words that several texts share, alone and with the mark on either side."""
    words = _in_how_many(texts, r"[^\W\d]{2,}[\W_]+", r"[\W_][^\W\d]{2,}", r"[^\W\d]{2,}")
    return [word for word, n in words.most_common(9) if n > 1]


def _replacements(inputs: Sequence[str], outputs: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Words and letters that vanish from several texts, with those that appear."""
    for pattern in (r"\w+", r"."):
        old, new = _in_how_many(inputs, pattern), _in_how_many(outputs, pattern)
        gone = [w for w, n in old.most_common() if n > 1 and w not in new][:2]
        come = [w for w, n in new.most_common() if n > 1 and w not in old][:2]
        yield from ((before, after) for before in gone for after in [*come, ""])


def _in_how_many(texts: Sequence[str], *patterns: str) -> Counter[str]:
    """For each match, the number of texts that have it."""
    found = (re.findall(pattern, text) for text in texts for pattern in patterns)
    return Counter(match for matches in found for match in dict.fromkeys(matches))
