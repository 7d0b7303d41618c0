import csv
import io

import pytest

from paircoder import Evidence, acts
from paircoder import events as e
from paircoder.log.store import Entry
from paircoder.records.seats import SeatSpec
from paircoder.teaching.debrief import SeatRow, as_csv, debrief
from tests.paircoder.pairing.logs import SEATS
from tests.paircoder.paper import ADA, PEOPLE, opened, settle, take


def test_time_in_each_seat_and_faults_caught_and_missed():
    fails = e.Verified(evidence=Evidence(ok=False))
    objection = e.Review(verdict="revise", points=("No.",))
    log = [
        (0, opened(seats=PEOPLE).log[0].event),
        (40, e.Wrote(seat="A", program="a", by_hand=True)),
        (40, fails),
        (50, e.Reviewed(seat="B", review=objection, by_hand=True)),
        (50, e.Switched(driver="B")),
        (60, e.Paused()),
        (900, e.Resumed()),
        (910, e.Wrote(seat="B", program="b", by_hand=True)),
        (910, fails),
        (915, e.Reviewed(seat="A", review=e.Review(verdict="accept"), by_hand=True)),
        (915, e.Ended(status="accepted", reason="")),
        (5000, e.Noted(position=1, text="Later.")),
    ]
    assert debrief([Entry(*each) for each in log]) == [
        SeatRow("A", "Ada", 50, 25, programs=1, reviews=1, faults_missed=1),
        SeatRow("B", "Ben", 25, 50, programs=1, reviews=1, faults_caught=1),
    ]


def test_overruling_an_acceptance_is_a_fault_caught_and_one_missed():
    session = opened()
    settle(session, accept=True)
    acts.review(session, "revise", ["The title is wrong."])
    faults = {each.who: (each.faults_caught, each.faults_missed) for each in debrief(session.log)}
    assert faults == {"one": (0, 0), "two": (0, 1), "a person, overriding": (1, 0)}


def hinted_twice():
    session = opened(seats=SEATS | {"A": ADA}, coach=True, switch="none")
    acts.drive(session, "a()")
    take(session, ok=False)
    take(session)
    acts.ask_for_hint(session)
    take(session)
    return session


def test_more_hints_on_one_program_are_not_more_faults():
    session = hinted_twice()
    student, coach = debrief(session.log)
    assert (student.hints_used, coach.faults_caught) == (2, 1)


@pytest.mark.parametrize("name", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", " =1"])
def test_no_cell_is_a_formula(name):
    session = opened(seats=PEOPLE | {"A": SeatSpec(model="human", name=name)})
    acts.label(session, '=Zoë, "one"')
    first, second = csv.DictReader(io.StringIO(as_csv([session]).decode("utf-8-sig")))
    assert (first["who"], second["who"], first["title"]) == (f"'{name}", "Ben", '\'=Zoë, "one"')
    assert (first["outcome"], first["seconds_driving"].isdigit()) == ("open", True)


def test_an_open_session_counts_until_now_unless_its_people_have_left():
    log = [Entry(100, opened(seats=PEOPLE).log[0].event)]
    driving = [debrief(log, until)[0].seconds_driving for until in (None, 160, 1e6)]
    assert driving == [0, 60, 30 * 60]
    assert debrief([*log, Entry(110, e.Paused())], 160)[0].seconds_driving == 10


def test_the_csv_has_the_result_and_the_hints_that_were_asked_for():
    session = hinted_twice()
    student, coach = csv.DictReader(io.StringIO(as_csv([session]).decode("utf-8-sig")))
    assert (student["hints_used"], student["hints_asked_for"]) == ("2", "1")
    assert (coach["hints_asked_for"], coach["result"]) == ("0", Evidence(ok=False).summary)


def test_what_a_fork_inherited_is_counted_once():
    def programs(*sessions):
        rows = csv.DictReader(io.StringIO(as_csv(sessions).decode("utf-8-sig")))
        return [(each["session"], each["programs"]) for each in rows if each["who"] == "Ada"]

    original, stranger = hinted_twice(), hinted_twice()
    fork = acts.fork(original)
    for text in ("b()", "c()"):
        acts.drive(fork, text)
    assert programs(fork) == [(fork.id, "3")]
    assert programs(fork, original, stranger) == [
        (original.id, "1"),
        (stranger.id, "1"),
        (fork.id, "2"),
    ]
