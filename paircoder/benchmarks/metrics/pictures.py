"""How like its target a picture is, as the paper measures it."""

from collections.abc import Sequence

from paircoder import embeddings
from paircoder.benchmarks.grades import Grading, Metric
from toolchains import SetupError
from toolchains.rasters import on_white, open_png

SSIM = Metric("ssim", "SSIM", scale=(-1, 1))
# Their titles are the names that `learned` knows them by.
CLIP = Metric("clip", "CLIP", scale=(-1, 1))
SIGLIP = Metric("siglip", "SigLIP-2", scale=(-1, 1))
DINO = Metric("dino", "DINOv2", scale=(-1, 1))


def ssim(target: bytes, render: bytes | None, side: int) -> float:
    """Of two PNGs, each stretched to a square. A failed render scores 0."""
    import numpy as np
    from skimage.metrics import structural_similarity

    if render is None:
        return 0
    first, second = (
        np.asarray(on_white(open_png(each)).resize((side, side))) for each in (target, render)
    )
    return float(structural_similarity(first, second, channel_axis=2))


def learned_similarities(
    target: bytes, render: bytes | None, grading: Grading, metrics: Sequence[Metric]
) -> dict[str, float]:
    """Those of `metrics` that are asked for and not switched off. A failed render scores 0."""
    names = {each.title: each.name for each in metrics if grading.learned_metrics}
    if render is None or not names:
        return {names[each]: 0 for each in embeddings.chosen_models(names)}
    values = {}
    for each in embeddings.similarities(target, render, grading.cancel, names):
        if each.value is None:
            raise SetupError(str(each))
        values[names[each.metric]] = each.value
    return values
