import os
import re

import pytest
from hypothesis import settings

from tests.endpoint import scripted

pytest_plugins = ["tests.tiers"]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's own sessions, models or keys."""
    for name in filter(re.compile(r"^PAIRCODER_|_API_KEY$").search, list(os.environ)):
        monkeypatch.delenv(name)
    folder = tmp_path / "home"
    monkeypatch.setenv("PAIRCODER_HOME", str(folder))
    folder.mkdir()
    return folder


@pytest.fixture(autouse=True)
def patient_fit(monkeypatch):
    """What Fit finds must not depend on how busy the machine is."""
    for search in ("shapes.ShapeSearch", "charts.ChartSearch"):
        monkeypatch.setattr(f"paircoder.fit.{search}.seconds", 250)


@pytest.fixture
def endpoint():
    with scripted() as running:
        yield running
