"""Accents, case, commas and look-alikes, which count only where the picture can show them."""

import unicodedata

from paircoder.figures.bitmap.ocr import ReadText
from paircoder.figures.bitmap.spelling import plain, skeleton
from paircoder.figures.findings.text.labels import Label, Texts

# How sure the recogniser must be: where the pixels tell too, where they do not, and under noise.
LIKELY, SURE, CERTAIN = 0.6, 0.93, 0.97
SMALL, LARGE = 10, 20  # pixels an em: below, blur hides a dot, and above, compression does not
SPACE = 0.2  # ems, at least
_TWINS = ({"0", "O"}, {"0", "o"}, {"1", "l"}, {"1", "I"})


def of_label(texts: Texts, label: Label, text: str) -> str:
    reading = texts.read(label.found)
    if reading.text == unicodedata.normalize("NFC", plain(text)):
        return text
    wider = (label.stretch - 1) * label.extent.width / label.em
    is_blurred = label.em < (LARGE if texts.scene.is_noisy else SMALL)
    return respelt(text, reading, texts.read(label.own), wider, texts.stands_out(label), is_blurred)


def respelt(
    text: str, reading: ReadText, drawn: ReadText, wider: float, is_plain: bool, is_blurred: bool
) -> str:
    """`text`, with those details of the target's `reading` that can be trusted.

    `drawn` is read from the render, and the target's is `wider` by so many ems. It `is_plain` if
    the two pictures have the same type, and this text's pixels differ.
    """
    written = unicodedata.normalize("NFC", plain(text))
    if (theirs := _letters(reading, written)) is None:
        return text
    own = _letters(drawn, written) or [("", 0)] * len(theirs)
    places = [at for at, letter in enumerate(written) if skeleton(letter)]
    is_plain &= abs(wider) < 0.7
    letters = list(written)
    for at, (letter, chance), (control, _) in zip(places, theirs, own, strict=True):
        # What is misread alike in both pictures is the same.
        if letter != control and chance > _needed(written[at], letter, is_plain, is_blurred):
            letters[at] = letter if len(places) > 1 or is_plain else written[at]
    made = "".join(letters)
    spaces = reading.text.count(" ") - written.count(" ")
    if is_plain and made == written == drawn.text and spaces * wider > SPACE:
        made = reading.text if reading.text.replace(" ", "") == written.replace(" ", "") else made
    return text if made == written else made


def _letters(reading: ReadText, like: str) -> list[tuple[str, float]] | None:
    """The letters and their probabilities, if they match those of `like` one for one."""
    read = zip("".join(reading.text.split()), reading.chances, strict=True)
    letters = [(letter, chance) for letter, chance in read if skeleton(letter)]
    is_like = [skeleton(letter) for letter, _ in letters] == [*filter(None, map(skeleton, like))]
    return letters if is_like else None


def _needed(written: str, read: str, is_plain: bool, is_blurred: bool) -> float:
    """The chance above which a letter that was read replaces one that looks much like it."""
    own, theirs = (unicodedata.normalize("NFD", each) for each in (written, read))
    if {written, read} in _TWINS:
        return LIKELY if is_plain else 1
    if own[0].lower() != theirs[0].lower() and {written, read} != {".", ","}:
        return 1  # dashes, quotes and Greek twins differ by font as much as by letter
    if is_plain:
        return LIKELY
    is_lost = read == "." or len(own) > len(theirs) or (len(own) > 1 and own[1:] != theirs[1:])
    return SURE if not is_blurred else 1 if is_lost else CERTAIN
