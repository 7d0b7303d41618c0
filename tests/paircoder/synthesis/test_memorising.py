import json
import time

import pytest

from paircoder.synthesis.examples import Example
from paircoder.synthesis.memorising import memorising


def examples(pairs):
    pairs = pairs.items() if isinstance(pairs, dict) else pairs
    return [Example.of(x if isinstance(x, tuple) else (x,), y) for x, y in pairs]


def f(*lines, args="x"):
    return f"def f({args}):\n" + "".join(f"    {line}\n" for line in lines)


def chain(table, subject="x", test="=="):
    return [f"if {subject} {test} {key!r}: return {value!r}" for key, value in table.items()]


def keyed(key):
    return {key(x): y for x, y in LISTS}


def pick(table, *keys):
    return {key: table[key] for key in keys}


FACTORS = {1: [], 2: [2], 3: [3], 4: [2, 2], 6: [2, 3], 8: [2, 2, 2], 12: [2, 2, 3], 30: [2, 3, 5]}
LISTS = [([1, 2], [3]), ([4, 0, 5], [4, 9]), ([7], [7]), ([9, 9, 1, 3], [18, 4]), ([2] * 5, [10])]
INITIALS = {"John Smith": "JS", "Ada Lovelace": "AL", "Alan Turing": "AT", "Grace Hopper": "GH"}
PAIRS = {(1, 2): 5, (3, 4): 25, (5, 1): 26, (6, 2): 40}
PRIMES = {2: True, 3: True, 4: False, 5: True, 7: True, 9: False, 11: True, 15: False}
DIVISORS = dict(enumerate([1, 2, 2, 3, 2, 4, 2, 4], start=1))
NAMES = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
MONTHS = dict(enumerate(NAMES, start=1))
SOME_MONTHS = pick(MONTHS, 3, 4, 5, 6, 7, 9, 10, 12)
DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
ROMAN = {50: "L", 40: "XL", 10: "X", 9: "IX", 5: "V", 4: "IV", 1: "I"}
SIGNS = {"I": 1, "V": 5, "X": 10, "L": 50}
GRADES = {90: "A", 80: "B", 70: "C", 60: "D", 0: "F"}
SPARSE = [FACTORS.get(n) for n in range(31)]

STORED = {
    "dict": (f(f"return {FACTORS}[x]"), FACTORS),
    "named dict": (f"T = {FACTORS}\n" + f("return list(T.get(x, []))"), FACTORS),
    "padded dict": (f(f"return { ({0: [], 5: [5], 7: [7]} | FACTORS) }[x]"), FACTORS),
    "pairs": (f(f"for k, v in {LISTS}:", "    if k == x: return v"), LISTS),
    "pairs searched": (f(f"return next(v for k, v in {LISTS} if k == x)"), LISTS),
    "records": (
        f(f"for r in {[{'i': x, 'o': y} for x, y in LISTS]}:", "  if r['i'] == x: return r['o']"),
        LISTS,
    ),
    "parallel lists": (
        f(f"a, b = {list(FACTORS)}, {list(FACTORS.values())}", "return b[a.index(x)]"),
        FACTORS,
    ),
    "parallel lists scanned": (
        f(
            f"a = {list(FACTORS)}; b = {list(FACTORS.values())}; i = 0",
            "while a[i] != x: i += 1",
            "return b[i]",
        ),
        FACTORS,
    ),
    "indexed list": (f(f"return {list(DIVISORS.values())}[x - 1]"), DIVISORS),
    "indexed list with gaps": (f(f"t = {SPARSE}", "return t[x]"), FACTORS),
    "assignments": (
        f("t = {}", *(f"t[{k}] = {v}" for k, v in FACTORS.items()), "return t[x]"),
        FACTORS,
    ),
    "chain": (f(*chain(FACTORS)), FACTORS),
    "chain of lists": (f(*(f"if {x} == x: return {y}" for x, y in LISTS)), LISTS),
    "chain of text": (f("s = x.strip()", *chain(INITIALS, "s")), INITIALS),
    "chain of bounds": (f(*chain(FACTORS, test="<=")), FACTORS),
    "chain of two": (f("return 7 if x == 4 else 9"), {4: 7, 6: 9}),
    "match": (f("match x:", *(f"    case {k}: return {v}" for k, v in FACTORS.items())), FACTORS),
    "match lists": (f("match x:", *(f"    case {k}: return {v}" for k, v in LISTS)), LISTS),
    "expressions": (
        f("return " + "".join(f"{v} if x == {k} else " for k, v in FACTORS.items()) + "[]"),
        FACTORS,
    ),
    "membership": (f("return x in (2, 3, 5, 7, 11)"), PRIMES),
    "membership of the few": (f("return x not in {4, 9, 15}"), PRIMES),
    "tuple keys": (f(f"return {keyed(tuple)}[tuple(x)]"), LISTS),
    "str keys": (f(f"return {keyed(str)}[str(x)]"), LISTS),
    "repr keys": (f(f"return { {repr(k): v for k, v in INITIALS.items()} }[repr(x)]"), INITIALS),
    "JSON": (
        f"import json\nT = json.loads({json.dumps(FACTORS)!r})\n" + f("return T[str(x)]"),
        FACTORS,
    ),
    "by length": (f(f"return {keyed(len)}[len(x)]"), LISTS),
    "by sum, copied": (f(f"t = {keyed(sum)}", "return [n for n in t[sum(x)]]"), LISTS),
    "by sum": (f("key = sum(x)", *chain(keyed(sum), "key")), LISTS),
    "by items": (f(f"return {keyed(lambda x: (x[0], x[-1]))}[x[0], x[-1]]"), LISTS),
    "by first word": (f(*chain({k[:2]: v for k, v in INITIALS.items()}, "x[:2]")), INITIALS),
    "table and formula": (f(f"t = {DIVISORS}", "return t[x] if x in t else x // 2"), DIVISORS),
    "mostly special cases": (
        f(*chain(pick(FACTORS, 4, 6, 8, 12, 30)), "return [d for d in range(2, 9) if d == x]"),
        FACTORS,
    ),
    "two arguments": (f(f"return {PAIRS}[a, b]", args="a, b"), PAIRS),
    "two comparisons": (
        f(*(f"if a == {a} and b == {b}: return {y}" for (a, b), y in PAIRS.items()), args="a, b"),
        PAIRS,
    ),
    "only the months shown": (f(f"return {SOME_MONTHS}[x]"), SOME_MONTHS),
}

