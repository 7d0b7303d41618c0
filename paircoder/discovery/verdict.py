"""How a discovery ends, and how far its result can be trusted."""

from paircoder.events import Ended
from paircoder.log.discovery_state import Candidate, Discovery


def verdict(now: Discovery) -> Ended:
    """Solved only if every given example passes, held-out ones too, and none is memorised."""
    leader, total = now.leader, len(now.examples)
    if not now.training:
        why = f" The black box's last error: {now.refusal}" if now.refusal else ""
        return _exhausted(f"No input got an answer. Give one example, to show what it takes.{why}")
    if leader and now.explains(leader):
        held_out = [each for each in now.examples if each.held_out]
        if missed := sum(each.key not in leader.passed for each in held_out):
            return _exhausted(
                f"Candidate {leader.number} fits the {len(now.training)} examples that were used, "
                f"but misses {missed} of the {len(held_out)} held out."
            )
        fits = f"all {total} of your examples" if total > 1 else "your one example"
        return Ended(
            status="solved", reason=f"Candidate {leader.number} fits {fits}. {trust(now, leader)}"
        )
    for number, reason in now.memorisers.items():
        return _exhausted(f"Candidate {number} passes only by memorising the examples. {reason}")
    if not now.by_model:
        return _exhausted(
            "The built-in search, which is not a model, found nothing that fits. Look for a slip "
            "in the examples, since one wrong output hides the rule, and check which column is the "
            "output. A longer rule needs more examples, or a model."
        )
    best = (
        f" The best, candidate {leader.number}, gets {len(leader.passed)} of {total} right."
        if leader
        else ""
    )
    return _exhausted(f"No candidate fits every example.{best}")


def trust(now: Discovery, candidate: Candidate) -> str:
    failed = candidate.outcomes.keys() - candidate.passed
    if wrong := sum(each.key in failed for each in now.examples):
        return f"It gets {wrong} of {len(now.examples)} wrong."
    right, unseen = now.foresight(candidate)
    author = "its author" if candidate.origin == "person" else f"the {candidate.origin}"
    if not unseen:
        return "It was made with every example in view, so nothing has tested it yet."
    return f"It got {right} of {unseen} right before {author} saw them."


def _exhausted(reason: str) -> Ended:
    return Ended(status="exhausted", reason=reason)
