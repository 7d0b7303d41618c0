"""A selection is what was last clicked, however late the server answers."""

from playwright.sync_api import expect

from tests.browser.driving import press
from tests.browser.figures import ICON, ICON_DRAFT, accept_draft, click, control, line

HOLD_CLICKS = """() => {
  const ask = fetch;
  const released = new Promise((resolve) => (window.release = resolve));
  window.fetch = async (url, options) => {
    const answer = await ask(url, options);
    if (String(options?.body).includes('"spot"')) await released;
    return answer;
  };
}"""


def test_a_click_outlasts_a_round_that_settles_before_it_is_answered(model, page, tmp_path):
    accept_draft(model, page, tmp_path, ICON_DRAFT, ICON)
    click(page, "render", 0.5, 0.32)
    control(page, "Fill").fill("#0000ff")
    control(page, "Fill").press("Enter")
    expect(line(page, 3)).to_contain_text("#0000ff")

    page.evaluate(HOLD_CLICKS)
    click(page, "render", 0.5, 0.72)
    press(page, "Undo")
    expect(line(page, 3)).to_contain_text("#dd2e44")
    page.evaluate("release()")
    expect(control(page, "Fill")).to_have_value("#3b88c3")
