"""Lints JavaScript files with Biome, and checks their types with TypeScript.

The files in `unchecked.txt` are older than these checks, and are left as they are.
"""

import re
import subprocess
from pathlib import Path

import pytest

from toolchains.installing import CHECKOUT

pytestmark = pytest.mark.extra

HERE = Path(__file__).parent
UNCHECKED = (HERE / "unchecked.txt").read_text().split()
FOLDERS = ("ui", "sessions", "paircoder", "toolchains", "tests", "benchmarks")
TOOLS = HERE / "node_modules"
LINT = "lint --error-on-warnings --colors=off"
CHECK_TYPES = (
    "--allowJs --checkJs --strict --noEmit --skipLibCheck --pretty false "
    "--target es2023 --module preserve --moduleDetection force --types node"
)


def scripts(root):
    return sorted(
        path.relative_to(root).as_posix()
        for folder in FOLDERS
        for path in (root / folder).rglob("*")
        if path.suffix in (".js", ".mjs", ".cjs", ".jsx") and "node_modules" not in path.parts
    )


def complaints(root, tool, options, files):
    if not files:
        return ""
    command = [TOOLS / ".bin" / tool, *options, *files]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    return (done.stdout + done.stderr or f"{tool} failed") if done.returncode else ""


def faults(root):
    assert TOOLS.is_dir(), "Biome and TypeScript are not installed. Run: ./run test --all"
    new = [each for each in scripts(root) if each not in UNCHECKED]
    typed = [each for each in new if not each.endswith(".jsx")]  # React's types are not here
    printed = complaints(
        root, "tsc", [*CHECK_TYPES.split(), "--typeRoots", TOOLS / "@types"], typed
    )
    # TypeScript also reports on the old files that a new one imports.
    of_types = [
        each for each in re.split(r"\n(?=\S)", printed) if each.partition("(")[0] not in UNCHECKED
    ]
    return complaints(root, "biome", LINT.split(), new) + "\n".join(of_types)


def test_new_files_have_no_faults():
    assert faults(CHECKOUT) == ""


def test_the_list_of_old_files_names_only_files_that_exist():
    assert set(UNCHECKED) <= set(scripts(CHECKOUT))


@pytest.fixture
def page_scripts(tmp_path):
    """A folder with an old file, which would fail both checks."""
    (folder := tmp_path / "ui/page/static/js").mkdir(parents=True)
    (folder / "dom.js").write_text("export function half(n) { debugger; return n / 2; }\n")
    return folder


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("debugger;", "noDebugger"),
        ("const unused = 1;", "noUnusedVariables"),
        ("document.title = 1;", "TS2322"),
        ("export const twice = (n) => 2 * n;", "TS7006"),
        ("import { absent } from './dom.js';\nabsent();", "TS2305"),
    ],
)
def test_a_faulty_new_file_is_caught(script, fault, page_scripts, tmp_path):
    (page_scripts / "new.js").write_text(script)
    assert fault in faults(tmp_path)


def test_sound_new_files_pass_and_may_import_an_old_one(page_scripts, tmp_path):
    (page_scripts / "new.js").write_text(
        "import { half } from './dom.js';\ndocument.title = String(half(4));\n"
    )
    (page_scripts / "new.cjs").write_text("module.exports = require('node:path').sep;\n")
    assert faults(tmp_path) == ""
