"""How a discovery ends, and how far its result can be trusted."""

from paircoder.discovery.filling import corrections
from paircoder.events import Ended
from paircoder.log.discovery_state import Candidate, Discovery
from paircoder.synthesis.examples import key_of
from paircoder.synthesis.spelling import cell_of
from paircoder.tables.grid import listed, quote
from toolchains.text import counted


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
        reason = f"Candidate {leader.number} fits {fits}{_doubts(now)}. {trust(now, leader)}"
        return Ended(status="solved", reason=reason)
    if leader and now.slips:
        return _exhausted(_slips(now, leader))
    for number, reason in now.memorisers.items():
        return _exhausted(f"Candidate {number} passes only by memorising the examples. {reason}")
    if not now.by_model:
        spent = f" in its {now.approach.search_seconds:g} s, and ran out of time" * now.out_of_time
        return _exhausted(
            f"The built-in search, which is not a model, found nothing that fits{spent}. "
            f"{'Give it more time, or try' if spent else 'Try'} more examples, or a model."
        )
    best = (
        f" The best, candidate {leader.number}, gets {len(leader.passed)} of {total} right."
        if leader
        else ""
    )
    return _exhausted(f"No candidate fits every example.{best}")


def _doubts(now: Discovery) -> str:
    if not (now.filling and now.filling.count):
        asked = (f"f({key_of(each.args)[:80]})" for each in now.questions if each.answers)
        return next((f", but so does another, and they differ on {each}" for each in asked), "")
    rows = counted(now.filling.count, "other row")
    if not now.filling.doubtful:
        return f", and nothing in your {rows} is in doubt"
    return f", but {now.filling.doubtful:,} of your {rows} could go either way"


def _slips(now: Discovery, leader: Candidate) -> str:
    total, instead = len(now.training), corrections(now)
    lines = {key: n for n, key in enumerate(now.order, 1)} | (
        now.filling.lines if now.filling else {}
    )
    slips = sorted((each for each in now.slips if each.key in instead), key=lambda e: lines[e.key])
    check = f": check {listed('row', [lines[each.key] for each in slips])}" * bool(slips)
    sentences = [f"Fits {total - len(now.slips)} of {total}{check}."]
    for each in slips:
        result = f"gives {quote(instead[each.key])}" if instead[each.key] else "gives nothing"
        sentences.append(
            f"Row {lines[each.key]} has {quote(cell_of(each))}, "
            f"where candidate {leader.number} {result}."
        )
    if now.filling and now.filling.count:
        sentences.append(f"It fills the rest{_doubts(now)}.")
    return " ".join(sentences)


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
