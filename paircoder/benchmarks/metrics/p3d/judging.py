"""Asks a judge about a model: the case's questions, or three ratings beside the target."""

import re
from collections.abc import Sequence
from statistics import fmean
from string import ascii_uppercase

from paircoder.benchmarks.grades import Grading, Judge
from paircoder.benchmarks.metrics.models import Values
from paircoder.benchmarks.metrics.p3d.key import P3dKey, QaItem
from paircoder.prompting import templates_in
from toolchains.mesh import renderer

_RATED = ("shape", "identity", "finish")
_UNRECOGNISED, _BEST_FINISH_IF_SO = 4, 3
_templates = templates_in(__package__)


def can_judge(key: P3dKey) -> bool:
    return bool(key.questions if key.track == "text-to-3d" else key.mesh)


def judged(program: str, model: bytes, key: P3dKey, judge: Judge, grading: Grading) -> Values:
    """Nothing if there are no views to show, or the reply cannot be read."""
    shown = renderer.present(model, ".glb", grading.options())
    if shown.errors:
        return {}
    views = shown.artifacts["views"]
    if key.track == "text-to-3d":
        prompt = _templates.get_template("questions.md").render(
            program=program, facts=shown.facts, questions=key.questions, letters=ascii_uppercase
        )
        return _accuracy(judge(prompt, [views]), key.questions)
    target = renderer.present(key.mesh or b"", ".stl", grading.options())
    if target.errors:
        return {}
    prompt = _templates.get_template("ratings.md").render()
    return _ratings(judge(prompt, [target.artifacts["views"], views]))


def _accuracy(reply: str, questions: Sequence[QaItem]) -> Values:
    """The few questions of one kind weigh as much as the many of the other."""
    answers = dict(re.findall(r"\bQ(\d+)[^\w\n]+([A-Z])\b", reply))
    if not answers:
        return {}
    marks: dict[str, list[bool]] = {}
    for number, each in enumerate(questions, 1):
        marks.setdefault(f"qa_{each.split}", []).append(answers.get(str(number)) == each.answer)
    shares = {name: fmean(each) for name, each in marks.items()}
    return shares | {"judge": fmean(shares.values())}


def _ratings(reply: str) -> Values:
    found = re.findall(rf"\b({'|'.join(_RATED)})[^\w\n]+(10|[1-9])\b", reply.lower())
    ratings = {name: int(value) for name, value in found}
    if len(ratings) < len(_RATED):
        return {}
    if ratings["identity"] < _UNRECOGNISED:
        ratings["finish"] = min(ratings["finish"], _BEST_FINISH_IF_SO)
    return {"judge": fmean((each - 1) / 9 for each in ratings.values())}
