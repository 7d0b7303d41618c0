import pytest


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("paircoder.seats.model.RETRY_SECONDS", (0.01, 0.02, 0.03))
