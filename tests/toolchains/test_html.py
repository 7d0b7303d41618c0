import base64
import io
import subprocess

import pytest
from PIL import Image

from tests.toolchains.helpers import BLUE, RED, chequers, encoded, picture, run, said, share
from tests.toolchains.samples import samples
from toolchains import SetupError, html
from toolchains.browser import CHROMIUM, devtools
from toolchains.browser.screens import Screen, screen_for
from toolchains.rasters import open_png
from toolchains.sandbox import Needs, Worker

pytestmark = pytest.mark.extra

SMALL = (320, 200)


@pytest.mark.parametrize(
    ("target", "screen"),
    [
        (None, Screen(1280, 800)),
        ((1440, 900), Screen(1440, 900)),
        ((2880, 1800), Screen(1440, 900, 2)),
        ((1170, 2532), Screen(390, 844, 3)),
        ((750, 1334), Screen(375, 667, 2)),
        ((750, 400), Screen(750, 400)),
        ((1280, 4000), Screen(1280, 4000)),
    ],
)
def test_target_is_taken_for_a_screenshot_of_a_likely_screen(target, screen):
    assert screen_for(target) == screen


def test_picture_has_the_targets_size_at_the_width_that_the_page_asks_for():
    page = """
        <meta content="width=412, initial-scale=1" name="viewport">
        <body style="margin: 0">
        <div style="width: 206px; height: 100vh; background: #f00"></div>
        <p class="banner" style="width: 500px">Sale</p>
    """
    result = run("html", page, size=(541, 999))
    assert picture(result).size == (541, 999)
    assert share(picture(result), RED) == pytest.approx(0.5, abs=0.01)
    assert result.facts[0].startswith("The window is 412 × 761 CSS pixels")
    assert result.facts[-1] == "The page overflows sideways by 88, as far as p.banner reaches."


def test_long_page_is_shown_up_to_a_bound_with_the_sections_that_fade_in():
    page = """
        <!doctype html><body style="margin: 0">
        <div style="height: 100vh; background: #00f"></div><div style="height: 1200px"></div>
        <div id="late" style="height: 3000px; background: #f00; opacity: 0; transition: 9s"></div>
        <script>
        new IntersectionObserver(([e]) => e.isIntersecting && (late.style.opacity = 1))
          .observe(late)
        </script>
    """
    result = run("html", page)
    assert picture(result).size == (1280, 4000)
    assert (share(picture(result), BLUE), share(picture(result), RED)) == (0.2, 0.5)
    assert "The page is 5000 high; the picture shows its first 4000." in result.facts


@pytest.mark.parametrize("sheet", ["theme.css", "https://cdn.invalid/font-awesome/all.css"])
def test_a_page_without_its_styles_or_its_icons_fails(sheet):
    (error,) = run("html", f'<link rel="stylesheet" href="{sheet}"><h1>Sales</h1>').errors
    assert f"{sheet} was not loaded" in error.message


def test_each_fault_is_told_with_its_line_beside_a_picture():
    page = """\
        <script src="https://cdn.invalid/chart.js"></script>
        <link rel="stylesheet" href="https://fonts.invalid/css?family=Inter&amp;display=swap">
        <h1 class="p-4 text-gray-500" style="font-family: 'No Such', serif">Sales</h1>
        <img src="photo.jpg">
        <script>
        console.error("%s is late", "Ada"); console.log({ rows: 2 }, [1, 2]);
        setTimeout(() => new Chart(), 2000);
        </script>
    """
    result = run("html", page, size=SMALL)
    assert said(result).splitlines() == [
        "error, line 1: The script https://cdn.invalid/chart.js was not loaded: "
        "there is no network.",
        "error, line 4: The picture photo.jpg was not loaded: "
        "there is no such file beside the program.",
        "warning, line 2: The style sheet https://fonts.invalid/css?family=Inter&display=swap "
        "was not loaded: there is no network.",
        "error, line 7: Uncaught ReferenceError: Chart is not defined",
        "warning, line 6: In the console: Ada is late",
        "warning: Not installed, so the next font stands in: No Such.",
        "error: There is no Tailwind, so classes such as p-4, text-gray-500 do nothing.",
    ]
    assert result.output == "{rows: 2} [1, 2]\n"
    assert "png" in result.artifacts


def test_letters_that_no_font_has_are_named_and_no_others():
    result = run("html", "<p>é 漢字 😀 → \U0001e4d0</p>", size=SMALL)
    assert said(result) == "warning: No installed font has '\U0001e4d0', so boxes are drawn."


def test_many_faults_are_counted_rather_than_listed():
    page = "<p>Hello<script>for (let n = 0; n < 50; n++) setTimeout(() => { throw n })</script>"
    result = run("html", page, size=SMALL)
    assert len(result.errors) == 5
    assert result.diagnostics[-1].message == "…and 45 more of that kind."


def test_nothing_that_waits_or_leaves_stands_in_the_way_of_the_picture():
    page = """
        <meta http-equiv="refresh" content="0">
        <script>
        alert("Welcome"); confirm("Sure?"); print(); debugger;
        location = "https://elsewhere.invalid/";
        for (const end = Date.now() + 20; Date.now() < end; );
        (function poll() { fetch("data.csv").finally(poll) })();
        setTimeout(() => document.write('<body style="background: #f00">'), 2000);
        </script>
    """
    result = run("html", page, {"data.csv": b""}, size=SMALL)
    assert share(picture(result), RED) == 1
    for sign in ("Welcome", "elsewhere.invalid", "in a loop"):
        assert sign in said(result)


