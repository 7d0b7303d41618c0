"""Grades a program, and gathers its measures into P3D-Bench's buckets and overall score."""

from statistics import fmean

from paircoder.benchmarks.grades import DISTANCE, Grade, Grading, Metric
from paircoder.benchmarks.metrics import models
from paircoder.benchmarks.metrics.models import NoModel, Values
from paircoder.benchmarks.metrics.p3d.judging import can_judge, judged
from paircoder.benchmarks.metrics.p3d.key import P3dKey

METRICS = (
    Metric("valid", "Valid", share=True),
    Metric("score", "Score", scale=(0, 100)),
    Metric("geometry", "Geometry"),
    Metric("topology", "Topology"),
    Metric("part", "Part"),
    Metric("judge", "Judge"),
    Metric("cd", "CD, of valid models", lower_is_better=True, scale=DISTANCE),
    Metric("f@0.05", "F@0.05"),
    Metric("f@0.01", "F@0.01"),
    Metric("nc", "NC"),
    Metric("iou", "IoU"),
    Metric("closed", "NoOE", share=True),
    Metric("inverted", "InvN", lower_is_better=True),
    Metric("non_manifold", "NM", lower_is_better=True),
    Metric("part_f", "PartFS"),
    Metric("part_f1", "PartMatchF1"),
    Metric("qa_semantic", "QA, semantic"),
    Metric("qa_param", "QA, parametric"),
)
_SECONDS = {"cad-json": 180, "cadquery": 180, "openscad": 480, "threejs": 60}
_WORST_CD = 0.01
_SHARES = ("f@0.05", "f@0.01", "nc", "iou")
_OF_PARTS = ("part_f", "part_f1")


def grade(toolchain: str, program: str, key: P3dKey, grading: Grading) -> Grade:
    judge = grading.judge if can_judge(key) else None
    try:
        model = models.build(toolchain, program, _SECONDS[toolchain], grading)
        values = _measure(model, key, grading)
    except NoModel as fault:
        metrics = with_buckets(_worst(key, judged=judge is not None))
        return Grade(passed=False, quality=0, metrics=metrics, detail=str(fault))
    verdict = judged(program, model, key, judge, grading) if judge else {}
    metrics = with_buckets({"valid": 1, **values, **verdict})
    quality = metrics.pop("quality", metrics["topology"])
    made = Grade(passed=True, quality=quality, metrics=metrics)
    fault_found = (
        "Its shape or its parts differ from the target's."
        if key.mesh
        else "Its surface is unsound."
    )
    notes = [] if made.good else [fault_found]
    notes += ["The judge gave no verdict that could be read."] if judge and not verdict else []
    return made.model_copy(update={"detail": " ".join(notes)})


def with_buckets(values: Values) -> Values:
    """The overall score is given only when no bucket is missing."""
    edges = values["closed"], 1 - values["inverted"], 1 - values["non_manifold"]
    buckets = {"topology": fmean(edges)}
    if "nc" in values:
        nearness = max(0, 1 - values.get("cd", _WORST_CD) / _WORST_CD)
        buckets["geometry"] = fmean([nearness, *(values[n] for n in _SHARES if n in values)])
    if "part_f" in values:
        buckets["part"] = fmean(values[name] for name in _OF_PARTS)
    if "judge" in values and "geometry" in buckets:
        buckets["score"] = 100 * fmean([*buckets.values(), values["judge"]])
    return values | buckets


def _measure(model: bytes, key: P3dKey, grading: Grading) -> Values:
    files = {f"part-{number}.stl": each for number, each in enumerate(key.parts)}
    files |= {"model.glb": model} | ({} if key.mesh is None else {"target.stl": key.mesh})
    return models.measure(f"{__package__}.measuring:measure", key.track, files, grading)


def _worst(key: P3dKey, *, judged: bool) -> Values:
    zeros = ["valid", "closed", *(_SHARES if key.mesh else ()), *(_OF_PARTS if key.parts else ())]
    if judged:
        zeros += ["judge", *(f"qa_{each.split}" for each in key.questions)]
    return dict.fromkeys(zeros, 0.0) | {"inverted": 1, "non_manifold": 1}
