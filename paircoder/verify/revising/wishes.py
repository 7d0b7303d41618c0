"""Reads a person's words for what they ask to have changed.

It goes by English keywords. Words that it cannot place may ask for anything, so a doubt never
makes a fault. The one exception is the data, which stays unless the words are about it.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from paircoder.figures.finding import Finding
from paircoder.verify.revising import topics as t
from paircoder.verify.revising.changes import Change
from toolchains.trace import Element


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{words})", re.IGNORECASE)


_SENTENCE_END = re.compile(r"[.!?;](?:\s+|$)|\n")
_CLAUSE_END = re.compile(r",\s| (?:and|but|then|while) | (?=without )", re.IGNORECASE)
_KEEPING = _any(
    r"(keep|leave|retain|preserve)(?! (only|just|out))|(nothing|anything|everything) else|thank"
    r"|(don.t|not|never|without) (chang|touch|alter|modif|mov)|unchanged|stays?\b|remain"
    r"|intact|untouched|no chang|same (data|values|numbers)|be the same$|as (it |they )?(is|are)\b"
)
_SWEEPING = _any(
    r"(re)?styl|theme|polish|publication|journal|professional|pretti|nicer|clean|tidy|modern"
    r"|improv|redesign|layout|highlight|emphasi|stand out|horizontal|vertical|poster|slide"
    r"|(bar|line|scatter|dot|area) (chart|plot|graph)"
)
_OTHER_CHART = _any(r"pie\b|histogram|box ?plot|violin|heat ?map")  # these plot other numbers
_ABOUT_DATA = _any(
    r"data(?! (label|ink|point))|values?\b(?! (label|on|above|at|next))|filter|only (show|plot)"
    r"|(keep|show|plot) (only|just)|exclud|omit|leave out|outlier|normali[sz]|percent|share\b"
    r"|cumulat|smooth|rolling|averag|mean\b|median|sum\b|total|aggregat|bins?\b|convert|divid"
    r"|multipl|subtract|rows?\b|in (thousands|millions|billions)|fit\b(?! (in|on))|regress|trend"
    r"|jitter|dodge|stack|error bars?|top \d|since \d"
    rf"|swap|per capita|\w+\.csv|{_OTHER_CHART.pattern}"
)
_SETS_A_NUMBER = _any(r"(should be|to) -?\d[\d.,]*$")
_RENAMING = _any(r"rename|relabel|call\b")
_ABOUT_TARGET = _any(
    r"target|reference|(like|as|in|to|from) the (original|picture|image)|match|wrong|fix|correct"
    r"|missing"
)
_UNLIKE = _any(r"unlike|differ|instead of|rather than|ignor|not (like|as|match)|forget")
_OWN_PALETTE = _any(
    r"(same|its|this|that|exact|original|target.s|reference.s|(match|keep|copy) the) (colou?r )?"
    r"(palette|scheme|map)|(palette|scheme|map) (of|from|as in|is wrong)"
)
_DEPARTS = _any(r"but\b|except|instead|rather than|without|remov|chang|replac|swap|drop|hide|omit")
_REMOVING = _any(r"remov|delet|drop|hide|without|rid of|(don.t|not) (show|plot)")
_QUOTATION = re.compile(r"""(?<!\w)('[^']*'|"[^"]*"|“[^”]*”)""")
_RESTYLING = _any(r"(re)?styl")
_OF_VALUES = ("value", "values", "course", "overrun")
_SHORTEST_WISH = 3  # words
_TOPICS_OF_KINDS: dict[str, set[t.Topic]] = {
    "colour": {"colour"},
    "text": {"text", "range"},
    "font": {"size"},
    "style": {"stroke", "size"},
    "marker": {"marker", "size"},
    "position": {"place", "range"},
    "layout": {"place", "size"},
    "extra": {"presence"},
    "missing": {"presence"},
    "shape": {"size"},
}


