"""What a user has set, kept as `settings.json`. Never a key."""

from pathlib import Path

from pydantic import Field, ValidationError

from paircoder.records.seats import Seats
from paircoder.runtime.files import write_whole
from toolchains import InputError, Limits, SetupError
from toolchains.record import Record
from toolchains.text import must_be_utf8

FILE = "settings.json"


class Preferences(Record):
    seats: Seats | None = Field(None, min_length=2)
    """The page's seats, once they have been chosen there."""
    limits: Limits = Limits()

    @classmethod
    def load(cls, home: Path) -> "Preferences":
        path = home / FILE
        try:
            with must_be_utf8(str(path)):
                return cls.model_validate_json(path.read_text("utf-8-sig"))
        except FileNotFoundError:
            return cls()
        except OSError as unreadable:
            raise SetupError(f"{path} cannot be read: {unreadable.strerror}.") from None
        except ValidationError as invalid:
            error = invalid.errors()[0]
            place = "".join(f" {name}:" for name in error["loc"])
            raise InputError(f"{path}:{place} {error['msg']}.") from None

    def save(self, home: Path) -> None:
        try:
            write_whole(home / FILE, self.model_dump_json(indent=2).encode())
        except OSError as error:
            raise SetupError(f"{home / FILE} cannot be written: {error.strerror}.") from None
