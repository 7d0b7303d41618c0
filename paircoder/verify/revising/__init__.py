"""Judges a round as a revision: by what a person wanted, and against what they last approved.

What they asked for or did by hand is no fault, even where the target has it otherwise.
"""

import logging

from paircoder.log.state import Round, State
from paircoder.records.evidence import Evidence
from paircoder.verify.verifier import Verifier
from toolchains import PairCoderError

_log = logging.getLogger(__name__)


def as_revision(evidence: Evidence, state: State, verifier: Verifier) -> Evidence:
    """The evidence of the latest round."""
    latest = state.rounds[-1]
    is_exercise = state.planted or state.settings.coach or _is_a_students(latest, state)
    has_words = state.brief.prompt or state.requests
    if is_exercise or not (evidence.ok and evidence.render) or evidence.mesh or evidence.unchecked:
        return evidence
    if not (state.baseline or latest.is_a_persons or (has_words and evidence.findings)):
        return evidence
    from paircoder.verify.revising.judging import judged  # loads numpy

    try:
        return judged(evidence, state, verifier)
    except PairCoderError:
        raise
    except Exception:
        _log.exception("Comparing two rounds failed")
        return evidence.model_copy(update={"unchecked": True})


def _is_a_students(latest: Round, state: State) -> bool:
    """A person who holds the Driver's seat wants to hear how their program differs."""
    return latest.by_hand and not latest.approved
