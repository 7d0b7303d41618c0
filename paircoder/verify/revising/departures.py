"""Which differences from the target a person wanted."""

from collections.abc import Iterator, Sequence

from paircoder.figures.finding import Finding, score_of
from paircoder.log.adjustment_fold import same_fault
from paircoder.log.state import Round, State
from paircoder.records.evidence import Evidence
from paircoder.verify.revising.wishes import Wishes
from toolchains.trace import Element


def made_by_hand(evidence: Evidence, before: Evidence) -> Iterator[Finding]:
    """An edit that comes closer to the target departs from it only in a value that it has set."""
    is_closer = _plain_score(evidence) > _plain_score(before)
    for finding in evidence.findings:
        earlier = [each for each in before.findings if same_fault(each, finding)]
        if _is_among(finding, before.intended):
            yield finding
        elif earlier:
            is_set = finding.kind in ("colour", "text") and not _is_among(finding, earlier)
            yield from [finding] * is_set
        elif not is_closer:
            yield finding


def asked_for(evidence: Evidence, state: State, elements: Sequence[Element]) -> Iterator[Finding]:
    """A request cannot have asked for what was there already when it was made."""
    by_name = {each.name: each for each in elements}
    task = Wishes.of([state.brief.prompt], elements, is_task=True)
    requests = [
        (Wishes.of([each.question, each.text], elements), _findings_before(each.answered_in, state))
        for each in state.requests
        if each.answered_in
    ]
    for finding in evidence.findings:
        element = by_name.get(finding.element or "")
        wishes = (each for each, known in requests if not _is_among(finding, known))
        if any(each.explain(finding, element) for each in (task, *wishes)):
            yield finding


def still_intended(evidence: Evidence, baseline: Round | None) -> Iterator[Finding]:
    intended = baseline.evidence.intended if baseline and baseline.evidence else ()
    return (each for each in evidence.findings if _is_among(each, intended))


def _findings_before(number: int, state: State) -> tuple[Finding, ...]:
    earlier = (each.evidence for each in reversed(state.rounds[: number - 1]))
    return next((each.findings for each in earlier if each and each.ok), ())


def _is_among(finding: Finding, others: Sequence[Finding]) -> bool:
    return any(same_fault(each, finding) and each.present == finding.present for each in others)


def _plain_score(evidence: Evidence) -> float:
    """As if nothing had been excused."""
    findings = (*evidence.findings, *evidence.intended)
    counted = (each.model_copy(update={"dismissed": False}) for each in findings)
    return score_of(evidence.likeness or 0, counted)
