"""Compare a render with its target: findings, a likeness, and pictures that show the difference."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from paircoder.figures.box import Box
from paircoder.figures.difference import difference_view
from paircoder.figures.finding import Finding, score_of, share_left
from paircoder.figures.findings import legibility, trials
from paircoder.figures.findings.chart import search as charts
from paircoder.figures.findings.describing import describe
from paircoder.figures.findings.guessing import guess
from paircoder.figures.findings.mismatch import Mismatch
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.findings.search import search
from paircoder.figures.findings.text.labels import Texts
from paircoder.figures.overlay import DETAIL_SIDE, AlignedPair, PlacedImage, bounded, draw, overlay
from paircoder.figures.refine import place
from paircoder.figures.score import likeness, ssim
from toolchains.chart import Chart
from toolchains.editing.control import plain
from toolchains.trace import Trace

MOST_FINDINGS = 8
LARGEST_SCENE = 3 * DETAIL_SIDE // 2

Trial = Callable[[Image.Image, Trace, str, Sequence[str]], list[bool] | None]
"""Given the render of a changed program, says which of its new values of a kind have helped."""


@dataclass(frozen=True)
class PictureComparison:
    likeness: float
    ssim: float
    findings: tuple[Finding, ...]
    aligned: Image.Image  # the render, laid over the target's frame
    difference: Image.Image
    trial: Trial | None = None
    """None for a chart, whose trace tells what a change would do."""
    chart: charts.ChartComparison | None = None

    @property
    def score(self) -> float:
        return score_of(self.likeness, self.findings)


def compare(
    target: Image.Image,
    render: Image.Image,
    trace: Trace | None = None,
    vector: Chart | None = None,
) -> PictureComparison:
    """Say how two RGB pictures of any sizes differ. `vector` describes a PDF or an SVG target."""
    if trace and charts.is_chart(trace):
        return _compare_chart(target, render, trace, vector)
    return _compare_drawing(target, render, trace)


def _compare_chart(
    target: Image.Image, render: Image.Image, trace: Trace, vector: Chart | None
) -> PictureComparison:
    goal = PlacedImage.of(bounded(target))
    found = charts.search(goal.image, render, trace, vector)
    scene, relaid = found.scene, Image.fromarray(found.relaid)
    pair = AlignedPair(goal.image, Image.fromarray(found.judged), scene.frame, ())
    mismatches = found.mismatches + legibility.mismatches(scene, render, trace, scene.expected)
    mismatches.sort(key=lambda each: -each.weight)
    # As a person would lay one over the other: unstretched, with the largest axes on theirs.
    main = max(scene.placements.values(), key=lambda each: each.box.area)
    shift = np.subtract(main.frame.centre, np.multiply(main.box.centre, scene.zoom))
    page = Box(0, 0, *render.size).moved(scene.zoom, *shift.tolist())
    page = scene.frame if page.offset(scene.frame) < 1.5 else page
    with ThreadPoolExecutor(1) as aside:  # for work that leaves the interpreter free
        aligned = aside.submit(draw, render, page, scene.frame, target.size, goal.paper)
        view = aside.submit(difference_view, scene, relaid, mismatches, goal.paper)
        alike = likeness(pair, goal.paper, PlacedImage.of(relaid).paper) * found.closeness

    def finding(mismatch: Mismatch) -> Finding:
        box = mismatch.box.within(scene.frame, target.size).pixels(target.size)
        return finding_of(found, mismatch).model_copy(update={"box": box})

    return PictureComparison(
        likeness=alike * _unlisted(mismatches),
        ssim=ssim(replace(pair, render=aligned.result())),
        findings=tuple(map(finding, mismatches[:MOST_FINDINGS])),
        aligned=aligned.result(),
        difference=view.result(),
        chart=found,
    )


def _compare_drawing(
    target: Image.Image, render: Image.Image, trace: Trace | None
) -> PictureComparison:
    goal, draft = (PlacedImage.of(bounded(each)) for each in (target, render))
    draft = place(goal, draft)
    pair = overlay(goal, draft, LARGEST_SCENE)
    frame, page = (each.frame.within(pair.window, pair.target.size) for each in (goal, draft))
    with ThreadPoolExecutor(1) as aside:
        aligned = aside.submit(draw, render, draft.frame, goal.frame, target.size, goal.paper)
        similarity = aside.submit(ssim, pair)
        texts = Texts(scene := ComparedScene.of(pair, draft.frame, trace))
        if not trace:
            guess(texts)
        drawn, mismatches = scene.render.copy(), search(texts)
        mismatches += legibility.mismatches(scene, render, trace, scene.box) if trace else []
        mismatches.sort(key=lambda each: -each.weight)
        view = aside.submit(difference_view, scene, Image.fromarray(drawn), mismatches, goal.paper)
        with_target_type = replace(pair, render=Image.fromarray(texts.with_target_type(drawn)))
        alike = likeness(with_target_type, goal.paper, draft.paper)

    def trial(
        changed: Image.Image, its_trace: Trace, kind: str, wanted: Sequence[str]
    ) -> list[bool] | None:
        own = PlacedImage.of(bounded(changed))
        same = replace(own, frame=draft.frame, ink=draft.ink)
        own = same if changed.size == render.size else place(goal, own)
        after = ComparedScene.of(overlay(goal, own, LARGEST_SCENE), own.frame, its_trace)
        if kind == "colour":
            return trials.colours_help(drawn, after, wanted)
        return trials.texts_help(texts, Texts(after), wanted)

    def finding(mismatch: Mismatch) -> Finding:
        places = ((frame, target.size), (page, render.size))
        box, render_box = (mismatch.box.within(each, size).pixels(size) for each, size in places)
        made = _finding(scene, mismatch, box, render_box)
        return made if trace else made.model_copy(update={"element": None})

    return PictureComparison(
        likeness=alike * _unlisted(mismatches),
        ssim=similarity.result(),
        findings=tuple(map(finding, mismatches[:MOST_FINDINGS])),
        aligned=aligned.result(),
        difference=view.result().crop(frame.pixels(scene.size)),
        trial=trial,
    )


def finding_of(chart: charts.ChartComparison, mismatch: Mismatch) -> Finding:
    """Its box is in the scene's pixels."""
    scene, box = chart.scene, mismatch.box
    render_box = scene.undone(box).pixels(scene.drawn.shape[1::-1])
    return _finding(scene, mismatch, box.pixels(scene.size), render_box)


def _unlisted(mismatches: list[Mismatch]) -> float:
    return share_left(sum(each.weight for each in mismatches[MOST_FINDINGS:]) / 4)


def _finding(
    scene: ComparedScene,
    mismatch: Mismatch,
    box: tuple[int, int, int, int],
    render_box: tuple[int, int, int, int],
) -> Finding:
    element, stored = scene.element(mismatch.element), mismatch.facts.stored
    if mismatch.value:
        stored |= {"index": mismatch.value[0], "present": plain(mismatch.value[1])}
    return Finding(
        kind=mismatch.kind,
        text=mismatch.text or describe(scene, mismatch),
        box=box,
        render_box=render_box,
        line=mismatch.line or (element.line if element else None),
        element=element.name if element else None,
        wanted=mismatch.offer,
        weight=round(mismatch.weight, 4),
        **stored,
    )
