"""A 3D session, from the page."""

import io

import numpy as np
import pytest
import trimesh
from PIL import Image
from playwright.sync_api import expect

import toolchains
from tests.browser.driving import (
    choose_kind,
    download,
    expect_status,
    open_code,
    open_tab,
    press,
    region,
    start,
    visit,
)
from tests.endpoint import ACCEPT, program

pytestmark = pytest.mark.extra

TOWER = "cube([10, 10, 40], center=true);\ntranslate([9, 0, 12]) cube(9, center=true);"


@pytest.fixture
def tower(tmp_path):
    path = tmp_path / "tower.stl"
    trimesh.creation.box((10, 10, 40)).export(path)
    return path


def drawn(view):
    """The viewer's pixels, without its compass."""
    expect(view.locator("canvas")).to_be_visible()
    view.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 200)))")
    return np.asarray(Image.open(io.BytesIO(view.screenshot())).convert("RGB")).astype(int)[
        4:-4, 70:-4
    ]


def upright(view):
    pixels = drawn(view)
    rows, columns = np.nonzero(np.abs(pixels - pixels[0, 0]).max(axis=2) > 30)
    return np.ptp(rows) > 1.5 * np.ptp(columns)


def test_target_and_model_turn_together_and_show_their_distance(model, page, tower, tmp_path):
    model.script(program(TOWER, "scad"), ACCEPT)
    start(page, target=tower, kind="openscad")
    expect_status(page, "accepted")
    target, made = (
        page.get_by_label(f"{name}, in 3D", exact=True) for name in ("Target", "Render")
    )
    assert upright(target) and upright(made)

    for _ in range(5):
        made.press("ArrowDown")
    assert not upright(target)
    made.press("Home")
    assert upright(target)

    expect(page.get_by_role("radio", name="Slider")).to_be_hidden()
    page.get_by_role("radio", name="Difference").check()
    pixels = drawn(page.get_by_label("The model's distance from the target, in 3D"))
    assert (pixels[..., 0] - pixels[..., 1] > 120).mean() > 0.005
    open_code(page)
    page.get_by_role("radio", name="Diagnostics").check()
    expect(region(page, "diagnostics").locator(".measures")).to_contain_text("Chamfer")
    assert download(page, "GLB")[0] == "tower.glb"

    press(page, "More")
    (tmp_path / "replay.html").write_bytes(download(page, "Export a replay page")[1])
    page.goto((tmp_path / "replay.html").as_uri())
    assert upright(page.get_by_label("Target, in 3D", exact=True))


def test_a_finding_is_listed_and_its_box_turns_with_the_model(model, page, tower):
    model.script(program(TOWER, "scad"), ACCEPT)
    start(page, target=tower, kind="openscad")
    expect_status(page, "accepted")
    expect(page.locator(".remarks li")).to_contain_text(["boss or part that the target lacks"])
    made = page.get_by_label("Render, in 3D", exact=True)

    def box_is_right_of_the_middle():
        drawn(made)
        box, view = made.locator(".box").bounding_box(), made.bounding_box()
        return box["x"] + box["width"] / 2 > view["x"] + view["width"] / 2

    assert box_is_right_of_the_middle()
    for _ in range(12):
        made.press("ArrowLeft")
    assert not box_is_right_of_the_middle()

    open_tab(page, "Findings")
    page.get_by_label("Dismiss finding 1").click()
    expect(made.locator(".box")).to_have_count(0)


def test_a_toolchain_that_is_missing_shows_its_command(model, page, site, monkeypatch):
    tikz = toolchains.get("tikz")
    monkeypatch.setattr(tikz, "installed", lambda: False)
    visit(page, site)
    expect(page.locator("#gallery")).to_contain_text(f"Not installed: {tikz.install_command}")
    choose_kind(page, "(TikZ): not installed")
    expect(page.locator("#start-message")).to_contain_text(f"Run: {tikz.install_command}")
    start(page, "A triangle")
    expect(page.locator("#start-message .bad")).to_contain_text(f"Run: {tikz.install_command}")
    assert model.requests == []
