"""CLIP, SigLIP-2 and DINOv2 similarities. Only a child process ever imports torch."""

import os
import threading
from collections.abc import Container

from paircoder.embeddings.measurer import Measurer
from paircoder.embeddings.messages import PngPair
from paircoder.embeddings.record import Metric, Similarity
from toolchains.installing import Software, install_command

SOFTWARE = Software(
    modules=("torch", "torchvision", "open_clip", "transformers"), extras=("metrics",)
)
_MODELS: dict[Metric, tuple[str, str]] = {
    "CLIP": ("PAIRCODER_CLIP", "ViT-B-32:openai"),
    "SigLIP-2": ("PAIRCODER_SIGLIP", "ViT-B-16-SigLIP2:webli"),
    "DINOv2": ("PAIRCODER_DINO", "facebook/dinov2-base"),
}
_measurer = Measurer()


def similarities(
    target: bytes, render: bytes, cancel: threading.Event, among: Container[str] = _MODELS
) -> tuple[Similarity, ...]:
    """One for each metric that is not switched off, or none at all once `cancel` is set.

    Blocks, for minutes if weights have to be downloaded. Any thread may call it.
    """
    models = chosen_models(among)
    if not SOFTWARE.present():
        reason = f"The learned metrics are not installed. Run: {install_command('metrics')}"
        return tuple(Similarity(metric=each, model=models[each], reason=reason) for each in models)
    found = [
        _measurer.measure(PngPair(metric=each, model=model, pictures=(target, render)), cancel)
        for each, model in models.items()
    ]
    return () if cancel.is_set() else tuple(filter(None, found))


def chosen_models(among: Container[str]) -> dict[Metric, str]:
    chosen = {
        metric: os.environ.get(variable, "").strip() or default
        for metric, (variable, default) in _MODELS.items()
        if metric in among
    }
    return {metric: model for metric, model in chosen.items() if model.lower() != "off"}
