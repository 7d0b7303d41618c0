import pytest

from paircoder import InputError, Limits, SetupError
from paircoder.records.seats import choose_seats
from sessions import home as folders
from sessions.preferences import FILE, Preferences


def test_preferences_start_as_defaults_and_are_kept(home):
    assert Preferences.load(home) == Preferences()
    chosen = Preferences(seats=choose_seats("one", "two"), limits=Limits(seconds=5))
    chosen.save(home)
    assert Preferences.load(home) == chosen
    assert [path.name for path in home.iterdir()] == [FILE]


def test_a_file_saved_by_notepad_sets_only_what_it_names(home):
    (home / FILE).write_bytes(b'\xef\xbb\xbf{\r\n"limits": {"seconds": 5}\r\n}')
    assert Preferences.load(home).limits == Limits(seconds=5)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b'{"limits": {"seconds": 5,}}', "line 1"),
        (b'{"limits": {"second": 5}}', "limits: second:"),
        (b'{"limits": {"seconds": 0}}', "limits: seconds: .*greater than 0"),
        (b'{"seats": {"A": {"model": "one"}}}', "seats: .*at least 2"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_mistake_is_named(home, content, reason):
    (home / FILE).write_bytes(content)
    with pytest.raises(InputError, match=f"{FILE}.*{reason}"):
        Preferences.load(home)


def test_a_file_that_cannot_be_read_or_written_is_named(home):
    (home / FILE).mkdir()
    with pytest.raises(SetupError, match=f"{FILE} cannot be read"):
        Preferences.load(home)
    with pytest.raises(SetupError, match=f"{FILE} cannot be written"):
        Preferences().save(home)


def test_home_is_made_private_or_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("PAIRCODER_HOME", str(tmp_path / "new"))
    assert folders.home().stat().st_mode & 0o077 == 0
    (tmp_path / "file").touch()
    monkeypatch.setenv("PAIRCODER_HOME", str(tmp_path / "file"))
    with pytest.raises(SetupError, match="Set PAIRCODER_HOME"):
        folders.home()
