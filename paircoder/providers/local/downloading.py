"""Fetches a model into Hugging Face's cache, and says how far it has got."""

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from huggingface_hub import errors, snapshot_download
from tqdm import tqdm  # type: ignore[import-untyped]

from toolchains import SetupError

# No code and no pickles, and none of the other formats that repositories keep in folders.
_FILES: dict[str, Any] = {
    "allow_patterns": ["*.safetensors", "*.json", "*.jinja", "*.txt", "*.model"],
    "ignore_patterns": ["*/*"],
}
_STEP_PERCENT = 5


def download(name: str, progress: Callable[[str], None]) -> str:
    """The model's folder. One that is there already needs no connection."""
    with contextlib.suppress(errors.LocalEntryNotFoundError, errors.IncompleteSnapshotError):
        cached = str(snapshot_download(name, local_files_only=True, **_FILES))
        if any(Path(cached).glob("*.safetensors")):  # another tool may have fetched only a config
            return cached
    try:
        files = snapshot_download(name, dry_run=True, **_FILES)
        size = sum(each.file_size or 0 for each in files if each.will_download)
        amount = f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
        progress(f"Downloading {amount}, once only…")
        return str(snapshot_download(name, tqdm_class=_bar(size, progress), **_FILES))
    except Exception as error:
        raise SetupError(f"{name} could not be downloaded. {_advice(error)}") from error


def _advice(error: BaseException) -> str:
    cause = error.__cause__ or error
    if any(isinstance(each, errors.GatedRepoError) for each in (error, cause)):
        return "Accept its terms on Hugging Face, and set HF_TOKEN."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}. HF_HOME says where it is kept."
    return "Check the name, and the connection to Hugging Face."


def _bar(size: int, progress: Callable[[str], None]) -> Any:
    """The hub keeps several progress bars, of files and of bytes. The furthest is reported."""
    lock, told = threading.Lock(), 0

    class Bar(tqdm):  # type: ignore[misc]
        def update(self, n: float | None = 1) -> None:
            nonlocal told
            with lock:
                self.n += n or 0
                percent = min(100, int(100 * self.n / max(size, 1)))
                if self.unit == "B" and percent >= told + _STEP_PERCENT:
                    told = percent - percent % _STEP_PERCENT
                    progress(f"{told}%")

    return Bar
