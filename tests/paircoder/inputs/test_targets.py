"""The picture to match, however it was saved."""

import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageCms

from paircoder import File, InputError, Limits, Task, check
from paircoder.inputs.targets import read_target
from tests.endpoint import program
from tests.paircoder.samples import FLAG, SQUARE, encoded, flag, from_data_url, run_at, svg

RGB = flag().convert("RGB")


def turned(file_format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    quality = {} if file_format == "TIFF" else {"quality": 95}
    return encoded(RGB.transpose(Image.Transpose.ROTATE_90), file_format, exif=exif, **quality)


def with_junk():
    pixels = np.array(flag((0, 0, 0, 0)))
    clear = pixels[..., 3] == 0
    pixels[clear, :3] = np.random.default_rng(0).integers(0, 256, (clear.sum(), 3))
    return encoded(Image.fromarray(pixels))


def judged(target, drawing=FLAG):
    return check(Task(code=File("flag.svg", drawing.encode()), target=target))


SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
SAVED = {
    "clean.png": encoded(RGB),
    "black-under-clear.png": encoded(flag((0, 0, 0, 0))),
    "junk-under-clear.png": with_junk(),
    "palette.png": encoded(flag((0, 0, 0, 0)).quantize()),
    "profile.png": encoded(flag((0, 0, 0, 0)), icc_profile=SRGB),
    "bad-profile.png": encoded(RGB, icc_profile=b"junk"),
    "keyed.png": encoded(flag("black").convert("RGB"), transparency=(0, 0, 0), icc_profile=SRGB),
    "bad-tags.webp": encoded(RGB, "WEBP", exif=b"not any tags"),
    "plain.jpg": encoded(RGB, "JPEG"),
    "print.jpg": encoded(RGB.convert("CMYK"), "JPEG"),
    "phone.jpg": turned("JPEG"),
    "phone.webp": turned("WEBP"),
    "really-a-jpeg.png": encoded(RGB, "JPEG"),
    "clear.webp": encoded(flag((0, 0, 0, 0)), "WEBP"),
    "moving.gif": encoded(RGB, "GIF", save_all=True, append_images=[flag("black")]),
    "old.bmp": encoded(RGB, "BMP"),
    "scan.tif": encoded(RGB, "TIFF"),
    "print.tiff": encoded(RGB.convert("CMYK"), "TIFF", compression="tiff_lzw"),
    "clear.tif": encoded(flag((0, 0, 0, 0)), "TIFF", compression="tiff_adobe_deflate"),
    "phone.tif": turned("TIFF"),
    "web.avif": encoded(flag((0, 0, 0, 0)), "AVIF", quality=90),
    "phone.avif": turned("AVIF"),
    "drawing.svg": FLAG.encode(),
    "mailed.pdf": b"\r\n" + encoded(RGB.resize((1200, 800), Image.Resampling.NEAREST), "PDF"),
    "page.pdf": encoded(RGB.resize((1200, 800), Image.Resampling.NEAREST), "PDF"),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_form_is_judged_as_the_clean_picture(name):
    evidence = judged(File(name, SAVED[name]))
    assert evidence.score > 0.95
    assert not evidence.findings


def test_the_model_sees_a_clear_background_as_white_and_the_render_stays_clear(endpoint):
    endpoint.script(program(FLAG, "svg"))
    run = run_at(endpoint, Task(target=File("a.png", with_junk()), toolchain="svg"), mode="single")
    render = run.finish().result.evidence.render
    sent = from_data_url(endpoint.requests[0].pictures[0])
    assert sent.mode == "RGB"
    assert sent.crop((0, 200, 200, 256)).getcolors() == [(200 * 56, (255, 255, 255))]
    stored = read_target("render.png", run.session.store.get(render.png), Limits())
    assert stored.image.getpixel((0, 0))[3] == 0


@pytest.mark.parametrize(
    ("colours", "ground"),
    [
        (["#fff", "#fff"], "#303030"),
        (["#c82020", "#fafafa"], "#303030"),
        (["#c82020", "#2040c8"], "#ffffff"),
        (["#111", "#fff"], "#ffffff"),
    ],
)
def test_white_ink_is_shown_on_a_dark_ground_unless_dark_ink_would_go(colours, ground):
    logo = FLAG.replace("#c82020", colours[0]).replace("#2040c8", colours[1])
    assert read_target("logo.svg", logo.encode(), Limits()).ground == ground


@pytest.mark.parametrize(("ink", "ground"), [("#fff", "dark grey"), ("#2040c8", "white")])
def test_the_model_is_told_which_ground_stands_for_nothing(endpoint, ink, ground):
    logo = FLAG.replace("#2040c8", ink)
    endpoint.script(program(logo, "svg"))
    task = Task(target=File("logo.svg", logo.encode()), toolchain="svg")
    run_at(endpoint, task, mode="single").finish()
    assert f"What looks {ground} around it is transparent" in endpoint.requests[0].text


def test_sixteen_bit_grey_is_scaled():
    deep = Image.fromarray(np.array([[0, 128 * 257, 65535]], np.uint16))
    image = read_target("scan.png", encoded(deep), Limits()).image
    assert [image.getpixel((x, 0))[0] for x in range(3)] == [0, 128, 255]


def test_a_photos_tags_are_dropped():
    assert not read_target("phone.jpg", turned("JPEG"), Limits()).image.info


def test_a_huge_screenshot_is_sent_small_and_its_findings_are_in_its_own_pixels(endpoint):
    huge = RGB.quantize().resize((8400, 5600), Image.Resampling.NEAREST)
    endpoint.script(program(svg(SQUARE), "svg"))
    task = Task(target=File("huge.png", encoded(huge, compress_level=1)), toolchain="svg")
    (finding,) = run_at(endpoint, task, mode="single").finish().result.evidence.findings
    assert max(from_data_url(endpoint.requests[0].pictures[0]).size) == 1568
    assert finding.box == pytest.approx((4900, 2100, 7700, 4900), abs=150)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("empty.png", b"", "cannot be read as"),
        ("notes.png", b"hello", "cannot be read as"),
        ("old.pcx", encoded(RGB, "PCX"), "cannot be read as"),
        ("cut.tif", SAVED["scan.tif"][:-400], "damaged"),
        ("cut.png", SAVED["junk-under-clear.png"][:2000], "damaged"),
        ("cut.jpg", SAVED["plain.jpg"][:-400], "damaged"),
        ("cut.svg", FLAG.encode()[:90], "cannot be drawn"),
        ("cut.pdf", SAVED["page.pdf"][:200], "cannot be drawn"),
        ("thread.png", encoded(Image.new("1", (1_000_001, 1))), "pixels a side"),
        ("clear.png", encoded(Image.new("RGBA", (9, 9))), "blank"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_picture_that_cannot_be_used_is_named(name, content, reason):
    with pytest.raises(InputError, match=f"^{name} .*{reason}"):
        read_target(name, content, Limits())


@pytest.mark.filterwarnings("ignore")
@settings(max_examples=400)
@given(
    st.sampled_from(
        ["profile.png", "phone.jpg", "phone.webp", "moving.gif", "clear.tif", "old.bmp", "web.avif"]
    ),
    st.dictionaries(st.integers(0, 120), st.integers(0, 255), min_size=1, max_size=6),
)
def test_a_damaged_picture_is_read_or_refused(name, damage):
    content = bytearray(SAVED[name])
    for place, value in damage.items():
        content[place] = value
    try:
        assert read_target(name, bytes(content), Limits(picture_megapixels=1)).image.mode == "RGBA"
    except InputError as refusal:
        assert str(refusal).startswith(name)


def claiming_png(side):
    header = b"IHDR" + struct.pack(">II", side, side) + SAVED["clean.png"][24:29]
    checksum = struct.pack(">I", zlib.crc32(header))
    return SAVED["clean.png"][:12] + header + checksum + SAVED["clean.png"][33:]


def claiming_gif(side):
    frame = b"," + struct.pack("<4H", 0, 0, 120, 80)
    return SAVED["moving.gif"].replace(frame, b"," + struct.pack("<4H", 0, 0, side, side), 1)


@pytest.mark.parametrize("claiming", [claiming_png, claiming_gif])
def test_too_many_pixels_are_refused_from_the_header_alone(claiming):
    with pytest.raises(InputError, match="megapixels"):
        read_target("vast", claiming(30_000), Limits())
