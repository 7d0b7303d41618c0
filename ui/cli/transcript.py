"""A session's events as lines of text."""

from collections.abc import Iterable, Iterator

from paircoder import events as e
from paircoder.events import discovery as d
from paircoder.events import takes as t
from paircoder.inputs.task import Brief
from paircoder.log.discovery_state import Discovery
from paircoder.log.fold import apply, fold
from paircoder.records.evidence import Evidence
from paircoder.synthesis.examples import key_of


def transcript(events: Iterable[e.Event], endings: bool = True) -> Iterator[str]:
    state, opening = None, list[str]()
    for event in events:
        state = apply(state, event) if state else fold([event])
        if isinstance(event, e.Started):  # only the next event says whether it is a discovery
            opening = _lines(event)
            continue
        yield from [f"Seat: {state.seats['A'].label}"] if isinstance(event, d.Began) else opening
        opening = []
        if state.discovery and isinstance(event, d.DiscoveryEvent):
            yield from _discovery_lines(event, state.discovery)
        elif isinstance(event, t.TakeEvent):
            yield from _take_lines(event)
        elif endings or not isinstance(event, e.Ended):
            yield from _lines(event)
        if isinstance(event, e.Verified) and len(state.rounds) == 1 and not state.brief.figure:
            yield from other_figures(event.evidence)
    yield from opening


def _discovery_lines(event: d.DiscoveryEvent, now: Discovery) -> list[str]:
    match event:
        case d.Proposed():
            author = "a person" if event.origin == "person" else f"the {event.origin}"
            return [f"Candidate {len(now.candidates)} is from {author}. {event.remark}".strip()]
        case d.Evaluated(candidate=number):
            right = len(now.candidate(number).passed)
            return [f"Candidate {number} gets {right} of {len(now.examples)} right."]
        case d.Advanced() if now.staged:
            return [f"Stage {event.stage + 1} shows {len(now.in_stage)} of the examples."]
        case d.Questioned(about="rivals"):
            return [
                f"Programs that fit the examples disagree on f({key_of(each.args)[:200]}): "
                + " or ".join(answer[:200] for answer in each.answers.values())
                for each in event.questions
            ]
        case d.SheetLoaded(sheet=sheet) if sheet.blanks:
            return [f'Rows to fill: {sheet.blanks:,}, in "{sheet.output}" of {sheet.name}']
        case d.Dismissed():
            return [f"No answer for f({key[:200]})." for key in event.keys]
        case _:
            return []


def _take_lines(event: t.TakeEvent) -> list[str]:
    match event:
        case t.Offered():
            return [f"{event.seat} offers takes to pick from.", *_numbered(event.directions)]
        case t.WroteTake():
            return [f"{event.seat} wrote take {event.take}. {event.remark}".strip()]
        case t.VerifiedTake():
            return [f"Take {event.take} {event.evidence.summary}."]
        case t.Unpicked():
            return ["A person undoes their pick."]
        case t.Critiqued():
            return [f"{event.seat}'s critique: {event.remark}", *_numbered(event.points)]
        case _:
            return []


def _numbered(points: Iterable[object]) -> list[str]:
    return [f"  {number}. {point}" for number, point in enumerate(points, 1)]