def test_page_that_moves_gives_the_same_picture_each_time():
    frames = [Image.new("RGB", (4, 4), (level, 0, 0)) for level in range(0, 250, 5)]
    gif = io.BytesIO()
    frames[0].save(gif, "GIF", save_all=True, append_images=frames[1:], duration=20, loop=0)
    page = f"""
        <style>@keyframes turn {{ to {{ rotate: 1turn }} }}
        @keyframes in {{ from {{ opacity: 0 }} }}</style>
        <h1 style="animation: turn 1s infinite">Loading</h1><progress></progress><input autofocus>
        <img src="data:image/gif;base64,{base64.b64encode(gif.getvalue()).decode()}">
        <div style="height: 100px; background: #f00; animation: in 60s"></div>
        <svg height="20"><circle r="9"><animate attributeName="cx" to="99" dur="7s"
          repeatCount="indefinite"/></circle></svg><p id="p"></p>
        <script>(function draw(time) {{
          p.append(" ", time, new Date().getTime(), Math.random()); requestAnimationFrame(draw);
        }})(0)</script>
    """
    first, second = (run("html", page, size=(600, 400)) for _ in range(2))
    assert first == second
    assert share(picture(first), RED) > 0.2


def test_data_file_can_be_fetched_and_storage_used():
    page = """
        <script type="module">
        localStorage.table = await (await fetch("data.csv")).text();
        setTimeout(() => console.log(localStorage.table), 2500);
        </script>
    """
    assert run("html", page, {"data.csv": "café,3".encode()}, size=SMALL).output == "café,3\n"


def chequers_as_avif():
    Image.open(io.BytesIO(base64.b64decode(chequers()))).save(file := io.BytesIO(), "AVIF")
    return base64.b64encode(file.getvalue()).decode()


def chequers_in_an_svg():
    drawing = f"""<svg xmlns="http://www.w3.org/2000/svg" width="96" height="96">
        <image width="96" height="96" href="data:image/png;base64,{chequers()}"/></svg>"""
    return base64.b64encode(drawing.encode()).decode()


@pytest.mark.parametrize(
    ("page", "pasted"),
    [
        (f'<body style="background: url(data:image/png;base64,{chequers()})">', True),
        ('<img src="data.png" width="300">', True),
        (f'<img src="data:image/avif;base64,{chequers_as_avif()}" width="300">', True),
        (f'<img src="data:image/svg+xml;base64,{chequers_in_an_svg()}" width="300">', True),
        (f'<img src="data:image/png;base64,{chequers()}" width="24">{" Some words." * 40}', False),
    ],
    ids=["background", "data file", "AVIF", "inside an SVG", "logo"],
)
def test_page_that_is_mostly_a_raster_is_pasted(page, pasted):
    inputs = {"data.png": base64.b64decode(chequers())}
    assert run("html", page, inputs, size=SMALL).pasted is pasted


def test_page_cannot_open_a_file_even_with_no_sandbox(at_level, home):
    file = home / "red.png"
    file.write_bytes(encoded(Image.new("RGB", SMALL, RED)))
    at_level("none")
    result = run("html", f'<img src="{file.as_uri()}">', size=SMALL)
    assert share(open_png(result.artifacts["png"]).convert("RGB"), RED) == 0
    assert result.errors[0].message.endswith("red.png was not loaded: a page cannot read files.")


def test_time_limit_names_the_line_that_was_running():
    assert run("html", samples("html").endless, seconds=8).errors[0].line == 2


def test_memory_limit_holds_for_a_page_and_leaves_room_for_the_browser(confined):
    greedy = "<script>for (const all = []; ; ) all.push(new Uint8Array(5e7).fill(1))</script>"
    assert "0.5 GB, the memory limit" in said(run("html", greedy, memory_gb=0.5))
    assert said(run("html", samples("html").good, memory_gb=0.5)) == ""


def test_browser_that_does_not_start_is_a_matter_of_set_up(at_level, tmp_path, monkeypatch):
    broken = tmp_path / CHROMIUM.programs[0]
    broken.write_text("#!/bin/sh\necho 'libnss3.so is missing' >&2")
    broken.chmod(0o755)
    at_level("none")
    worker = Worker(html.__name__, Needs(environment={"PATH": str(tmp_path)}))
    monkeypatch.setattr(html.Html, "worker", worker)
    with pytest.raises(SetupError, match=r"cannot run Chromium: libnss3\.so is missing"):
        run("html", samples("html").good)


def test_browser_that_is_gone_before_the_first_command_is_a_matter_of_set_up(monkeypatch):
    start = subprocess.Popen

    def start_and_outlast(*arguments, **options):
        browser = start(*arguments, **options)
        browser.wait()
        return browser

    monkeypatch.setattr(devtools, "PROGRAM", "false")
    monkeypatch.setattr(subprocess, "Popen", start_and_outlast)
    with pytest.raises(SetupError, match="cannot run Chromium"), devtools.open_tab():
        pass
