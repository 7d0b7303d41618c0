"""A program as a change to its owner's file: their bytes wherever nothing has changed."""

import codecs
import difflib
import re
from collections import Counter

from paircoder.records.blobs import Blobs
from paircoder.records.projects import Origin
from toolchains import notebooks

PATCH = "changes.patch"

_NO_NEWLINE = b"\n\\ No newline at end of file\n"


def differs(name: str, original: bytes, program: str) -> bool:
    """Quickly, whether `rewritten` would change the file."""
    program = _as_file(name, original, program)
    texts = (original.removeprefix(codecs.BOM_UTF8), program.encode(errors="replace"))
    old, new = ([*map(bytes.rstrip, each.rstrip(b"\r\n").splitlines())] for each in texts)
    return old != new


def rewritten(name: str, original: bytes, program: str) -> bytes:
    """Keeps the file's byte order mark, line ends, trailing spaces and way of ending."""
    program = _as_file(name, original, program)
    mark = codecs.BOM_UTF8 if original.startswith(codecs.BOM_UTF8) else b""
    body = original.removeprefix(mark)
    end = next(iter(Counter(re.findall(rb"\r\n|\r|\n", body)).most_common(1)), (b"\n",))[0]
    text = body.rstrip(b"\r\n")
    old = (text + end).splitlines(keepends=True)
    new = program.encode(errors="replace").rstrip(b"\n").splitlines()
    lines: list[bytes] = []
    # `autojunk` leaves common lines unmatched, but without it a long file takes minutes.
    matcher = difflib.SequenceMatcher(
        None, [*map(bytes.rstrip, old)], [*map(bytes.rstrip, new)], autojunk=len(old) > 5000
    )
    for kind, old_start, old_end, start, stop in matcher.get_opcodes():
        lines += old[old_start:old_end] if kind == "equal" else (it + end for it in new[start:stop])
    return mark + b"".join(lines).rstrip(b"\r\n") + body[len(text) :]


def _as_file(name: str, original: bytes, program: str) -> str:
    """A notebook's program goes back into its cells."""
    if not notebooks.is_named(name):
        return program
    return notebooks.with_script(name, original.decode("utf-8-sig", "replace"), program)


def patch(origin: Origin, program: str, blobs: Blobs) -> bytes:
    """For `git apply` or `patch -p1` at the project's top. Empty if nothing has changed."""
    original, name = blobs.get(origin.content), origin.name.encode()
    name += b"\t" * (b" " in name)  # as git marks the end of such a name
    texts = original, rewritten(origin.name, original, program)
    old, new = (re.findall(rb".*\n|.+", each) for each in texts)
    lines = difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name, b"b/" + name)
    return b"".join(line if line.endswith(b"\n") else line + _NO_NEWLINE for line in lines)


def patch_file(origin: Origin | None, program: str, blobs: Blobs) -> dict[str, bytes]:
    """For a folder of results, if the user gave a program to start from."""
    return {PATCH: patch(origin, program, blobs)} if origin else {}
