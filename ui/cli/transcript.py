"""A session's events as lines of text."""

from collections.abc import Iterable, Iterator

from paircoder import events as e
from paircoder.discovery import events as d
from paircoder.discovery.examples import key_of


def transcript(events: Iterable[e.Event], endings: bool = True) -> Iterator[str]:
    for event in events:
        if endings or not isinstance(event, e.Ended):
            yield from _lines(event)


def _lines(event: e.Event) -> list[str]:  # noqa: C901
    match event:
        case e.Started(brief=brief):
            seats = [f"Seat {name}: {seat.label}" for name, seat in event.seats.items()]
            return [f"{brief.title} ({brief.toolchain})", *seats, *brief.notes]
        case e.Asked():
            doing = {"write": "writing", "review": "reviewing", "test": "writing tests"}
            doing |= {"mutate": "writing a candidate", "query": "choosing inputs"}
            return [f"{event.seat} is {doing[event.duty]}…"]
        case e.Delayed():
            return [f"{event.reason} Trying again in {event.seconds:.0f} s."]
        case e.Blinded():
            return [f"{event.reason} {event.seat} gets the evidence as text."]
        case e.Rejected():
            return [f"{event.seat}'s reply was not used. {event.reason}"]
        case e.Wrote():
            return [f"{_who(event)} wrote a program. {event.remark}".strip()]
        case e.Verified(evidence=evidence):
            return [f"It {evidence.summary}.", *(f"  {each}" for each in evidence.diagnostics)]
        case e.Reviewed(review=review):
            verdict = "accepts" if review.verdict == "accept" else "asks for changes"
            verdict = "cannot accept a program that failed" if review.overruled else verdict
            points = [f"  {number}. {point}" for number, point in enumerate(review.points, 1)]
            return [f"{_who(event)} {verdict}. {review.remark}".strip(), *points]
        case e.Switched():
            return [f"{event.driver} takes the keyboard."]
        case e.Ended():
            return [f"{event.status.capitalize()}. {event.reason}"]
        case e.Said():
            return [f"A person says: {event.text}"]
        case e.Withdrew():
            return [f"A person takes back: {event.text}"]
        case e.Reseated():
            return [f"Seat {name} is now {seat.label}." for name, seat in event.seats.items()]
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
        case d.ExamplesChanged():
            return [f"From the {event.by}: {each.spelled()[:200]}" for each in event.added]
        case d.Proposed():
            return [f"A candidate from the {event.origin}. {event.remark}".strip()]
        case d.Advanced():
            return [f"Stage {event.stage + 1}."]
        case d.Questioned(about="rivals"):
            return [
                f"Programs that fit disagree on f({key_of(each.args)}): "
                + " or ".join(each.answers.values())
                for each in event.questions
            ]
        case _:
            return []


def _who(event: e.Wrote | e.Reviewed) -> str:
    return f"A person in seat {event.seat}" if event.by_hand else event.seat
