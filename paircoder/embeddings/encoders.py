"""Loads a model as a function from picture to embedding, with all its weights or not at all."""

import functools
from collections.abc import Callable
from pathlib import Path

import torch
from PIL import Image

from paircoder.embeddings.record import Metric
from paircoder.runtime.child import gist
from toolchains import SetupError

Encoder = Callable[[Image.Image], torch.Tensor]

_NOT_DOWNLOADED = ("Failed to download", "Failed initial config", "couldn't connect", "not a local")


@functools.cache
def load(metric: Metric, model: str) -> Encoder:
    path = Path(model).expanduser()
    folder = path if path.is_dir() else None
    if not folder and (path.is_absolute() or model.startswith(".")):
        raise SetupError(f"There is no folder {model}.")
    try:
        return _dino(str(folder or model)) if metric == "DINOv2" else _open_clip(model, folder)
    except Exception as error:
        if any(sign in str(error) for sign in _NOT_DOWNLOADED) and not folder:
            raise SetupError(
                f"The weights of {model} could not be downloaded. Check the name and the "
                "connection to Hugging Face."
            ) from error
        raise SetupError(f"{model} could not be loaded: {gist(error)}") from error


def cosine(encode: Encoder, first: Image.Image, second: Image.Image) -> float:
    with torch.inference_mode():
        return float(torch.cosine_similarity(encode(first), encode(second)).clamp(-1, 1))


def _open_clip(name: str, folder: Path | None) -> Encoder:
    import open_clip

    architecture, _, tag = name.removeprefix("hf-hub:").partition(":")
    if folder:
        architecture, tag = f"local-dir:{folder}", ""
    elif not tag:
        architecture = f"hf-hub:{architecture}"
    # OpenAI's weights were trained with QuickGELU. Without it they load, and measure wrongly.
    quick_gelu = open_clip.get_pretrained_cfg(architecture, tag).get("quick_gelu", False)
    # Unlike `create_model`, this refuses a model whose weights are missing.
    model, prepare = open_clip.create_model_from_pretrained(
        architecture, tag or None, force_quick_gelu=quick_gelu
    )
    visual = model.visual.eval()  # the text half, which is most of SigLIP-2, is let go
    return lambda picture: visual(prepare(picture)[None])


def _dino(name: str) -> Encoder:
    from transformers import AutoImageProcessor, AutoModel

    model, report = AutoModel.from_pretrained(
        name, dtype=torch.float32, output_loading_info=True, trust_remote_code=False
    )
    if missing := report["missing_keys"]:  # transformers has filled them at random
        raise SetupError(f"{len(missing)} of its weights are missing, such as {min(missing)}.")
    prepare = AutoImageProcessor.from_pretrained(name, trust_remote_code=False)
    return lambda picture: model(**prepare(picture, return_tensors="pt")).pooler_output
