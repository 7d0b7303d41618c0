"""The seat `local`: an open model on this machine, served by a child process."""

import os

from paircoder.records.local_models import LOCAL
from toolchains import InputError, SetupError
from toolchains.installing import Software, install_command

SOFTWARE = Software(
    modules=("torch", "torchvision", "transformers", "accelerate"), extras=("local",)
)


def longest_reply() -> int:
    """In tokens. Small models can repeat themselves without end."""
    given = os.environ.get("PAIRCODER_LOCAL_TOKENS", "").strip() or "4096"
    if not given.isdecimal() or not int(given):
        raise InputError("PAIRCODER_LOCAL_TOKENS is a number of tokens, such as 4096.")
    return int(given)


def require_software() -> None:
    if not SOFTWARE.present():
        raise SetupError(f"Local models are not installed. Run: {install_command(LOCAL)}")
