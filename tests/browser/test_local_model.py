import pytest
from playwright.sync_api import expect

from tests.browser.driving import expect_said, expect_status, press, start
from tests.paircoder.children import children, until
from tests.paircoder.providers.hub import STALLING, in_place_of_the_hub

pytestmark = pytest.mark.extra


def test_a_local_model_is_offered_and_its_download_can_be_stopped(page, monkeypatch, tmp_path):
    monkeypatch.setenv("PAIRCODER_LOCAL_MODEL", STALLING)
    with in_place_of_the_hub(monkeypatch, tmp_path / "cache"):
        press(page, "Connect a model")
        page.get_by_label("Model for seat A").click()
        page.get_by_role("option", name="local").click()
        press(page, "Save")
        expect(page.locator("#seats-button")).to_contain_text(f"local/{STALLING}")

        start(page, "Two bars")
        expect_said(page, "Downloading 42 MB, once only… 25% 50%")
        press(page, "Stop")
        expect_status(page, "stopped")
        until(lambda: not children("paircoder.providers.local.worker"))

        page.locator("#seats-button button").click()
        press(page, "Test connection")
        expect(page.locator("#models-message")).to_contain_text("50%")
        page.close()
        until(lambda: not children("paircoder.providers.local.worker"))