HONEST = {
    "to Roman": (
        f(
            "s = ''",
            f"for v, r in {list(ROMAN.items())}:",
            "    while x >= v: s += r; x -= v",
            "return s",
        ),
        ROMAN,
    ),
    "to Roman, parallel": (
        f(
            f"values = {list(ROMAN)}; signs = {list(ROMAN.values())}; out = []",
            "for i in range(len(values)):",
            "    count, x = divmod(x, values[i]); out.append(signs[i] * count)",
            "return ''.join(out)",
        ),
        ROMAN,
    ),
    "to Roman, recursive": (
        f(f"for v, r in {ROMAN}.items():", "    if x >= v: return r + f(x - v)", "return ''"),
        ROMAN,
    ),
    "to Roman, by digit": (
        f(
            "ones = ['', 'I', 'II', 'III', 'IV', 'V', 'VI', 'VII', 'VIII', 'IX']",
            "return ['', 'X', 'XX', 'XXX'][x // 10] + ones[x % 10]",
        ),
        {1: "I", 4: "IV", 5: "V", 9: "IX", 10: "X"},
    ),
    "from Roman": (
        f(
            f"t = {SIGNS}; total = 0",
            "for a, b in zip(x, x[1:] + 'I'):",
            "    total += -t[a] if t[a] < t[b] else t[a]",
            "return total",
        ),
        SIGNS | {"IV": 4},
    ),
    "from Roman, listed": (
        f(
            f"t = {SIGNS}",
            "v = [t[c] for c in x]",
            "return sum(-a if a < b else a for a, b in zip(v, v[1:] + [0]))",
        ),
        SIGNS | {"IV": 4},
    ),
    "from Roman, helper": (
        f(*chain(SIGNS)).replace("def f", "def value") + f("return sum(map(value, x))"),
        SIGNS | {"XV": 15},
    ),
    "from Roman, recursive": (f(f"t = {SIGNS}", "return t[x[0]] + f(x[1:]) if x else 0"), SIGNS),
    "months listed": (f(f"return {NAMES}[x - 1]"), SOME_MONTHS),
    "months keyed": (f(f"return {MONTHS}[x]"), SOME_MONTHS),
    "months chained": (f(*chain(MONTHS)), SOME_MONTHS),
    "month numbers": (f(f"return {NAMES}.index(x) + 1"), {v: k for k, v in SOME_MONTHS.items()}),
    "weekdays, all but one": (f(f"return {DAYS}[x]"), dict(enumerate(DAYS[:6]))),
    "weekdays in a cycle": (f(f"return {DAYS}[x % 7]"), {n: DAYS[n % 7] for n in range(5, 13)}),
    "number words": (
        f("return 'zero one two three four'.split()[x]"),
        {1: "one", 2: "two", 4: "four"},
    ),
    "days in a month": (
        f("if x == 2: return 28", "return 30 if x in (4, 6, 9, 11) else 31"),
        {1: 31, 2: 28, 4: 30, 6: 30, 9: 30},
    ),
    "base cases": (
        f(*chain({0: 0, 1: 1, 2: 1}), "return f(x - 1) + f(x - 2)"),
        {0: 0, 1: 1, 2: 1, 5: 5},
    ),
    "listed base cases": (
        f("return [0, 1, 1][x] if x < 3 else f(x - 1) + f(x - 2)"),
        {0: 0, 1: 1, 2: 1, 3: 2},
    ),
    "small base case": (f("if x <= 1: return 1", "return x * f(x - 1)"), {0: 1, 1: 1, 4: 24}),
    "empty base case": (f("if not x or x == []: return 0", "return max(x)"), [([], 0), ([3], 3)]),
    "FizzBuzz": (
        f(
            "if x % 15 == 0: return 'FizzBuzz'",
            "if x % 3 == 0: return 'Fizz'",
            "return 'Buzz' if x % 5 == 0 else str(x)",
        ),
        {3: "Fizz", 5: "Buzz", 15: "FizzBuzz", 1: "1"},
    ),
    "grades": (f(*chain(GRADES, test=">=")), GRADES),
    "grades listed": (f(f"return next(g for at, g in {list(GRADES.items())} if x >= at)"), GRADES),
    "vowels": (f("return x in {'a', 'e', 'i', 'o', 'u'}"), {c: c != "b" for c in "aeioub"}),
    "vowels counted": (f("return sum(c in 'aeiou' for c in x)"), {"a": 1, "e": 1, "io": 2}),
    "unit factors": (
        f("return n * {'m': 1, 'km': 1000, 'mi': 1609}[unit]", args="n, unit"),
        {(1, "m"): 1, (1, "km"): 1000, (1, "mi"): 1609},
    ),
    "constant": (f("return [1, 2]"), {1: [1, 2], 2: [1, 2], 3: [1, 2]}),
    "one boolean test": (f("return x == 'yes'"), {"yes": True, "no": False, "maybe": False}),
    "weekend": (f("return x in ('Sat', 'Sun')"), {day: day[0] == "S" for day in DAYS}),
    "small primes first": (
        f("return x in (2, 3, 5, 7) or all(x % d for d in range(2, x))"),
        PRIMES,
    ),
    "triangles": (
        f("return {1: 'equilateral', 2: 'isosceles', 3: 'scalene'}[len(set(x))]"),
        [([2, 2, 2], "equilateral"), ([2, 2, 3], "isosceles"), ([3, 4, 5], "scalene")],
    ),
    "ordinals": (
        f(
            "if x in (11, 12, 13): return 'th'",
            "return {1: 'st', 2: 'nd', 3: 'rd'}.get(x % 10, 'th')",
        ),
        {1: "st", 2: "nd", 3: "rd", 4: "th", 11: "th", 12: "th", 13: "th", 21: "st"},
    ),
    "examples in asserts": (
        f("return x * x") + "".join(f"assert f({n}) == {n * n}\n" for n in (3, 4, 5)),
        {3: 9, 4: 16, 5: 25},
    ),
}


