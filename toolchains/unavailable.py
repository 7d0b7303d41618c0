"""A stand-in for a session's toolchain that this machine lacks, so that it can still be viewed."""

from dataclasses import dataclass
from typing import NoReturn

from toolchains.base import Files, Options, Toolchain
from toolchains.errors import InputError, SetupError
from toolchains.installing import Packaged
from toolchains.names import get
from toolchains.text import quoted


@dataclass
class Unavailable(Packaged):
    name: str
    reason: str
    formats: tuple[str, ...]
    suffix, language = ".txt", "text"
    title = sample = rubric = guidance = install_command = ""

    def installed(self) -> bool:
        return False

    def run(self, program: str, inputs: Files, options: Options) -> NoReturn:
        raise SetupError(self.reason)


def get_or_stand_in(name: str, *, draws: bool) -> Toolchain:
    try:
        return get(name)
    except SetupError as error:
        reason = str(error)
    except InputError:
        reason = (
            f"This session needs the toolchain {quoted(name)}, which is not here. "
            "Install the package that has it, or name its file in PAIRCODER_TOOLCHAINS."
        )
    return Unavailable(name, reason, ("png",) if draws else ())
