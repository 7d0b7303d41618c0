"""The dates and times in the cells, those that follow from them, and the ways to write them."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import permutations, product

from paircoder.synthesis.cells.expressions import FAILED, Expression, evaluate, literal, pattern
from paircoder.tables import dates

_WITHIN_TEXT = (
    r"\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4}",
    r"\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?",
    r"\d\d? [A-Z][a-z]{2,8},? \d{4}|[A-Z][a-z]{2,8} \d\d?,? \d{4}",
)
_CODES = {"%Y": 0.3, "%m": 0.4, "%d": 0.4, "%B": 0.4, "%b": 0.4, "%A": 0.5, "%a": 0.5, "%y": 0.8}
_CODES |= {"%H": 0.4, "%M": 0.3, "%S": 0.3, "%I": 0.6, "%p": 0.3, "%j": 1.6, "%V": 1.6, "%G": 1.0}
_FIELDS = {
    "{0}.day": 0.5,
    "{0}.month": 0.5,
    "{0}.year": 0.5,
    "{0}.hour": 0.5,
    "{0}.hour % 12 or 12": 0.5,
    "{0}.minute": 1.7,
    "{0}.second": 1.7,
    "({0}.month + 2) // 3": 1.2,
    "({0}.month + 5) // 6": 2.0,
    "{0}.timetuple().tm_yday": 1.2,
    "{0}.isocalendar().week": 1.4,
    "{0}.isoweekday()": 1.8,
    "{0}.isoweekday() % 7 + 1": 2.2,
    "({0}.day + 6) // 7": 2.6,
    "{0}.hour * 60 + {0}.minute": 2.0,
}
_LANDMARKS = (
    "{0} - timedelta(days={0}.weekday())",
    "{0} - timedelta(days={0}.isoweekday() % 7)",
    "{0} + timedelta(days=6 - {0}.weekday())",
    "{0}.replace(day=monthrange({0}.year, {0}.month)[1])",
)
_MINUTES = {60: 0, 30: 0.1, 15: 0.2, 10: 0.5, 5: 0.5, 120: 0.6, 20: 0.9, 45: 1.2}
_MINUTES |= {180: 1.0, 240: 1.0, 360: 1.0}
_ROUNDINGS = {"FLOOR": 0, "HALF_UP": 0.1, "CEILING": 0.4}
_HOURS = {
    "{0}.hour": 0.1,
    "{0}.hour % 12 or 12": 0.2,
    'format({0}, "%H")': 0,
    'format({0}, "%I")': 0.4,
}
_AFTER_HOURS = [
    minutes + half for minutes in (":%M", "", ":%M:%S", "%M") for half in ("", "%p", " %p")
]


def moments_in(cell: Expression, column: Sequence[object]) -> Iterator[Expression]:
    """Each way to read the cell as one. `column` has many more rows, to tell the ways apart."""
    texts = [str(each) for each in (*cell.everywhere, *column) if each is not None]
    sources = [(cell, texts)]
    if 2 * sum(bool(dates.layouts(each)) for each in cell.values if each is not FAILED) < len(
        cell.values
    ):
        templates = (f"re.search({pattern(each)}, {{0}})[0]" for each in _WITHIN_TEXT)
        sources += [(cell.then(each, 1), list(evaluate(each, texts))) for each in templates]
    for source, found in sources:
        for place, layouts in enumerate(dates.readings(e for e in found if e is not FAILED)[:4]):
            listed = ", ".join(map(literal, layouts))
            # Plain numbers are dates less often than they could be.
            is_bare = all(re.fullmatch(r"%[md](?:[.,-]%[mdy])?|(?:%[mdyHM])+", e) for e in layouts)
            cost = 0.8 + 0.3 * place + 2 * is_bare
            moment = source.then(f"read_date({{0}}, {listed})", cost, noun="date")
            if any(isinstance(each, datetime) for each in moment.values):
                yield moment


def fields_of(moments: Sequence[Expression]) -> Iterator[Expression]:
    """Whole numbers."""
    for moment, (template, cost) in product(moments, _FIELDS.items()):
        if len(set((field := moment.then(template, cost)).everywhere)) > 1:
            yield field
    for one, other in permutations(moments[:6], 2):
        if one.parts != other.parts:
            yield one.then("({0} - {1}).days", 0.5, other)
            yield one.then("({0} - {1}) // timedelta(minutes=1)", 1.0, other)
            earlier = "(({0}.month, {0}.day) < ({1}.month, {1}.day))"
            yield one.then(f"{{0}}.year - {{1}}.year - {earlier}", 1.5, other)


def written(
    moments: Sequence[Expression], counts: Sequence[Expression], outputs: Sequence[str]
) -> list[Expression]:
    """The pieces of text that they give. `counts` may be numbers of days."""
    ends = zip(*(re.split(" (?:-|–|to) ", each) for each in outputs), strict=False)
    pairs = product(moments, list(ends)[:2])
    moved = [each for moment, days in pairs for each in _moved(moment, counts, days)]
    made = [
        moment.then(f'format({{0}}, "{code}")', cost + _clash(code, outputs))
        for moment, (code, cost) in product([*moments, *moved], _CODES.items())
    ]
    for field in fields_of([*moments, *moved][:12]):
        made.append(field.then('format({0}, "")', _clash(field.template, outputs)))
        if field.template == "{0}.day":
            made.append(field.then("ordinal({0})", 0.5))
    made += [each for moment in moments for each in _clocks(moment, outputs)]
    names = [each for each in made if each.template.endswith(('"%a")', '"%b")'))]
    made += [each.then(f"{{0}}[:{size}]", 1.2) for each, size in product(names, (1, 2))]
    return [each for each in made if not {FAILED, "None"}.issuperset(each.values)]


def _clash(template: str, outputs: Sequence[str]) -> float:
    """The hours run to 12 if the outputs say AM or PM, and otherwise to 24."""
    if not re.search("%[HI]|hour", template):
        return 0
    has_halves = any(re.search(r"(?i)\d ?[ap]\.?m", each) for each in outputs)
    return 1.5 * (has_halves != bool(re.search("%I|12", template)))


def _moved(
    moment: Expression, counts: Sequence[Expression], outputs: Sequence[str]
) -> Iterator[Expression]:
    """Other days, if the outputs are those days."""
    for layouts in dates.readings(outputs):
        wanted = tuple(dates.read_date(each, layouts) for each in outputs)
        gaps = evaluate("{0} - {1}", wanted, moment.values)
        usual = max(gaps, key=gaps.count)
        options = [moment.then(each, 2.5, noun="day") for each in _LANDMARKS]
        for each, sign in product(counts, "+-"):
            options.append(moment.then(f"{{0}} {sign} timedelta(int({{1}}))", 1, each, noun="day"))
        if usual is not FAILED and usual and abs(usual.days) < 1000:
            hours = usual.total_seconds() / 3600
            amount = f"hours={hours:g}" if usual.seconds else f"days={usual.days}"
            options.append(moment.then(f"{{0}} + timedelta({amount})", 3, noun="day"))
        for each in options:
            right = evaluate("{0} == {1}", each.values, wanted).count(True)
            if 2 * right > len(wanted) and each.values != moment.values:
                yield each


def _clocks(moment: Expression, outputs: Sequence[str]) -> Iterator[Expression]:
    """The time, as it is or rounded; and the ends of the span that it falls in."""
    if not re.search("%[HI]", moment.template):
        return
    yield from _stamps(moment, outputs)
    for (time, minutes), (hours, more) in product(_times(moment), _HOURS.items()):
        if not _mostly_in(evaluate(hours, time.values), outputs):
            continue
        hour = time.then(hours, more + _clash(hours, outputs))
        for rest in _AFTER_HOURS:
            template = f'str({{0}}) + format({{1}}, "{rest}")' if rest else "str({0})"
            if not _mostly_in(evaluate(template, hour.values, time.values), outputs):
                if rest in ("", ":%M") and minutes % 60:
                    break
            elif rest.count("%M") or not minutes % 60:
                yield hour.then(template, 0.6 * ("%p" not in rest), time)


def _stamps(moment: Expression, outputs: Sequence[str]) -> Iterator[Expression]:
    """Rounding may carry into the next day, so a date beside the time is the rounded one's."""
    for layout, *_ in dates.readings(outputs)[:2]:
        for time, minutes in _times(moment) if "%d" in layout and "%M" in layout else ():
            template = f'format({{0}}, "{layout}")'
            if minutes > 1 and _mostly_in(evaluate(template, time.values), outputs):
                yield time.then(template, 1)


def _times(moment: Expression) -> Iterator[tuple[Expression, int]]:
    """Each with the minutes that it is rounded to."""
    yield moment, 1
    for (minutes, cost), (mode, extra) in product(_MINUTES.items(), _ROUNDINGS.items()):
        template = f"round_time({{0}}, {minutes}, ROUND_{mode})"
        start = moment.then(template, 1.5 + cost + extra, noun="time")
        yield start, minutes
        shifts = {minutes: 0.5, minutes - 1: 0.9, -minutes: 1.2}
        if mode == "HALF_UP" and minutes % 2 == 0:
            shifts |= {minutes // 2: 0.8, -minutes // 2: 0.8}
        for by, more in shifts.items():
            template = f"{{0}} {'+-'[by < 0]} timedelta(minutes={abs(by)})"
            yield start.then(template, more, noun="end"), minutes


def _mostly_in(values: Sequence[object], outputs: Sequence[str]) -> bool:
    missing = 0
    for value, output in zip(values, outputs, strict=True):
        missing += str(value).lower() not in output.lower()
    return missing <= (len(outputs) - 1) // 3
