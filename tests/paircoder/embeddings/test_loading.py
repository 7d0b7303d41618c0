"""The libraries' real loading code, in this process."""

import json
import shutil

import pytest
from PIL import Image

from paircoder.embeddings.messages import PngPair
from paircoder.embeddings.worker import answer
from tests.paircoder.embeddings.pictures import FRACTAL, encoded, house

pytestmark = pytest.mark.extra

MODELS = [("CLIP", "clip"), ("SigLIP-2", "siglip"), ("DINOv2", "dino")]


def measure(metric, model, render=FRACTAL):
    return answer(PngPair(metric=metric, model=str(model), pictures=(house(), render))).similarity


@pytest.mark.parametrize(("metric", "name"), MODELS)
def test_a_folder_gives_cosines_of_pictures_as_they_look_on_white(tiny, metric, name):
    assert measure(metric, tiny / name, house(ground="#0000")).value == pytest.approx(1, abs=1e-5)
    assert -1 <= measure(metric, tiny / name).value < 0.99


@pytest.mark.parametrize(("metric", "name"), MODELS)
@pytest.mark.parametrize("damage", ["all missing", "one missing", "cut short"])
def test_damaged_weights_give_a_reason_and_no_number(tiny, tmp_path, metric, name, damage):
    from safetensors.torch import load, save

    folder = shutil.copytree(tiny / name, tmp_path / name)
    [file] = folder.glob("*.safetensors")
    weights = load(content := file.read_bytes())
    del weights[lost := min(key for key in weights if "mlp" in key)]
    file.unlink()
    if damage != "all missing":
        file.write_bytes(save(weights) if damage == "one missing" else content[:-100])
    found = measure(metric, folder)
    assert found.value is None
    assert f"{folder} could not be loaded" in found.reason
    assert damage != "one missing" or lost in found.reason


def test_weights_that_were_trained_with_quickgelu_get_it(tiny, tmp_path, monkeypatch):
    import open_clip

    config = json.loads((tiny / "clip/open_clip_config.json").read_text())["model_cfg"]
    monkeypatch.setitem(open_clip.factory._MODEL_CONFIGS, "Tiny", config)
    weights = {"file": str(tiny / "clip/open_clip_model.safetensors")}
    openai = open_clip.get_pretrained_cfg("ViT-B-32", "openai")
    monkeypatch.setitem(open_clip.pretrained._PRETRAINED, "Tiny", {"openai": openai | weights})
    quick = shutil.copytree(tiny / "clip", tmp_path / "quick")
    with_quick_gelu = {"model_cfg": config | {"quick_gelu": True}}
    (quick / "open_clip_config.json").write_text(json.dumps(with_quick_gelu))

    by_tag = measure("CLIP", "Tiny:openai").value
    assert by_tag == measure("CLIP", quick).value != measure("CLIP", tiny / "clip").value


@pytest.mark.parametrize(
    ("metric", "model"),
    [
        ("CLIP", "ViT-B-32:openai"),
        ("SigLIP-2", "ViT-B-16-SigLIP2:webli"),
        ("CLIP", "a/b"),
        ("DINOv2", "a/b"),
    ],
)
def test_without_the_hub_the_reason_is_the_download(monkeypatch, tmp_path, metric, model):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    found = measure(metric, model)
    assert found.value is None
    assert f"{model} could not be downloaded" in found.reason


def test_odd_input(tiny, tmp_path):
    assert "There is no folder" in measure("CLIP", tmp_path / "absent").reason
    assert "cannot be read" in measure("CLIP", tiny / "clip", b"not a picture").reason
    for size in ((1, 1), (30_000, 1), (3, 300)):
        assert measure("DINOv2", tiny / "dino", encoded(Image.new("1", size))).value is not None
