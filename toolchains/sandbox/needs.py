"""What a toolchain's workers are given beyond the bare sandbox."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Needs:
    readable: tuple[Path, ...] = ()
    """Software and its settings, outside the usual folders. What does not exist is left out."""
    environment: Mapping[str, str] = field(default_factory=dict)
    reserves_addresses: bool = False
    """It maps far more than it uses, as a JVM and V8 do, so only its real memory is limited."""
    python: str = sys.executable
    """The interpreter that runs the worker itself."""
