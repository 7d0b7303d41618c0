"""Tells whether what was read is what a program wrote."""

import difflib
import functools
import re
import unicodedata

STROKES = "口一二三十工土王丰卜上下人八日田中"
MARKER_LIKE = set("0oO1lIixXvVA8TH" + STROKES)
_COMMAND = re.compile(r"\\([a-zA-Z]+|.)")
_SYMBOLS = {"times": "x", "cdot": "·", "circ": "°", "degree": "°", "pm": "±", "infty": "∞"}
_SPOKEN = ("sin", "cos", "tan", "log", "ln", "exp", "min", "max", "lim", "%", "$", "#", "&")
_DIGITS = str.maketrans("OoIl|", "00111")
_SUFFIXES = {"": 1, "k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9, "B": 1e9, "T": 1e12}
_GREEK_NAMES = {"LAMBDA": "LAMDA"}
# Each letter, and those that small type does not tell from it.
_TWINS = {
    "0": "Oo°\N{GREEK SMALL LETTER OMICRON}\N{GREEK CAPITAL LETTER OMICRON}",
    "1": "Il|",
    "-": "−–—一_\N{HYPHEN}",
    "'": "’`\N{LEFT SINGLE QUOTATION MARK}",
    '"': "“”",
    ".": ",",
    "v": "V\N{GREEK SMALL LETTER NU}",
    "p": "P\N{GREEK SMALL LETTER RHO}",
    "x": "X×χ",
    "k": "Kκ",
} | {letter: letter.upper() for letter in "csuwz"}
_ALIKE = {ord(twin): letter for letter, twins in _TWINS.items() for twin in twins}


def is_maths(text: str) -> bool:
    return len(re.findall(r"(?<!\\)\$", text)) >= 2


def plain(text: str) -> str:
    """Mathtext, much as it looks."""
    if not is_maths(text):
        return text.replace(r"\$", "$")
    parts = re.split(r"(?<!\\)\$", text)
    parts[1::2] = [re.sub(r"[{}_ ]", "", _COMMAND.sub(_symbol, each)) for each in parts[1::2]]
    return "".join(parts)


@functools.lru_cache(4096)
def skeleton(text: str) -> str:
    """The text with each set of look-alike characters replaced by one of them."""
    letters = unicodedata.normalize("NFKD", plain(text))
    kept = "".join(each for each in letters if not unicodedata.combining(each))
    return re.sub(r"[\s^{}]", "", kept).translate(_ALIKE)


@functools.lru_cache(4096)
def loose(text: str) -> str:
    """Only its letters and digits, of which neither case nor look-alikes are told apart."""
    return "".join(filter(str.isalnum, skeleton(skeleton(text).casefold())))


def is_credible(written: str, read: str) -> bool:
    """The recogniser knows Latin, Greek and Han letters, and takes stray strokes for Han ones."""
    own, theirs = _scripts(plain(written)), _scripts(read)
    is_stray = (
        bool(theirs - own - {"LATIN", "GREEK", "MICRO"}) and len(set(read) - set(STROKES)) < 2
    )
    return own <= {"LATIN", "GREEK", "MICRO", "CJK"} and not is_stray


def _scripts(text: str) -> set[str]:
    return {unicodedata.name(each, "").partition(" ")[0] for each in text if each.isalpha()}


def respell(written: str, read: str) -> str:
    """What was read, but spelt as it was written wherever the two look alike."""
    if written[:1].isalpha():  # an arrow's head or a legend's key may stand close before it
        read = re.sub(r"^[^\w\s(]{1,2}\s+(?=[^\W\d])", "", read)
    if is_maths(written):
        return read
    own, theirs = (list(map(skeleton, text)) for text in (written, read))
    steps = difflib.SequenceMatcher(None, own, theirs, autojunk=False).get_opcodes()
    return "".join(
        written[start:end] if step == "equal" and end - start > 2 else read[first:last]
        for step, start, end, first, last in steps
    )


@functools.lru_cache(4096)
def number(text: str) -> float | None:
    """The value of a tick label, such as −0.5, 20%, $1,000, 2M, 1e+05 or 10^{-3}."""
    text = re.sub("(?<=[0-9])(?=[⁻⁰¹²³⁴-⁹])|(?<=^10)(?=º)", "^", text)
    text = unicodedata.normalize("NFKC", text)
    digits = re.sub(r"(?<=\d),(?=\d{3}(?!\d))|[\s{}]", "", re.sub("[−–—]", "-", text))
    digits = digits if digits.isalpha() and digits not in "Oo" else digits.translate(_DIGITS)
    digits = re.sub(r"(?<=\d),(?=\d)", ".", digits)
    if power := re.fullmatch(r"(?:(-?[\d.]*\d)(?:[x×·]|times))?(\d+)\^(-?\d{1,2})", digits):
        factor = number(power[1] or "1")
        return factor and factor * float(power[2]) ** int(power[3]) if int(power[2]) else None
    found = re.fullmatch(r"(-?)[$€£]?(-?\d*\.?\d+(?:[eE][-+]?\d{1,2})?)([kKMGBT]?)[%°x]?", digits)
    return float(found[2]) * _SUFFIXES[found[3]] * (-1 if found[1] else 1) if found else None


def _symbol(command: re.Match[str]) -> str:
    name = command[1].removeprefix("var")
    if name in _SPOKEN:
        return name
    case, letter = "CAPITAL" if name.istitle() else "SMALL", name.upper()
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {_GREEK_NAMES.get(letter, letter)}")
    except KeyError:
        return _SYMBOLS.get(name, "")
