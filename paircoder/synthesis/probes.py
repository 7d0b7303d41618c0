"""New inputs of the same kind as the examples', on which rival programs may disagree."""

import re
import string
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from itertools import combinations, pairwise, product
from operator import gt, le, lt
from random import Random
from typing import Any

from paircoder.synthesis.examples import Example, Inputs, literal, value_of

Maker = Callable[[], Any]
_SAMPLE = 200
_ENOUGH = 3
"""With fewer examples than this, shared features may be chance."""
_TOKEN = re.compile(r"[^\W\d_]+|[0-9]+|.", re.DOTALL)
_DAYS = [mark.join(order) for order in ("Ymd", "dmY", "mdY") for mark in ("-%", "/%", ".%")]
_MOMENTS = [
    *(f"%{day}" for day in _DAYS),
    *("%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M", "%H:%M", "%H:%M:%S"),
    *("%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%I:%M %p", "%d/%m/%y", "%m/%d/%y"),
]


def probes(examples: Sequence[Example], seed: int, count: int = 200) -> list[Inputs]:
    """Up to `count` inputs that are not among the examples, simplest first."""
    if not examples or any(example.picture for example in examples):
        return []
    random = Random(seed)
    sample = examples if len(examples) <= _SAMPLE else random.sample(list(examples), _SAMPLE)
    rows = [tuple(map(value_of, example.args)) for example in sample]
    make = _fields(rows, random)
    known = {example.args for example in examples}
    found: dict[Inputs, tuple[float, float]] = {}
    for _ in range(count * 8):
        if len(found) >= count:
            break
        try:
            values = make()
            args = tuple(map(literal, values))
        except (ValueError, OverflowError):  # Varied beyond what a float or a date can hold.
            continue
        if args not in known:
            found[args] = (sum(map(len, args)), _magnitude(values))
    return sorted(found, key=lambda args: (found[args], args))


def boundaries(examples: Sequence[Example]) -> list[Inputs]:
    """Examples with one argument at an edge, where rules that agree elsewhere tend to part."""
    found = (
        (*example.args[:place], literal(edge), *example.args[place + 1 :])
        for example in examples[:2]
        if not example.picture
        for place, text in enumerate(example.args[:6])
        for edge in _edges(value_of(text))
    )
    known = {example.args for example in examples}
    return [each for each in dict.fromkeys(found) if each not in known]


