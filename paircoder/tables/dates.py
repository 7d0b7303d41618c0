"""The layouts in which a column writes its dates and times, as `strptime` takes them."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime
from itertools import product

_LONGEST = 60
_TOKEN = re.compile(
    r"(?P<hour>\d\d?(?=:\d| ?[ap]m\b))(?P<minute>:\d\d?)?(?P<second>:\d\d?)?(?P<part>\.\d{1,6})?"
    r"(?P<half> ?[ap]m)?(?P<zone> ?[+-]\d\d:?\d\d$)?|w\d\d?|\d+|[^\W\d_]+|.",
    re.IGNORECASE,
)
_MONTHS = "january february march april may june july august september october november december"
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_NAMES = {
    name[:length]: code
    for names, codes in ((_MONTHS, ("%B", "%b")), (_DAYS, ("%A", "%a")))
    for name in names.split()
    for length, code in zip((None, 3), codes, strict=True)
}
_FILLERS = {"t", "z", "st", "nd", "rd", "th", "of", "at", "utc", "gmt"}
_BY_LENGTH = {
    1: ("%m", "%d", "%j"),
    2: ("%m", "%d", "%y", "%j"),
    3: ("%j",),
    4: ("%Y",),
    6: ("%y%m%d", "%m%d%y", "%d%m%y", "%Y%m"),
    7: ("%m%d%Y", "%d%m%Y"),
    8: ("%Y%m%d", "%m%d%Y", "%d%m%Y"),
    12: ("%Y%m%d%H%M",),
    14: ("%Y%m%d%H%M%S",),
}
_ORDERS = ("mdy", "dmy", "ymd", "md", "dm", "my", "ym", "yj", "yv", "m", "")
_FIELDS = str.maketrans("YGBbV", "yymmv")


def readings(texts: Iterable[str]) -> list[tuple[str, ...]]:
    """Each way to read the column, as the layouts to try in turn. The likeliest is first.

    Cells that are written alike are read alike, so 15/03/2024 settles what 03/04/2024 means.
    """
    groups: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text in dict.fromkeys(texts):
        for layout in layouts(text):
            groups[re.sub("%[dmyYj]", "%", layout)][layout] += 1
    found: dict[tuple[str, ...], tuple[int, int]] = {}
    for first, is_forced in product("mdy", (False, True)):

        def merit(
            choice: tuple[str, int], first: str = first, is_forced: bool = is_forced
        ) -> tuple[int, ...]:
            order = _order(choice[0])
            leads = order.startswith(first)
            return leads and is_forced, choice[1], leads, -_ORDERS.index(order)

        chosen = dict(max(group.items(), key=merit) for group in groups.values())
        orders = {_order(each)[:2] for each in chosen if "%m" in each and "%d" in each}
        is_odd = orders >= {"md", "dm"} or any("%m.%d.%Y" in each for each in chosen)
        found[tuple(chosen)] = -sum(chosen.values()), is_odd
    return sorted(filter(None, found), key=found.__getitem__)


def layouts(text: str) -> list[str]:
    """All that fit the text."""
    if len(text) > _LONGEST:
        return []
    return [each for each in _possible(re.sub(r"\d", "0", text)) if read_date(text, [each])]


def read_date(text: str, among: Iterable[str]) -> datetime | None:
    for layout in among:
        try:
            return datetime.strptime(text, layout)
        except (ValueError, re.error):  # the second is for a field that comes twice
            continue
    return None


@functools.lru_cache(maxsize=1024)
def _possible(shape: str) -> list[str]:
    if shape == "0000":
        return ["%H%M"]
    choices = [_choices(token) for token in _TOKEN.finditer(shape)]
    if sum(len(each) > 1 for each in choices) > 3:
        return []
    joined = ("".join(each) for each in product(*choices))
    weekly = (each.replace("%Y", "%G") if "%V" in each else each for each in joined)
    return [each for each in weekly if re.search("%[a-zA-Z]", each) and _order(each) in _ORDERS]


def _choices(token: re.Match[str]) -> tuple[str, ...]:
    text = token[0]
    if token["hour"]:
        codes = {"minute": ":%M", "second": ":%S", "part": ".%f", "half": "%p", "zone": "%z"}
        rest = (" " * (token[n][0] == " ") + code for n, code in codes.items() if token[n])
        return (("%I" if token["half"] else "%H") + "".join(rest),)
    if text.isdigit():
        return _BY_LENGTH.get(len(text), ())
    if text[1:].isdigit():
        return (f"{text[0]}%V",)
    if text.lower() in _NAMES:
        return (_NAMES[text.lower()],)
    return (text,) if text.lower() in _FILLERS or text in " ,./-'_()[]" else ()


def _order(layout: str) -> str:
    return "".join(re.findall("%([dmyYGBbjV])", layout)).translate(_FIELDS)