@dataclass(frozen=True)
class _Clause:
    words: str
    topics: frozenset[t.Topic]
    subjects: frozenset[t.Subject]
    series: frozenset[str]
    """The labels that it names."""

    @property
    def is_open(self) -> bool:
        is_placed = self.topics or self.subjects or self.series
        is_wordy = len(self.words.split()) >= _SHORTEST_WISH or not self.words.isascii()
        return bool(_SWEEPING.search(self.words)) or (is_wordy and not is_placed)

    @property
    def is_about_data(self) -> bool:
        """Not "colour the mean line red", nor "call the y axis Total"."""
        if self.topics & {"colour", "size", "stroke"} or self.subjects - {"marks"}:
            return False
        if _SWEEPING.search(self.words) or _RENAMING.search(self.words):
            return bool(_OTHER_CHART.search(self.words))
        takes_away = _REMOVING.search(self.words) and "marker" not in self.topics
        sets_a_value = _SETS_A_NUMBER.search(self.words) and not self.topics
        return bool(
            takes_away or sets_a_value or _ABOUT_DATA.search(_QUOTATION.sub("", self.words))
        )

    def covers(self, topics: Collection[t.Topic], subject: t.Subject | None, label: str) -> bool:
        if not (self.topics or self.subjects or self.series):
            return False
        if self.topics and self.topics.isdisjoint(topics):
            return False
        if self.series and subject == "marks" and label:
            return label in self.series
        return subject is None or not self.subjects or subject in self.subjects


@dataclass(frozen=True)
class Wishes:
    words: str
    clauses: tuple[_Clause, ...]

    @classmethod
    def of(cls, texts: Iterable[str], elements: Iterable[Element], is_task: bool = False) -> Self:
        """A task mostly describes its target, so only its sentences that depart from it count."""
        words = "\n".join(texts)
        labels = {each.label for each in elements if t.subject_of(each) == "marks"}
        clauses = (
            _Clause(
                each,
                t.topics_in(each),
                t.subjects_in(each),
                frozenset(label for label in labels if t.quotes(each, label)),
            )
            for each in _clauses(words, is_task)
        )
        return cls(words, tuple(clauses))

    @property
    def about_data(self) -> bool:
        return any(each.is_about_data for each in self.clauses)

    @property
    def about_target(self) -> bool:
        return any(map(_is_about_target, self.clauses))

    @property
    def about_style(self) -> bool:
        return bool(_RESTYLING.search(self.words))

    def allow(self, change: Change) -> bool:
        is_placed = any(each.topics or each.subjects or each.series for each in self.clauses)
        if not is_placed or self.about_data or any(each.is_open for each in self.clauses):
            return True
        if "text" in change.topics and t.quotes(self.words, change.element.text):
            return True
        subject, label = change.subject, change.element.label
        return any(each.covers(change.topics, subject, label) for each in self.clauses)

    def explain(self, finding: Finding, element: Element | None) -> bool:
        """Whether this difference from the target was asked for. Here a doubt leaves it a fault."""
        present, wanted = finding.present or "", finding.wanted or ""
        named = t.subjects_in((finding.issue or "").replace("_", " "))
        subject = t.subject_of(element) if element else min(named, default=None)
        if finding.kind == "colour":
            if t.colour_names(self.words, present) - t.colour_names(self.words, wanted):
                return True
            if subject in (None, "marks", "legend") and self._names_palette:
                return True
        elif shown := present or (element.text if element and finding.kind == "extra" else ""):
            is_cut_short = shown in wanted and t.quotes(self.words, wanted)
            if finding.kind in ("text", "extra") and t.quotes(self.words, shown):
                return not is_cut_short
        is_of_values = finding.issue in _OF_VALUES
        topics = set() if is_of_values else _TOPICS_OF_KINDS.get(finding.kind, set())
        departures = (each for each in self.clauses if not _is_about_target(each))
        label = element.label if element else ""
        return any(
            each.is_about_data
            if is_of_values
            else each.topics and each.covers(topics, subject, label)
            for each in departures
        )

    @property
    def _names_palette(self) -> bool:
        return bool(t.PALETTE.search(self.words)) and not _OWN_PALETTE.search(self.words)


def _clauses(words: str, is_task: bool) -> Iterator[str]:
    for sentence in _SENTENCE_END.split(words):
        if is_task:
            departure = _DEPARTS.search(sentence)
            if not departure:
                continue
            # "A log axis instead" has its wish before the word, and "but a log axis" after it.
            sentence = sentence[departure.start() :] if departure[0].lower() == "but" else sentence
        for clause in _CLAUSE_END.split(sentence):
            if clause.strip() and not _KEEPING.search(clause):
                yield clause.strip()


def _is_about_target(clause: _Clause) -> bool:
    return bool(_ABOUT_TARGET.search(clause.words)) and not _UNLIKE.search(clause.words)
