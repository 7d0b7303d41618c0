"""Puts a round's evidence together again, once it is known what was wanted and what has changed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from paircoder.figures.box import Box
from paircoder.figures.finding import Finding, score_of
from paircoder.log.adjustment_fold import same_fault
from paircoder.log.state import Round, State
from paircoder.records.evidence import Evidence
from paircoder.records.revision import SIDE_EFFECT, DataVerdict, Revision
from paircoder.verify.revising import departures
from paircoder.verify.revising.changes import Change, changes_between, families, sentence
from paircoder.verify.revising.drawn import Drawn
from paircoder.verify.revising.plotted import DataChange, data_changes, is_all_read
from paircoder.verify.revising.topics import quotes
from paircoder.verify.revising.wishes import Wishes
from paircoder.verify.verifier import Verifier
from toolchains import Diagnostic
from toolchains.boxes import union

_WEIGHT, _ALL_BUT_ALIKE = 0.05, 0.99
_MOST_LISTED, _MOST_DATA_CHANGES = 12, 4


def judged(evidence: Evidence, state: State, verifier: Verifier) -> Evidence:
    latest, new = state.rounds[-1], Drawn.of(evidence, verifier.blobs)
    baseline = _edited(state) if latest.is_a_persons else state.baseline
    before = baseline.evidence if baseline else None
    intended = {*departures.asked_for(evidence, state, new.trace.elements if new else ())}
    intended |= {*departures.still_intended(evidence, baseline)}
    if before and latest.is_a_persons:
        intended |= {*departures.made_by_hand(evidence, before)}
    evidence = _excusing(evidence, intended, before if latest.is_a_persons else None)
    old = Drawn.of(before, verifier.blobs) if before else None
    if not (baseline and old and new):
        return evidence
    if latest.is_a_persons:
        revision = _revision(baseline, old, new, data_changes(old, new))
        return evidence.model_copy(update={"revision": revision})
    return _of_a_model(evidence, baseline, old, new, state, verifier)


def _of_a_model(
    evidence: Evidence, baseline: Round, old: Drawn, new: Drawn, state: State, verifier: Verifier
) -> Evidence:
    wishes = Wishes.of(_words_since(baseline, state), (*old.trace.elements, *new.trace.elements))
    is_revising = not state.brief.target or _has_left_the_target(baseline, wishes, state)
    data, is_steady = _data_changes(baseline, old, new, verifier)
    revision = _revision(baseline, old, new, data)
    if not (data or is_steady):
        revision = revision.model_copy(update={"data": "partly"})
    evidence = evidence.model_copy(update={"revision": revision})
    if state.take:  # it is meant to differ, and the person sees what became of the data
        return evidence
    may_change_data = wishes.about_data or quotes(wishes.words, state.rounds[-1].data_asked)
    keeps_data = is_revising or state.brief.borrows_look or wishes.about_style
    if revision.data == "changed" and keeps_data and not may_change_data:
        return _failed(evidence, tuple(_errors(data, baseline)))
    if not is_revising:
        return evidence
    changes = changes_between(old, new)
    # Other data moves everything.
    unasked = [e for e in changes if not (revision.data == "changed" or wishes.allow(e))]
    effects = [_side_effect(each, new, state) for each in families(unasked)[:_MOST_LISTED]]
    findings = (*effects, *(each for each in evidence.findings if _was_there(each, baseline)))
    # With no request, what the checks find in a person's script is the pair's work.
    remarks = list(enumerate((*findings, *evidence.checks), 1))[len(effects) :]
    inherited = [number for number, each in remarks if wishes.words and _was_there(each, baseline)]
    allowed = _sentences([each for each in changes if each not in unasked])
    revision = revision.model_copy(update={"changes": allowed, "inherited": tuple(inherited)})
    update = {"findings": findings, "revision": revision, "closeups": None}
    return _scored(
        evidence.model_copy(update=update),
        baseline.evidence.likeness if baseline.evidence else None,
    )


def _revision(baseline: Round, old: Drawn, new: Drawn, data: Sequence[DataChange]) -> Revision:
    return Revision(
        against=baseline.number,
        data=_verdict(data, old, new) if old.is_chart else None,
        data_changes=tuple(each.sentence for each in data[:_MOST_DATA_CHANGES]),
    )


def _failed(evidence: Evidence, errors: tuple[Diagnostic, ...]) -> Evidence:
    score = None if evidence.score is None else 0.0
    update = {"ok": False, "diagnostics": errors + evidence.diagnostics, "score": score}
    return evidence.model_copy(update=update | {"findings": (), "checks": (), "closeups": None})


def _edited(state: State) -> Round | None:
    """The round that a person's own began from."""
    earlier = state.rounds[:-1]
    bases = [each.change.round for each in state.undo if each.change.round <= len(earlier)]
    bases += filter(None, [state.rounds[-1].follows])
    begun = earlier[: bases[-1]] if bases else earlier[max(0, state.inputs_since - 1) :]
    return next((each for each in reversed(begun) if each.evidence and each.evidence.ok), None)