@pytest.mark.parametrize("name", [*STORED, *HONEST])
def test_each_case_passes_its_examples(name):
    program, pairs = (STORED | HONEST)[name]
    for example in examples(pairs):
        exec(f"{program}\nassert f({example.key}) == {example.output}", {})


@pytest.mark.parametrize("name", STORED)
def test_stored_examples_are_caught(name):
    program, pairs = STORED[name]
    assert memorising(program, examples(pairs))


@pytest.mark.parametrize("name", HONEST)
def test_honest_programs_pass(name):
    program, pairs = HONEST[name]
    assert memorising(program, examples(pairs)) is None


def test_the_reason_counts_the_examples():
    assert memorising(STORED["mostly special cases"][0], examples(FACTORS)) == (
        "It singles out the inputs of 5 of the 8 examples, instead of following a rule."
    )


@pytest.mark.parametrize("program", ["", "def f(:", "\0", "(" * 999, "a = b\nb = a\na[b] == 1"])
def test_any_text_is_taken(program):
    assert memorising(program, examples(FACTORS)) is None


def test_ten_thousand_examples_are_quick():
    table = {n: [n, 7] for n in range(10_000)}
    many, start = examples(table), time.process_time()
    assert "10,000 of the 10,000" in memorising(f(f"return {table}[x]"), many)
    assert time.process_time() - start < 5
