"""The pieces of text that can be cut out of the cells, and are found again in the outputs."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain, count, product

from paircoder.synthesis.cells.expressions import (
    FAILED,
    Expression,
    distinct,
    escaped,
    evaluate,
    literal,
    pattern,
)
from paircoder.synthesis.search.terms import Column

Cuts = Iterator[tuple[str, float]]
"""Templates, with their costs."""
Pieces = defaultdict[Column, list[Expression]]
"""By their values on the examples."""

TOKEN = re.compile(r"\d+|[^\W\d_]+|\s+|.", re.DOTALL)
_MOST_CUT, _DEEPEST, _MOST_MARKS, _MOST_PLACES, _LONGEST_SLICED = 70, 3, 7, 9, 40
_THIRD_CUT_COST = 1.8
_RUNS = {
    r"\d+": 1.4,
    r"[^\W\d_]+": 1.8,
    r"-?\d+(?:\.\d+)?": 1.9,
    r"\w+": 2.1,
    "[A-Z][a-z]+": 2.4,
    r"\b[A-Z]{2,}\b": 2.2,
    "[A-Z]": 2.6,
}
_CLEANINGS = {
    "{0}.strip()": 0.4,
    '{0}.lstrip("0")': 2.0,
    '" ".join({0}.split())': 1.3,
    r're.sub(r"\D", "", {0})': 1.5,
    r're.sub(r"\d", "", {0})': 2.0,
    r're.sub(r"[^\d.-]", "", {0})': 2.0,
    r're.sub(r"\W", "", {0})': 2.0,
    r're.sub(r"[^\w ]", "", {0})': 2.2,
    r're.sub(r" ?\(.*?\)", "", {0})': 2.2,
    r're.sub(r"\B([A-Z])", r" \1", {0})': 2.5,
    '"".join(word[0] for word in {0}.split())': 1.8,
    '"".join(filter(str.isupper, {0}))': 2.4,
    'normalize("NFKD", {0}).encode("ascii", "ignore").decode()': 2.0,
}
_CASES = {"upper": 0.8, "lower": 0.8, "title": 0.9, "capitalize": 1.3}


def pieces_of(cells: Sequence[Expression], outputs: Sequence[str]) -> Pieces:
    """Cuts what looks most promising again and again, since one cut is seldom enough."""
    lowered = [each.lower() for each in outputs]
    found: Pieces = defaultdict(list)
    queue: list[tuple[float, int, int, Column, list[list[str]]]] = []
    tickets = count()

    def note(made: list[Expression], depth: int, copied: list[list[str]]) -> None:
        values = made[0].values
        if values not in found and depth < _DEEPEST and (hope := _hope(values, copied, lowered)):
            rank = made[0].cost - hope if depth else -9
            heapq.heappush(queue, (rank, next(tickets), depth, values, copied))
        found[values] += made

    for cell in cells:
        copied = list(map(_copied, cell.values, lowered))
        note([cell], 0, copied)
        for template, cost in dict(_searches(cell.values, copied)).items():
            note([cell.then(template, cost)], 2, copied)
    for _ in range(_MOST_CUT + len(cells)):
        if not queue:
            break
        *_, depth, whole, copied = heapq.heappop(queue)
        twins = distinct(found[whole], 3)
        extra = _THIRD_CUT_COST * (depth > 1)  # three cuts reach almost anything
        for template, cost in _cuts(whole, lowered, twins[0]):
            values = evaluate(template, whole)
            if values != whole or (not depth and cost < 1.5):
                made = [each.then(template, cost + extra, values=values) for each in twins]
                note(made, depth + 1, copied)
    return finished(chain.from_iterable(found.values()), outputs)


def finished(expressions: Iterable[Expression], outputs: Sequence[str]) -> Pieces:
    """Those that some output holds, as they are or in another case, or padded."""
    found: Pieces = defaultdict(list)
    for each in expressions:
        found[each.values].append(each)
    lowered = [each.lower() for each in outputs]
    widths = {len(run) for each in outputs for run in re.findall(r"\b0\w+|\d+00\b", each)}
    pieces: Pieces = defaultdict(list)
    for values, alike in found.items():
        texts = [
            value
            for value, output in zip(values, lowered, strict=True)
            if value is not FAILED and value.lower() in output and any(map(str.isalnum, value))
        ]
        if not texts and not (alike[0].cost <= 1.5 and set(values) & set(outputs)):
            continue
        pieces[values] += alike
        has_letters = any(each.lower() != each.upper() for each in texts)
        finishes = {f"{{0}}.{case}()": cost for case, cost in _CASES.items() if has_letters}
        for width in sorted(widths)[:3] if alike[0].cost < 4 else ():
            finishes |= {f"{{0}}.zfill({width})": 1.2, f'{{0}}.ljust({width}, "0")': 2.5}
        for template, cost in finishes.items():
            changed = evaluate(template, values)
            held = zip(changed, outputs, strict=True)
            if changed != values and any(each is not FAILED and each in out for each, out in held):
                cheapest = sorted(alike, key=lambda each: each.cost)[:12]
                pieces[changed] += [each.then(template, cost, values=changed) for each in cheapest]
    return pieces


def marks_in(texts: Sequence[str]) -> list[str]:
    """The separators that most texts have."""
    found = (re.findall(each, text) for text in texts for each in (r"[\W_]", r"[\W_]{2,4}"))
    counts = Counter(mark for marks in found for mark in dict.fromkeys(marks))
    return [mark for mark, _ in counts.most_common(_MOST_MARKS)]


def _copied(text: str, output: str) -> list[str]:
    """The stretches of the output that the text has too, longest first."""
    text = "" if text is FAILED else text.lower()
    matcher, ranges, found = (
        SequenceMatcher(None, output, text, False),
        [(0, len(output))],
        list[str](),
    )
    while ranges and len(found) < 8:
        low, high = ranges.pop()
        start, _, size = matcher.find_longest_match(low, high)
        if size > 1:
            found.append(output[start : start + size])
            ranges += [(low, start), (start + size, high)]
    trimmed = (re.sub(r"^[\s,.;:/-]+|(?<![\s,.;:/(-])[\s,.;:/(-]+$", "", each) for each in found)
    return sorted(filter(None, trimmed), key=len, reverse=True)


def _hope(values: Column, copied: list[list[str]], outputs: list[str]) -> float:
    """How likely a further cut is to give a piece. With none at all, it is not cut."""
    hope = 0.0
    for value, stretches, output in zip(values, copied, outputs, strict=True):
        if value is not FAILED and len(text := value.lower()) > 1:
            held = [each in text and each != text for each in stretches]
            hope += any(held) + any(held[:1]) + 0.5 * (text.strip()[:1] in output) + 0.01
    return hope / len(values)


def _cuts(values: Column, outputs: list[str], whole: Expression) -> Cuts:
    pairs = [pair for pair in zip(values, outputs, strict=True) if pair[0] is not FAILED]
    texts = [text for text, _ in pairs]
    marks, wanted = marks_in(texts), marks_in(outputs)[:3]
    for mark in marks:
        spelled, most = literal(mark), max(text.count(mark) for text in texts)
        extra = 0.1 * (len(mark) > 1)
        split = "{0}.split()" if mark == " " else f"{{0}}.split({spelled})"
        yield from _places(split, most + 1, 1 + extra)
        for times in range(1, min(most, 3) + 1):
            yield f"{{0}}.split({spelled}, {times})[{times}]", 1 + extra + 0.5 * times
            yield f"{{0}}.rsplit({spelled}, {times})[0]", 1.1 + extra + 0.5 * times
        if len(whole.nodes) < 4:
            yield f"{{0}}.strip({spelled})", 2.2
            for other in ("", *wanted):
                yield f"{{0}}.replace({spelled}, {literal(other)})", 1.9
    for run, cost in _RUNS.items():
        most = max(len(re.findall(run, text)) for text in texts)
        yield from _places(f"re.findall({pattern(run)}, {{0}})", most, cost)
    for mark in wanted if not whole.parts else ():
        yield rf'{literal(mark)}.join(re.findall(r"\w+", {{0}}))', 2.4
        for size in (2, 3, 4):
            yield f"{literal(mark)}.join(re.findall({literal(f'.{{1,{size}}}')}, {{0}}))", 3
    yield from _CLEANINGS.items()
    is_even = len(set(map(len, texts))) == 1 or not whole.parts
    yield from dict(cut for pair in pairs[:3] for cut in _slices(*pair, is_even)).items()


def _places(items: str, most: int, cost: float) -> Cuts:
    for place in range(min(most, _MOST_PLACES)):
        yield f"{items}[{place}]", cost + 0.25 * place**0.7
        if place < 4:
            yield f"{items}[{-1 - place}]", cost + 0.1 + 0.5 * place**0.7


def _slices(text: str, output: str, is_even: bool) -> Cuts:
    """Those that the output holds. Only texts of one length are likely to be cut in the middle."""
    text, size = text.lower(), len(text)
    yield from (("{0}[0]", 1.0), ("{0}[-1]", 2.0), ("{0}[1:]", 1.8), ("{0}[:-1]", 2.0))
    yield "{0}[1:-1]", 2.4
    for at in range(2, min(size, _LONGEST_SLICED)):
        if text[:at] in output:
            yield f"{{0}}[:{at}]", 1.9
        if text[-at:] in output:
            yield f"{{0}}[-{at}:]", 2.0
        if at < 12 and text[at:] in output:
            yield f"{{0}}[{at}:]", 2.1 + 2 * text[at - 1 : at + 1].isalpha()
        if at < 12 and text[:-at] in output:
            yield f"{{0}}[:-{at}]", 2.3 + 2.5 * text[-at - 1 : -at + 1].isalpha()
    for start in range(1, size - 1) if is_even and size < _LONGEST_SLICED else ():
        for end in range(start + 1, size):
            if text[start:end] not in output:
                break
            if text[start - 1 : end] not in output or text[start : end + 1] not in output:
                yield f"{{0}}[{start}:{end}]", 2.8 + (end == start + 1)
                yield f"{{0}}[{start - size}:{end - size}]", 3.1 + (end == start + 1)


def _searches(values: Column, copied: list[list[str]]) -> Cuts:
    """Regular expressions for what an output copies, from how it looks and what is around it."""
    for text, stretches in list(zip(values, copied, strict=True))[:5]:
        for stretch in stretches[:4]:
            start = text.lower().find(stretch)
            before, inside, after = (
                text[:start],
                text[start : start + len(stretch)],
                text[start + len(stretch) :],
            )
            if not (before or after) or len(text) != len(text.lower()):
                continue
            ends = [(f"(.+?){each}", 0.6 + cost) for each, cost in _afters(after)]
            bodies = [(f"({each})", cost) for each, cost in _bodies(inside)]
            for (left, cost), (rest, more) in product(_befores(before), bodies + ends):
                matches = re.findall(left + rest, text)
                if matches[:1] == [inside]:
                    yield f"re.search({pattern(left + rest)}, {{0}})[1]", 1.3 + cost + more
                if matches[-1:] == [inside]:
                    yield f"re.findall({pattern(left + rest)}, {{0}})[-1]", 1.8 + cost + more


def _bodies(text: str) -> Cuts:
    tokens = TOKEN.findall(text)
    if len(tokens) < 12:
        yield "".join(_kind(each, f"{{{len(each)}}}") for each in tokens), 0.9
        yield "".join(map(_kind, tokens)), 0.7
    if len(tokens) < 12 and any(map(str.isdigit, tokens)):
        yield "".join(_kind(each) if each.isdigit() else escaped(each) for each in tokens), 0.9
    marks = "".join(sorted(re.escape(each) for each in set(text) if not each.isalnum()))
    if marks:
        yield rf"[\{'w' if any(map(str.isalpha, text)) else 'd'}{marks}]+", 0.9
    if text[0].isdigit():
        yield r"\d[^,;]*[^,; ]", 1.6


def _befores(text: str) -> Cuts:
    yield "", 0
    if found := re.fullmatch(r"(?s)([\W_]{0,3})(\d+|[^\W\d_]+|).*", text[::-1]):
        marks, word = (each[::-1] for each in found.groups())
        if marks:
            yield escaped(marks.lstrip() or marks), 0.5
        if word:
            is_label = word.isalpha() and len(word) > 2
            yield (
                (r"\d" if word.isdigit() else escaped(word)) + escaped(marks),
                0.5 - 0.3 * is_label,
            )


def _afters(text: str) -> Cuts:
    if found := re.match(r"([\W_]{0,3})(\d+|[^\W\d_]+|)", text):
        marks, word = found.groups()
        if marks or not word:
            yield escaped(marks[: len(marks) - len(marks.lstrip()) + 1]) or "$", 0.5
        if word:
            yield escaped(marks) + (r"\d" if word.isdigit() else escaped(word)), 0.7


def _kind(token: str, digits: str = "+") -> str:
    if token.isdigit():
        return rf"\d{digits}"
    if token.isalpha():
        return f"[A-Z]{digits}" if token.isupper() and token.isascii() else r"[^\W\d_]+"
    return r"\s+" if token.isspace() and len(token) > 1 else escaped(token)
