"""Inside a worker: bundles a component, shows it, and weighs that against its tests."""

import bisect
import json
import re
import subprocess
from functools import partial
from pathlib import Path

from toolchains.base import Diagnostic, Files, Options, Result, warning
from toolchains.browser.site import INDEX, Website
from toolchains.browser.visit import Unsettled, is_blank, visit
from toolchains.errors import SetupError
from toolchains.react import jest
from toolchains.text import shorten

_HERE = Path(__file__).parent
_BUNDLE = "bundle.js"
_MOST_SHOWN = 5
_EXPORTS = re.compile(r"^\s*export\s+default\b|\bas\s+default\b|^\s*module\.exports\s*=", re.M)
_DEFINES = re.compile(
    r"^(?:export\s+)?(?:function|class|const|let|var)\s+([A-Z]\w*[a-z]\w*)\b(?!\s*=\s*[\[{])", re.M
)
_NOTHING_TO_SHOW = "By itself the component shows nothing, so there is no picture."


def check(program: str, tests: bytes | None, data: Files, options: Options) -> Result:
    Path("program.jsx").write_text(_with_default_export(program), errors="replace")
    bundling = subprocess.run(["node", _HERE / "bundle.cjs"], input=b"", capture_output=True)
    if bundling.returncode:
        cause = bundling.stderr.decode(errors="replace").strip()
        raise SetupError(shorten(f"This machine cannot run esbuild: {cause}"))
    built = json.loads(Path("built.json").read_text())
    notes = [
        Diagnostic(**each | {"message": shorten(each["message"])})
        for each in built["diagnostics"][:_MOST_SHOWN]
    ]
    if "origins" not in built:
        return Result(diagnostics=tuple(notes))
    files = {**data, INDEX: (_HERE / INDEX).read_bytes(), _BUNDLE: Path(_BUNDLE).read_bytes()}
    site = Website(files, program, partial(_origin, built["origins"]))
    show = partial(visit, site, options.size, options.format)
    if tests is None:
        return show().adding(*notes)
    with jest.started(tests) as finish:
        shown = show().adding(*notes)
        return shown if isinstance(shown, Unsettled) else _judged_by(finish(), shown, options)


def _with_default_export(program: str) -> str:
    """`App`, or else the last component that it defines. Its lines stay where they are."""
    names = _DEFINES.findall(program)
    if _EXPORTS.search(program) or not names:
        return program
    return f"{program}\n;export default {'App' if 'App' in names else names[-1]};\n"


def _judged_by(tested: Result, shown: Result, options: Options) -> Result:
    """Tests can supply props and a server. In the browser, without those, it may well fail."""
    alone = [
        warning(f"Shown by itself in a browser: {each.message}", each.line)
        if each.severity == "error"
        else each
        for each in shown.diagnostics
    ]
    png = shown.artifacts.get("png")
    if options.format == "png" and (png is None or is_blank(png)):
        shown = Result(facts=(_NOTHING_TO_SHOW,))
    return shown.model_copy(
        update={"diagnostics": (*tested.diagnostics, *alone), "tests": tested.tests}
    )


def _origin(stretches: list[list[int]], name: str, line: int, column: int) -> int | None:
    """Each stretch has where it begins in the bundle, and its line in the program, or 0."""
    after = bisect.bisect_right(stretches, [line, column], key=lambda each: each[:2])
    return (stretches[after - 1][2] or None) if after and name == _BUNDLE else None
