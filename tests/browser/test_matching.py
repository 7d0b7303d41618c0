"""Changes that follow one another quickly, or that take long to draw."""

from playwright.sync_api import expect

from tests.browser.figures import CHART, accept_draft, click, control, findings, line
from toolchains import Limits
from toolchains.matplotlib import Matplotlib


def test_quick_matches_all_apply_although_one_renames_the_others_element(model, page, tmp_path):
    draft = CHART.replace("#3b88c3", "#77b255").replace("planted", "sown")
    accept_draft(model, page, tmp_path, draft.replace("Species of tree", "Species"), CHART)
    buttons = findings(page).get_by_role("button", name="Match target")
    expect(buttons).to_have_count(3)
    buttons.evaluate_all(
        """all => {
          const isColour = each => each.dataset.mend.includes("#");
          all.sort((one, other) => isColour(one) - isColour(other)).forEach(each => each.click());
        }"""
    )
    expect(line(page, 4)).to_contain_text('color="#3b88c3", label="planted"', timeout=60_000)
    expect(line(page, 7)).to_contain_text("Species of tree")
    expect(findings(page)).to_have_count(0)


def test_a_slider_may_take_as_long_as_a_round(model, page, tmp_path, monkeypatch):
    accept_draft(model, page, tmp_path, CHART, CHART)
    run, allowed = Matplotlib.run, set()

    def watched(toolchain, program, inputs, options):
        allowed.add(options.limits.seconds)
        return run(toolchain, program, inputs, options)

    monkeypatch.setattr(Matplotlib, "run", watched)
    click(page, "render", 0.3976, 0.3446)
    control(page, "Line width slider").press("ArrowRight")
    expect(line(page, 5)).to_contain_text("linewidth")
    assert allowed == {Limits().seconds}