def _lines(event: e.Event) -> list[str]:  # noqa: C901
    match event:
        case e.Started(brief=brief):
            seats = [f"Seat {name}: {seat.label}" for name, seat in event.seats.items()]
            return [f"{brief.title} ({brief.toolchain})", *seats, *notes_on(brief)]
        case e.Asked():
            doing = {"write": "writing", "review": "reviewing", "test": "writing tests"}
            doing |= {"mutate": "writing a candidate", "query": "choosing inputs"}
            doing |= {"critique": "writing a critique"}
            return [f"{event.seat} is {doing[event.duty]}…"]
        case e.Delayed():
            return [f"{event.reason} Trying again in {event.seconds:.0f} s."]
        case e.Blinded():
            return [f"{event.reason} {event.seat} gets the evidence as text."]
        case e.Rejected():
            return [f"{event.seat}'s reply was not used. {event.reason}"]
        case e.Inquired():
            return [f"{event.seat} asks: {event.text}"]
        case e.WentOn():
            why = "A person gives no answer" if event.by_hand else "Nobody is there to answer"
            return [f"{why}, so the pair goes on."]
        case e.Unfolded():
            return [f"{event.seat} asks to see folded data."]
        case e.Wrote():
            return [f"{_who(event)} wrote a program. {event.remark}".strip()]
        case e.Fitted():
            return [event.summary]
        case e.Adjusted():
            return [f"A person adjusts round {event.round}: {event.what}"]
        case e.FilesChanged():
            return [*map(str, event.changes)]
        case e.RunChanged():
            return [event.note or f"A person picks figure {event.figure}."]
        case e.WroteBack(round=number):
            return [f"Round {number} is written back." if number else "The write is undone."]
        case e.Undid():
            return ["A person undoes the last adjustment."]
        case e.Waived(finding=finding):
            return [f"A person {'brings back' if event.back else 'dismisses'}: {finding.text}"]
        case e.Verified(evidence=evidence):
            notes = (*evidence.diagnostics, *_revised(evidence))
            return [f"It {evidence.summary}.", *(f"  {each}" for each in notes)]
        case e.Measured():
            return [f"Round {event.round}: {each}" for each in event.similarities]
        case e.Reviewed(review=review):
            verdict = "accepts" if review.verdict == "accept" else "asks for changes"
            verdict = "cannot accept a program that failed" if review.overruled else verdict
            return [f"{_who(event)} {verdict}. {review.remark}".strip(), *_numbered(review.points)]
        case e.Switched():
            return [f"{event.driver} takes the keyboard."]
        case e.Ended():
            return [f"{event.status.capitalize()}. {event.reason}"]
        case e.Said():
            return [f"A person says: {event.text}"]
        case e.Withdrew():
            return [f"A person withdraws the request: {event.text}"]
        case e.Reseated():
            return [f"Seat {name} is now {seat.label}." for name, seat in event.seats.items()]
        case e.Reopened():
            return [f"Seat {event.seat} repeats the last turn."]
        case e.Rebriefed():
            return [f"The task is now: {event.prompt}"]
        case e.TimeUp():
            return ["Time is up. The roles switch after the next review."]
        case e.Restored():
            return [f"A person goes back to round {event.round}."]
        case e.Hinted():
            return [f"A hint: {event.text}"]
        case e.Forked():
            return [f"Forked from session {event.parent}."]
        case d.ExamplesChanged(by="task"):
            return [f"Examples: {len(event.added)}"]
        case d.ExamplesChanged(added=()):
            return [f"The example of {key[:200]} is removed." for key in event.removed]
        case d.ExamplesChanged():
            return [
                f"From the {event.by}: {each.spelled()[:200]}{', held out' * each.held_out}"
                for each in event.added
            ]
        case _:
            return []


def notes_on(brief: Brief) -> list[str]:
    python = brief.own_python
    offer = [f"The project has an environment of its own. To run in it, add --python {python}"]
    return [*brief.notes, *(offer if python else ())]


def other_figures(evidence: Evidence) -> list[str]:
    listed = [
        f"  {number}  {each.name}{f' (line {each.line})' * bool(each.line)}"
        for number, each in enumerate(evidence.figures, 1)
    ]
    return ["--figure N picks one:", *listed] if listed else []


def _revised(evidence: Evidence) -> list[str]:
    if not (evidence.ok and (revision := evidence.revision)):
        return []
    effects = (f"{each.text}." for each in evidence.side_effects)
    return [*filter(None, [revision.data_verdict]), *revision.data_changes, *effects]


def _who(event: e.Wrote | e.Reviewed) -> str:
    return f"A person in seat {event.seat}" if event.by_hand else event.seat
