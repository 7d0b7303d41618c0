"""A change to a person's file touches only the lines that differ."""

import codecs
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paircoder import File, MemoryStore
from paircoder.export.patches import differs, patch, rewritten
from paircoder.inputs.files import text_of
from paircoder.records.projects import Origin

lines = st.lists(st.sampled_from(["a = 1", "é = 2", "    b()", "", "\f# page"]), max_size=8)
CHANGES = {
    b"a\r\nb\r\nc\r\n": b"a\r\nB\r\nc\r\nd\r\n",
    b"a\nb\nc": b"a\nB\nc\nd",
    b"a\rb\rc\r": b"a\rB\rc\rd\r",
    b"a \nb\r\nc\t\r\n\r\n": b"a \nB\r\nc\t\r\nd\r\n\r\n",
    codecs.BOM_UTF8 + b"a\nb\nc\n": codecs.BOM_UTF8 + b"a\nB\nc\nd\n",
}


@pytest.mark.parametrize(("original", "wanted"), CHANGES.items())
def test_a_file_keeps_its_form_and_git_makes_the_same_of_the_patch(tmp_path, original, wanted):
    assert rewritten("plot.py", original, "a\nB\nc\nd\n") == wanted
    (path := tmp_path / "my figs/plöt.py").parent.mkdir()
    path.write_bytes(original)
    store = MemoryStore()
    made = patch(Origin(name="my figs/plöt.py", content=store.put(original)), "a\nB\nc\nd\n", store)
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=made, cwd=tmp_path, check=True)
    assert path.read_bytes() == wanted


@given(lines, lines, st.sampled_from(["\n", "\r\n"]), st.integers(0, 2))
def test_the_file_reads_as_the_program_and_stays_as_it_is_if_they_agree(old, new, end, ends):
    original = (end.join([*old, "last"]) + end * ends).encode()
    program, same = "\n".join([*new, "last"]), text_of(File("a.py", original))
    written = rewritten("plot.py", original, program)
    assert text_of(File("a.py", written)).rstrip("\n") == program
    assert differs("plot.py", original, program) == (written != original)
    assert rewritten("plot.py", original, same) == original
