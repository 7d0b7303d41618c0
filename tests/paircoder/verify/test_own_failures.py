"""A failure of PairCoder's own is one message. The step is tried again only when a person asks."""

from unittest import mock

from paircoder import acts, events
from tests.endpoint import ACCEPT, program
from tests.paircoder.samples import DRAW, FLAG, events_of, run_at


def test_an_adjustment_that_cannot_be_checked_fails_once(endpoint):
    endpoint.script(program(FLAG, "svg"), ACCEPT, ACCEPT)
    run = run_at(endpoint, DRAW)
    run.finish()
    with mock.patch("paircoder.verify.verifier.Verifier.verify", side_effect=IndexError) as verify:
        for count, colour in enumerate(["#20a0c8", "#20c0c8"], 1):
            acts.adjust(run.session, FLAG.replace("#2040c8", colour), "Lighter")
            assert run.finish().ending.fault == "internal"
            assert verify.call_count == count
    assert [each.status for each in events_of(run, events.Ended)] == ["accepted", *["failed"] * 2]
    assert run.resume().finish().latest.evidence.ok
