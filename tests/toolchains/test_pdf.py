"""A user's PDF as a target."""

import io

import pytest
from PIL import Image

from tests.toolchains.helpers import BLUE, RED, picture, said
from toolchains import Options, pdf


def pages(*colours):
    first, *rest = (Image.new("RGB", (144, 72), colour).convert("P") for colour in colours)
    file = io.BytesIO()
    first.save(file, "PDF", save_all=True, append_images=rest)
    return file.getvalue()


def test_page_is_drawn_as_large_as_fits(every_level, monkeypatch):
    monkeypatch.delenv("PAIRCODER_UNCONFINED")
    result = pdf.rasterise(pages(RED), Options(size=(500, 500)))
    assert said(result) == ""
    assert (picture(result).size, picture(result).getpixel((9, 9))) == ((500, 250), RED)


def test_only_the_first_page_is_used_and_that_is_said():
    result = pdf.rasterise(pages(BLUE, RED), Options(size=(50, 50)))
    assert (
        said(result) == "warning: Only the first of its 2 pages is used. Give --page for another."
    )
    assert picture(result).getpixel((9, 9)) == BLUE


@pytest.mark.parametrize("file", [b"", b"%PDF-1.4\n", pages(RED)[:200]], ids=len)
def test_damaged_file_is_an_error_without_a_traceback(file):
    result = pdf.rasterise(file, Options(size=(50, 50)))
    assert "Failed to load" in result.errors[0].message
    assert result.output == ""
