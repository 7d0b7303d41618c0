"""Finding a paper's figures, and saying which part of a PDF is meant."""

import io

import pypdfium2
import pytest

from paircoder import InputError, Limits
from paircoder.figures.documents import Contents, contents_of
from paircoder.figures.documents.pages import survey
from paircoder.inputs.parts import WHOLE, part_of
from paircoder.inputs.targets import read_target
from tests.papers import diagram, document, loaves, paper, prose, rise, text


def figures_in(pdf):
    contents = Contents.model_validate_json(survey(pdf, None).artifacts["json"])
    return {each.label: each for each in contents.figures}


def holds(figure, inner, outer):
    """It has all of `inner`, and nothing beyond `outer`."""
    edges = zip(figure.box, inner, outer, strict=True)
    return all(min(least, most) <= edge <= max(least, most) for edge, least, most in edges)


def side_by_side(figure):
    prose(figure, 72, 80, 5)
    rise(figure, 110, 170, 330, 300)
    loaves(figure, 400, 170, 540, 300)
    text(figure, 210, 355, "Fig. 1. Rise.", ha="center")
    text(figure, 470, 355, "Fig. 2. Loaves.", ha="center")
    prose(figure, 72, 390, 9)


def two_columns(figure):
    prose(figure, 60, 80, 40, width=48)
    prose(figure, 320, 80, 6, width=48)
    loaves(figure, 360, 170, 540, 300)
    text(figure, 430, 335, "Abbildung 4: Brote.", ha="center")
    prose(figure, 320, 370, 16, width=48)


def captions_on_top(figure):
    prose(figure, 72, 80, 4)
    text(figure, 72, 150, "Figure 1: A day.")
    diagram(figure, 180, 165, 430, 245)
    text(figure, 72, 280, "Figure 2: Loaves.")
    loaves(figure, 200, 300, 400, 420)
    prose(figure, 72, 470, 9)


def test_a_figure_is_found_with_its_labels_and_without_text_caption_or_running_head():
    found = figures_in(paper())
    assert [(label, each.page) for label, each in found.items()] == [
        ("Figure 1", 1),
        ("Figure 2", 2),
    ]
    assert holds(found["Figure 1"], (187, 298, 418, 362), (175, 285, 430, 380))
    assert holds(found["Figure 2"], (125, 78, 470, 308), (110, 65, 480, 325))
    assert found["Figure 2"].caption.endswith("Wheat is slowest, and goes furthest.")


def test_figures_side_by_side_are_parted():
    found = figures_in(document(side_by_side))
    assert holds(found["Figure 1"], (75, 170, 330, 328), (60, 150, 345, 346))
    assert holds(found["Figure 2"], (371, 170, 540, 314), (350, 150, 550, 346))


def test_a_figure_keeps_to_its_column():
    (found,) = figures_in(document(two_columns)).values()
    assert holds(found, (331, 170, 540, 314), (310, 150, 550, 326))


def test_captions_may_stand_above_their_figures():
    found = figures_in(document(captions_on_top))
    assert holds(found["Figure 1"], (187, 173, 418, 237), (175, 152, 430, 270))
    assert holds(found["Figure 2"], (171, 300, 400, 434), (155, 282, 410, 460))


def test_a_page_that_is_stored_on_its_side_or_trimmed_gives_the_same_picture():
    changed = pypdfium2.PdfDocument(paper())
    page = changed[1]
    for each in list(page.get_objects(max_depth=1)):
        each.transform(pypdfium2.PdfMatrix(0, 1, -1, 0, 792 + 20, 30))
    page.gen_content()
    page.set_mediabox(0, 0, 900, 700)
    page.set_cropbox(20, 30, 812, 642)
    page.set_rotation(90)
    changed.save(file := io.BytesIO())
    usual = figures_in(paper())["Figure 2"].box
    assert figures_in(file.getvalue())["Figure 2"].box == pytest.approx(usual, abs=2)


def test_a_page_stands_for_its_figure_and_says_how_to_get_the_other():
    pdf = document(side_by_side)
    first = part_of("bread.pdf", pdf, Limits(), 1)
    crop = tuple(map(float, first.notes[0].rpartition(" ")[2].rstrip(".").split(",")))
    assert (first.label, part_of("bread.pdf", pdf, Limits(), 1, crop).label) == (
        "Figure 1",
        "Figure 2",
    )
    picture = read_target("bread.pdf", pdf, Limits(), first).image
    left, top, right, bottom = first.crop
    assert picture.height / picture.width == pytest.approx(
        (bottom - top) / (right - left), abs=0.002
    )


def test_a_page_with_no_figure_is_taken_whole():
    part = part_of("bread.pdf", paper(), Limits(), 3)
    assert (part.page, part.crop, part.label) == (3, None, "page 3")
    assert part_of("bread.pdf", paper(), Limits(), None) == WHOLE


@pytest.mark.parametrize(
    ("page", "crop", "said"),
    [
        (4, None, "has 3 pages, so there is no page 4"),
        (0, None, "no page 0"),
        (1, (700, 0, 800, 90), "holds nothing of bread.pdf, whose page is 612 by 792"),
        (1, (90, 90, 10, 10), "holds nothing"),
        (1, (float("nan"), 0, 90, 90), "holds nothing"),
    ],
)
def test_a_part_that_is_not_there_is_refused(page, crop, said):
    with pytest.raises(InputError, match=said):
        part_of("bread.pdf", paper(), Limits(), page, crop)


def test_only_a_sound_pdf_has_pages():
    with pytest.raises(InputError, match="not a PDF"):
        part_of("photo.png", b"\x89PNG", Limits(), 2)
    with pytest.raises(InputError, match=r"bread\.pdf cannot be drawn"):
        contents_of("bread.pdf", paper()[:300], Limits())
