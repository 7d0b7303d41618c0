"""Joins letters into lines of text. Lengths here are shares of the font's size."""

import itertools
import unicodedata

from toolchains.reading.marks import Label, Letter

_SPACE, _WIDEST_SPACE = 0.14, 0.62
_KERNING = -0.09
_WIDEST_IN_A_NUMBER = 0.36
_SCRIPT, _HIGHEST_SCRIPT = 0.1, 0.75


def labels_of(letters: list[Letter]) -> list[Label]:
    # A halo or a false bold repeats each letter in its place.
    last = {(each.text, *(round(at * 4) for at in each.origin)): each for each in letters}
    lines: list[list[Letter]] = []
    for letter in sorted(last.values(), key=lambda each: each.order):
        if lines and _continues(lines[-1], letter):
            lines[-1].append(letter)
        elif letter.text != " ":
            lines.append([letter])
    return [label_of(line) for line in lines]


def label_of(line: list[Letter]) -> Label:
    inked = tuple(each for each in line if each.text != " ")
    lead = Label("", inked).lead
    spaced = {
        after
        for before, after in itertools.pairwise(line)
        if before.text == " " or _gap(before, after) > _SPACE * lead.size
    }
    text = ""
    for script, group in itertools.groupby(inked, lambda each: _script(lead, each)):
        part = "".join(" " * (each in spaced) + each.text for each in group)
        text += f"{script}{{{part.replace(' ', '')}}}" if script else part
    return Label(unicodedata.normalize("NFC", text), inked)


def words_of(label: Label) -> list[Label]:
    words = [[label.letters[0]]]
    for before, after in itertools.pairwise(label.letters):
        if _gap(before, after) > _SPACE * label.size:
            words.append([])
        words[-1].append(after)
    return [label_of(each) for each in words]


def _continues(line: list[Letter], letter: Letter) -> bool:
    last = line[-1]
    size = max(letter.size, *(each.size for each in line[-4:]))
    distance, rise = _gap(last, letter) / size, abs(last.offset_of(letter.origin)[1]) / size
    is_resized = abs(last.size - letter.size) > 0.08 * size
    if abs(last.angle - letter.angle) > 2 or rise > (_HIGHEST_SCRIPT if is_resized else _SCRIPT):
        return False
    if not -(0.7 if is_resized else 0.2) - last.advance / size / 2 < distance < _WIDEST_SPACE:
        return False
    if last.group != letter.group and last.group and letter.group:
        is_script = any(abs(each.size - size) > 0.08 * size for each in (last, letter))
        return is_script or (distance < _SPACE and not (last.text + letter.text).isalnum())
    # Crowded tick labels are as near as words, or overlap, but each has its own command.
    is_whole = len(line) > 1 and line[-2].order == last.order != letter.order
    if last.text.isdigit() and letter.text.isdigit() and not is_resized:
        return not is_whole and distance < _WIDEST_IN_A_NUMBER
    if _KERNING < distance < _SPACE or " " in (last.text, letter.text) or is_resized:
        return True
    is_unit = last.text.isdigit() and letter.text.isalpha()
    return is_unit or not (is_whole and last.font == letter.font)


def _gap(before: Letter, after: Letter) -> float:
    return before.offset_of(after.origin)[0] - before.advance


def _script(lead: Letter, letter: Letter) -> str:
    rise = lead.offset_of(letter.origin)[1] / lead.size
    if letter.size > 0.92 * lead.size or abs(rise) < _SCRIPT:
        return ""
    return "^" if rise > 0 else "_"
