import pytest
from PIL import Image

from toolchains.rasters import as_png, untrusted_png

PNG = as_png(Image.linear_gradient("L").resize((40, 20)))


def test_a_programs_picture_is_read_as_rgba():
    picture = untrusted_png(PNG, (40, 20))
    assert (picture.mode, picture.size) == ("RGBA", (40, 20))


@pytest.mark.parametrize(
    ("png", "largest"),
    [(PNG, (39, 20)), (PNG, (40, 19)), (PNG[:50], (40, 20)), (b"GIF89a", (40, 20)), (None, (9, 9))],
    ids=["wide", "tall", "cut short", "no PNG", "none"],
)
def test_one_that_is_too_large_or_unreadable_is_none(png, largest):
    assert untrusted_png(png, largest) is None
