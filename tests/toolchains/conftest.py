import pytest

from toolchains import sandbox


@pytest.fixture
def at_level(monkeypatch):
    """Chooses the sandbox's level. A machine that lacks it fails the test."""

    def choose(level):
        monkeypatch.setenv("PAIRCODER_SANDBOX", level)
        monkeypatch.setenv("PAIRCODER_UNCONFINED", "1")
        assert sandbox.level() == level, "docs/sandbox.md says how to get this level"
        return level

    return choose


@pytest.fixture(params=["full", "landlock"])
def confined(request, at_level):
    return at_level(request.param)


@pytest.fixture(params=["full", "landlock", "none"])
def every_level(request, at_level):
    return at_level(request.param)