def _edges(value: Any) -> list[Any]:
    if type(value) is int:
        century = value // 100 * 100
        return [century + 100, century - 100] if 1500 < value < 2500 else [0, century + 100]
    if type(value) is float:
        return [value // 1 + 0.5, -value, 1000 * value // 1]
    if isinstance(value, list):
        return [value[:1], value + value[:1], value[::-1]]
    if not isinstance(value, str) or not (words := re.findall(r"[^\W\d_]{2,}", value)):
        return []
    # One part more, with each kind of mark that the text has, and a double-barrelled word.
    marks = dict.fromkeys([*re.findall(r"(?<=\w)[ .,/_-](?=\w)", value)[:4], "-"])
    return [value.replace(words[0], f"{words[0]}{mark}{words[-1]}", 1) for mark in marks]


def first_guesses(arity: int, like: Sequence[Example] = ()) -> list[Inputs]:
    """A few inputs of each common type, or of those types that a black box has answered."""
    kinds: list[list[Any]] = [
        [3, 4, 12, 1, 0, -5],
        [[3, 1, 2], [1, 0, 1, 1], [5, 2, 2, 8], []],
        [
            "hello",
            "Ada Lovelace",
            "a1b2",
            " Two  gaps, one Comma. ",
            "mary-ann@example.org",
            "BIG 42",
        ],
        [2.5, 0.5],
        [["pear", "fig"], ["a", "b", "a"]],
        [(1, 2), (4, 3)],
        [[[1, 2], [3, 4]], [[0, 1], [1, 0]]],
        [True, False],
    ]
    rows = [
        [kind[(start + n) % len(kind)] for n in range(arity)]
        for start in range(6)
        for kind in kinds
        if start < len(kind)
    ]
    for first, rest in product(kinds[:3], repeat=2):
        rows.append([first[0], *rest[1:2] * (arity - 1)][:arity])
    answered = {tuple(type(value_of(text)) for text in each.args) for each in like}
    rows = [row for row in rows if not like or tuple(map(type, row)) in answered]
    return list(dict.fromkeys(tuple(map(literal, row)) for row in rows))


def _magnitude(value: Any) -> float:
    if isinstance(value, list | tuple):
        return sum(map(_magnitude, value))
    return min(abs(value), 1e18) if isinstance(value, int | float) else 0


def _maker(values: Sequence[Any], random: Random) -> Maker:
    kinds = list(dict.fromkeys(map(type, values)))
    if len(kinds) > 1:
        makers = [_maker([v for v in values if type(v) is kind], random) for kind in kinds]
        return lambda: random.choice(makers)()
    kind = kinds[0] if kinds else int
    if kind in (int, float):
        return _numbers(values or [1, 2, 3], random)
    if kind is str:
        return _texts(values, random)
    if kind in (list, tuple, set):
        make = _sequences([sorted(v, key=repr) if kind is set else v for v in values], random)
        return lambda: kind(make())
    if kind is dict:
        return _dicts(values, random)
    return lambda: random.choice([False, True] if kind is bool else values)


def _numbers(values: Sequence[Any], random: Random) -> Maker:
    low, high = min(values), max(values)
    if set(values) == {0, 1} and len(values) > _ENOUGH:
        return lambda: random.choice((low, high))
    is_float = isinstance(low, float)
    places = max(len(f"{v:.6f}".rstrip("0").partition(".")[2]) for v in values) if is_float else 0
    step = 10**-places
    # Years and the like stay near their range; counts go down to the smallest.
    narrow = low > 100 and high - low < low // 4
    floor = 2 * low - 2 if low < 0 else 0 if low == 0 else step
    ceiling = -step if high < 0 and len(values) >= _ENOUGH else 2 * abs(high) + 10
    if narrow:
        floor, ceiling = low - (high - low) - 10, high + (high - low) + 10
    elif is_float and low >= 0 and high <= 1:
        ceiling = 1

    def between(start: Any, end: Any) -> Any:
        return random.uniform(start, end) if is_float else random.randint(start, end)

    def make() -> Any:
        near = random.choice(values) + random.randint(-2, 2) * step
        small = between(-12 if low < 0 else 0, 12)
        options = [near, near, small, between(low, high), between(floor, ceiling)]
        value = random.choice([v for v in options if floor <= v <= ceiling] or values)
        return round(float(value), places) + 0.0 if is_float else value

    return make


def _fields(rows: Sequence[Sequence[Any]], random: Random) -> Maker:
    """Arguments, or the parts of a record: each is of its own kind, and they stay related."""
    columns = list(zip(*rows, strict=True))
    makers = [_maker(column, random) for column in columns]
    pairs = combinations(range(min(len(columns), 6)), 2) if len(rows) >= _ENOUGH else ()
    relations = [
        (a, b, relation)
        for a, b in pairs
        for relation in _RELATIONS
        if all(relation(row[a], row[b]) for row in rows)
    ]

    def make() -> list[Any]:
        for _ in range(30):
            row = list(random.choice(rows))
            row = [
                new() if random.random() < 0.7 else old
                for old, new in zip(row, makers, strict=True)
            ]
            if all(relation(row[a], row[b]) for a, b, relation in relations):
                return row
        return list(rows[0])

    return make


def _relation(test: Callable[[Any, Any], Any], *kinds: Any) -> Callable[[Any, Any], bool]:
    return lambda a, b: isinstance(a, kinds[0]) and isinstance(b, kinds[1]) and bool(test(a, b))


_SIZED = (list, tuple, str)
_RELATIONS = [
    _relation(le, int | float, int | float),
    _relation(lambda a, b: len(a) == len(b), _SIZED, _SIZED),
    _relation(lambda a, b: 0 <= b <= len(a), _SIZED, int),
    _relation(lambda a, b: 0 <= b < len(a), _SIZED, int),
    _relation(lambda a, b: 0 <= a <= len(b), int, _SIZED),
]


def _sequences(values: Sequence[Sequence[Any]], random: Random) -> Maker:
    lengths = sorted(set(map(len, values)))
    fixed = len(lengths) == 1 and len(values) > 1 and lengths[0] > 0
    if fixed and (len({type(item) for item in values[0]}) > 1 or isinstance(values[0], tuple)):
        return _fields(values, random)
    items = [item for value in values for item in value][: 10 * _SAMPLE]
    make_item = _maker(items, random)
    order = _shared_order(values)
    longest = min(lengths[-1] + 3, max(12, lengths[0] + 3))
    rectangular = all(isinstance(item, list) for item in items) and all(
        len(set(map(len, value))) <= 1 for value in values
    )
    square = rectangular and all(len(row) == len(value) for value in values for row in value)
    filled = [item for item in items if rectangular and item]

    def make() -> list[Any]:
        length = lengths[0] if fixed else random.randint(min(lengths[0], 1), longest)
        start = list(random.choice(values)) if random.random() < 0.4 else []
        made = [item if random.random() < 0.8 else make_item() for item in start[:length]]
        while len(made) < length:
            made.append(random.choice(made) if made and random.random() < 0.15 else make_item())
        if filled and made:
            width = length if square else len(made[0])
            made = [
                (row + [random.choice(random.choice(filled)) for _ in range(width)])[:width]
                for row in made
            ]
        return sorted(made, reverse=order is gt) if order else made

    return make


def _shared_order(values: Sequence[Sequence[Any]]) -> Any:
    kinds = {type(item) for value in values for item in value}
    if not (kinds <= {int, float} or kinds == {str}):
        return None
    steps = [(a, b) for value in values for a, b in pairwise(value) if a != b]
    for order in (lt, gt):
        if len(steps) >= _ENOUGH and all(order(*pair) for pair in steps):
            return order
    return None


def _dicts(values: Sequence[dict[Any, Any]], random: Random) -> Maker:
    keys = list(values[0])
    if keys and all(value.keys() == values[0].keys() for value in values):
        fields = _fields([[value[key] for key in keys] for value in values], random)
        return lambda: dict(zip(keys, fields(), strict=True))
    if not any(values):
        return dict
    pairs = _sequences([list(value.items()) for value in values], random)
    return lambda: dict(pairs())


def _texts(values: Sequence[str], random: Random) -> Maker:
    for spelling in _MOMENTS:
        if moments := _moments(values, spelling):
            return lambda: _near(random.choice(moments), random).strftime(spelling)
    alphabet = set("".join(values))
    few_signs = len(alphabet) <= 7 and sum(map(len, values)) >= 3 * len(alphabet)
    if few_signs and max(map(len, values)) > 1 and len(set(values)) * 2 > len(values):
        if not alphabet:
            return lambda: random.choice(("a", "ab", "hello"))
        letters = _sequences([[(sign,) for sign in value] for value in values], random)
        signs = sorted(alphabet)
        return lambda: "".join(s if s in alphabet else random.choice(signs) for (s,) in letters())
    if len(set(values)) * 2 <= len(values):  # a few labels, each repeated
        return lambda: random.choice(values)
    return _patterned(values, random)


def _moments(values: Sequence[str], spelling: str) -> list[datetime]:
    try:
        return [datetime.strptime(value, spelling) for value in values]
    except ValueError:
        return []


def _near(moment: datetime, random: Random) -> datetime:
    return moment + timedelta(days=random.randint(-400, 400), seconds=random.randrange(86_400))


def _patterned(values: Sequence[str], random: Random) -> Maker:
    """Keeps an example's punctuation, and swaps or varies its words and numbers."""
    split = [_TOKEN.findall(value) for value in values]
    peers: dict[tuple[str, int], list[str]] = {}
    for tokens in split:
        for index, token in enumerate(tokens):
            peers.setdefault((_shape(tokens), index), []).append(token)
    words = [token for tokens in split for token in tokens if token.isalpha()]
    spaced = len({value.count(" ") for value in values}) > 1

    def vary(token: str, others: list[str]) -> str:
        if not token.isalnum() or (len(others) >= _ENOUGH and len(set(others)) == 1):
            return token
        token = random.choice(others if len(others) > 1 or not token.isalpha() else words)
        fixed = len(others) > 1 and len(set(map(len, others))) == 1
        fixed = fixed or (token.isalpha() and len(split[0]) > 1)  # Clipped names look like slips.
        chance = 0.7 if token.isdigit() or len(split[0]) == 1 else 0.25
        return _respelled(token, fixed, random) if random.random() < chance else token

    def make() -> str:
        tokens = random.choice(split)
        shape = _shape(tokens)
        text = "".join(vary(token, peers[shape, index]) for index, token in enumerate(tokens))
        if spaced and words and random.random() < 0.25:
            return f"{text} {random.choice(words)}".strip()
        return text

    return make


def _shape(tokens: list[str]) -> str:
    return "".join("a" if t.isalpha() else "0" if t.isdigit() else t for t in tokens)


def _respelled(token: str, keep_length: bool, random: Random) -> str:
    index = random.randrange(len(token))
    old = token[index]
    if token.isdigit():
        new = random.choice(string.digits if index or old == "0" else string.digits[1:])
    else:
        new = random.choice("aeiou" if old.lower() in "aeiou" else "bcdfghklmnprstvwz")
        new = new.upper() if old.isupper() else new
    edits = [token[:index] + new + token[index + 1 :]]
    if not keep_length:
        edits += [token + token[-1], token[:-1] or token]
    return random.choice(edits)
