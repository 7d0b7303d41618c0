"""Compare a render with its target: findings, a likeness, and pictures that show the difference."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from PIL import Image

from paircoder.figures.difference import difference_view
from paircoder.figures.finding import Finding, score_of, share_left
from paircoder.figures.findings import trials
from paircoder.figures.findings.describing import describe
from paircoder.figures.findings.guessing import guess
from paircoder.figures.findings.layout import relayout
from paircoder.figures.findings.mismatch import Mismatch
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.findings.search import search
from paircoder.figures.findings.text import clipping
from paircoder.figures.findings.text.labels import Texts
from paircoder.figures.overlay import DETAIL_SIDE, PlacedImage, bounded, draw, overlay
from paircoder.figures.refine import place
from paircoder.figures.score import likeness, ssim
from toolchains.trace import Trace

MOST_FINDINGS = 8
LARGEST_SCENE = 3 * DETAIL_SIDE // 2


@dataclass(frozen=True)
class PictureComparison:
    likeness: float
    ssim: float
    findings: tuple[Finding, ...]
    aligned: Image.Image  # the render, laid over the target's frame
    difference: Image.Image
    trial: Callable[[relayout.Redraw, str, Sequence[str]], list[bool] | None]
    """Draws a changed program, and says which of its new values of this kind have helped."""

    @property
    def score(self) -> float:
        return score_of(self.likeness, self.findings)


def compare(
    target: Image.Image,
    render: Image.Image,
    trace: Trace | None = None,
    redraw: relayout.Redraw | None = None,
) -> PictureComparison:
    """Align two RGB pictures of any sizes, and say how they differ."""
    goal, draft = (PlacedImage.of(bounded(each)) for each in (target, render))
    draft = place(goal, draft)
    pair = overlay(goal, draft, LARGEST_SCENE)
    frame, page = (each.frame.within(pair.window, pair.target.size) for each in (goal, draft))
    with ThreadPoolExecutor(1) as aside:  # for work that leaves the interpreter free
        aligned = aside.submit(draw, render, draft.frame, goal.frame, target.size, goal.paper)
        similarity = aside.submit(ssim, pair)
        texts = first = Texts(ComparedScene.of(pair, draft.frame, trace))
        if not trace:
            guess(texts)
        plan = relayout.plan(texts, frame, page) if redraw else None
        again = plan and redraw and relayout.redraw_with(plan, texts, page, render.size, redraw)
        plan, texts = (plan, again) if again else (None, texts)
        scene, drawn = texts.scene, texts.scene.render.copy()
        mismatches = search(texts, plan.mismatches if plan else [])
        mismatches += clipping.mismatches(first, texts, page, frame, plan.zoom if plan else 1)
        mismatches.sort(key=lambda each: -each.weight)
        view = aside.submit(difference_view, scene, Image.fromarray(drawn), mismatches, goal.paper)
        with_target_type = replace(pair, render=Image.fromarray(texts.with_target_type(drawn)))
        unlisted = share_left(sum(each.weight for each in mismatches[MOST_FINDINGS:]) / 4)
        alike = likeness(with_target_type, goal.paper, draft.paper) * unlisted

    def laid_over(changed: relayout.Redraw) -> Texts | None:
        """As the render that was compared."""
        if plan:
            return relayout.redraw_with(plan, first, page, render.size, changed)
        result = changed(None)
        if (picture := relayout.drawn_by(result)) is None:
            return None
        own = PlacedImage.of(bounded(picture))
        same = replace(own, frame=draft.frame, ink=draft.ink)
        own = same if picture.size == render.size else place(goal, own)
        return Texts(ComparedScene.of(overlay(goal, own, LARGEST_SCENE), own.frame, result.trace))

    def trial(changed: relayout.Redraw, kind: str, wanted: Sequence[str]) -> list[bool] | None:
        if not (after := laid_over(changed)):
            return None
        if kind == "colour":
            return trials.colours_help(drawn, after.scene, wanted)
        return trials.texts_help(texts, after, wanted)

    def finding(mismatch: Mismatch) -> Finding:
        element = scene.element(mismatch.element) if trace else None
        before = plan.undo(mismatch.box) if plan else mismatch.box
        return Finding(
            kind=mismatch.kind,
            text=describe(scene, mismatch),
            box=mismatch.box.within(frame, target.size).pixels(target.size),
            render_box=before.within(page, render.size).pixels(render.size),
            line=mismatch.line or (element.line if element else None),
            element=element.name if element else None,
            wanted=mismatch.offer,
            weight=round(mismatch.weight, 4),
            **mismatch.facts.stored,
        )

    return PictureComparison(
        likeness=alike,
        ssim=similarity.result(),
        findings=tuple(map(finding, mismatches[:MOST_FINDINGS])),
        aligned=aligned.result(),
        difference=view.result().crop(frame.pixels(scene.size)),
        trial=trial,
    )