def _words_since(baseline: Round, state: State) -> Iterator[str]:
    """All that a person has asked for, and that round had not yet answered."""
    is_untouched = all(each.is_a_persons for each in state.rounds[: baseline.number])
    if state.brief.prompt and (is_untouched or state.task_since > baseline.number):
        yield state.brief.prompt
    for request in state.requests:
        if request.answered_in is None or request.answered_in > baseline.number:
            yield from filter(None, (request.question, request.text))
    for each in state.rounds[baseline.number - 1 :]:
        if each.review and each.reviewed_by_hand:
            yield from each.review.points


def _has_left_the_target(baseline: Round, wishes: Wishes, state: State) -> bool:
    """Until a round has matched or been accepted, changes are the work of matching."""
    assert baseline.evidence
    is_accepted = any(each.accepted for each in state.rounds[: baseline.number])
    is_settled = is_accepted or all(each.dismissed for each in baseline.evidence.findings)
    return is_settled and bool(wishes.words) and not wishes.about_target


def _excusing(evidence: Evidence, intended: set[Finding], edited: Evidence | None) -> Evidence:
    """They cost no likeness either: none since what was `edited`, or else not their share."""
    if not intended:
        return evidence
    update = {
        "findings": tuple(each for each in evidence.findings if each not in intended),
        "intended": tuple(each for each in evidence.findings if each in intended),
        "closeups": None,  # they show what was excused, and under other numbers
    }
    likeness = evidence.likeness or 0
    if edited:
        likeness = max(likeness, edited.likeness or 0)
    elif total := sum(each.weight for each in evidence.findings):
        share = sum(each.weight for each in intended) / total
        likeness += max(0, _ALL_BUT_ALIKE - likeness) * share
    return _scored(evidence.model_copy(update=update), likeness)


def _scored(evidence: Evidence, likeness: float | None) -> Evidence:
    if evidence.likeness is None or likeness is None:
        return evidence
    score = score_of(likeness, evidence.findings)
    return evidence.model_copy(update={"likeness": round(likeness, 4), "score": score})


def _data_changes(
    baseline: Round, old: Drawn, new: Drawn, verifier: Verifier
) -> tuple[list[DataChange], bool]:
    """Before a model is blamed, the approved program is run again: it may read the clock.

    Also says whether it plotted the same both times.
    """
    changes = data_changes(old, new)
    if all(each.how == "added" for each in changes):
        return changes, True
    if not (trace := verifier.run(baseline.program, trace=True).trace):
        return changes, True
    again = replace(old, trace=trace)
    is_comparable = all(each.digest for each in old.trace.series)  # not in an old session
    unsteady = {each.name for each in data_changes(old, again)} if is_comparable else set()
    return data_changes(again, new, unsteady), not unsteady


def _verdict(data: Sequence[DataChange], old: Drawn, new: Drawn) -> DataVerdict:
    if data:
        return "added" if all(each.how == "added" for each in data) else "changed"
    if is_all_read(old) and is_all_read(new) and old.trace.series:
        return "unchanged"
    return "partly" if old.trace.series else "unread"


def _errors(data: Sequence[DataChange], baseline: Round) -> Iterator[Diagnostic]:
    for each in [each for each in data if each.how != "added"][:_MOST_DATA_CHANGES]:
        message = (
            f"{each.sentence} Nobody asked for other data: plot what round {baseline.number} did."
        )
        yield Diagnostic(message=message, line=each.element.line if each.how == "changed" else None)


def _was_there(finding: Finding, baseline: Round) -> bool:
    known = baseline.evidence.remarks if baseline.evidence else ()
    return any(same_fault(finding, each) for each in known)


def _sentences(changes: Sequence[Change]) -> tuple[str, ...]:
    found = list(dict.fromkeys(map(sentence, families(changes))))
    more = len(found) - _MOST_LISTED
    return (*found[:_MOST_LISTED], *[f"And {more:,} more"] * (more > 0))


def _side_effect(alike: Sequence[Change], new: Drawn, state: State) -> Finding:
    first, target = alike[0], state.brief.target
    box = Box(*union(each.element.box for each in alike))
    place = box.pixels((new.render.width, new.render.height))
    return Finding(
        kind=SIDE_EFFECT,
        issue=first.aspect,
        text=f"{sentence(alike)}, which was not asked for",
        box=Box(*place).moved(target.shrunk_by).rounded() if target else place,
        render_box=place,
        line=None if first.aspect == "gone" else first.element.line,
        element=first.element.name,
        present=first.after or None,
        weight=_WEIGHT,
    )
