"""What to say when a toolchain's own software is not there."""

from toolchains.base import Toolchain
from toolchains.errors import SetupError


def require(toolchain: Toolchain) -> None:
    if not toolchain.installed():
        raise SetupError(
            f"The {toolchain.name} toolchain is not installed. Run: {toolchain.install_command}"
        )
