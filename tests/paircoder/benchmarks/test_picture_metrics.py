import pytest
from PIL import Image

from paircoder import embeddings
from paircoder.benchmarks.grades import Grading
from paircoder.benchmarks.metrics.pictures import CLIP, DINO, SIGLIP, learned_similarities, ssim
from paircoder.embeddings.measurer import Measurer
from tests.paircoder.children import children
from tests.paircoder.embeddings.pictures import FRACTAL, encoded, house
from toolchains import SetupError

ASKED = Grading(learned_metrics=True)


def test_ssim_stretches_to_a_square_and_averages_the_channels():
    red, black = (encoded(Image.new("RGB", *each)) for each in [((9, 40), "red"), ((50, 3), 0)])
    # Of flat pictures only the luminance term is left, and two channels agree.
    steadying = (0.01 * 255) ** 2
    assert ssim(red, black, 224) == pytest.approx((steadying / (255**2 + steadying) + 2) / 3)


def test_ssim_sees_a_clear_ground_as_white_and_a_failure_as_0():
    assert ssim(house(), house(ground="#00000000"), 256) == 1
    assert ssim(house(), None, 256) == 0


def test_learned_metrics_are_measured_only_when_asked_for(monkeypatch):
    monkeypatch.setenv("PAIRCODER_CLIP", "off")
    assert learned_similarities(house(), house(), Grading(), [DINO]) == {}
    assert learned_similarities(house(), house(), ASKED, [CLIP]) == {}
    assert learned_similarities(house(), None, ASKED, [CLIP, DINO]) == {"dino": 0}


@pytest.mark.extra
def test_real_weights_rank_pictures_and_missing_ones_are_a_fault_of_set_up(monkeypatch, tmp_path):
    monkeypatch.setattr(embeddings, "_measurer", Measurer())
    monkeypatch.setenv("PAIRCODER_DINO", "facebook/dinov2-small")
    monkeypatch.setenv("PAIRCODER_SIGLIP", str(tmp_path / "nowhere"))
    try:
        near, far = (
            learned_similarities(house(), each, ASKED, [DINO]) for each in (house(6), FRACTAL)
        )
        assert near["dino"] > 0.9 > far["dino"] > 0
        with pytest.raises(SetupError, match="There is no folder"):
            learned_similarities(house(), house(), ASKED, [SIGLIP])
    finally:
        for process in children("paircoder.embeddings.worker"):
            process.kill()
