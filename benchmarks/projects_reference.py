"""What each plotting script of a repository draws with plain Python. For `projects.py`."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

PLAIN = Path(__file__).with_name("projects_plain.py")
SECONDS = 60
_DRAWS = re.compile(r"savefig|\bplt\.show\(")
_ENVIRONMENT = {"MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}


def scripts_in(repository):
    files = [*repository.rglob("*.py"), *repository.rglob("*.ipynb")]
    shown = (each for each in files if ".ipynb_checkpoints" not in each.parts)
    return sorted(each for each in shown if _DRAWS.search(each.read_text(errors="replace")))


def reference(repository, script, python, cache):
    """The folder with its picture and parts, or None if it draws nothing. It is made once."""
    out = cache / repository.name / script.relative_to(repository)
    if not (out / "log.txt").exists():
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(shutil.copytree(repository, Path(scratch, repository.name)))
            log = _draw(python, copy / script.relative_to(repository), copy, out)
        (out / "log.txt").write_text(log)
    return out if (out / "parts.json").exists() else None


def _draw(python, script, root, out):
    """From the script's own folder, or else from the repository's."""
    for folder in dict.fromkeys([script.parent, root]):
        error = _run([python, PLAIN, script, out], folder, SECONDS)
        if not re.match(r"FileNotFoundError|OSError", error):
            break
    if error or not (takes := json.loads((out / "takes.json").read_text())):
        return error or "It draws nothing."
    how = next(each for each in ("saved", "shown", "open") if each in takes)
    last = len(takes) - takes[::-1].index(how)
    error = _run([python, PLAIN, script, out, str(last)], folder, 10 * SECONDS)
    return error or f"It draws, from {folder.relative_to(root)}"


def _run(command, folder, seconds):
    """The last line of its error, if it has one."""
    try:
        ended = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | _ENVIRONMENT | {"PYTHONPATH": ""},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        return f"It takes over {seconds} s."
    return (ended.stderr.strip() or "It failed.").rpartition("\n")[2] if ended.returncode else ""
