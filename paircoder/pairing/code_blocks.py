"""How models set out a reply's code in each language."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Conventions:
    tags: tuple[str, ...] = ()
    """What else a code block may be tagged."""
    whole: str = ""
    """What a whole program has, and a passage from it lacks."""
    test: str = "(?!)"
    """What gives a block away as tests of the program."""
    spans: tuple[tuple[str, str], ...] = ()
    """The pattern that opens a program with no fence, and the text that closes it."""

    def is_whole(self, code: str) -> bool:
        return re.search(self.whole, code, re.MULTILINE) is not None

    def is_test(self, code: str) -> bool:
        return re.search(self.test, code, re.MULTILINE) is not None


_SCRIPTS = ("javascript", "js", "jsx", "mjs", "node", "nodejs", "threejs", "react")
_SCRIPT_TEST = r"""["']\./(program|App)(\.jsx?)?["']|@testing-library"""

CONVENTIONS = {
    "python": Conventions(
        tags=("py", "python3", "matplotlib", "cadquery", "blender", "bpy"),
        test=r"^(from|import) program\b",
    ),
    "svg": Conventions(("xml", "html"), whole="<svg", spans=((r"<svg\s+[\w:]+\s*=", "</svg>"),)),
    "latex": Conventions(
        tags=("tex", "tikz", "pgfplots"),
        whole=r"\\begin\{(document|tikzpicture)\}",
        spans=(
            (r"^\\documentclass", r"\end{document}"),
            (r"^\\(usetikzlibrary|begin\{tikzpicture\})", r"\end{tikzpicture}"),
        ),
    ),
    "openscad": Conventions(tags=("scad", "c")),
    "json": Conventions(tags=("jsonc",), whole='"parts"', spans=((r"^\{", "}"),)),
    "jsonl": Conventions(tags=("json", "jsonlines", "ndjson")),
    "verilog": Conventions(
        tags=("systemverilog", "sv", "v"),
        whole=r"\bendmodule\b",
        test=r"^[ \t]*module\s+\w+\s*(\(\s*\)\s*)?;",  # a bench has no ports
        spans=((r"^(`timescale|module\s+\w+\s*[(#;])", "endmodule"),),
    ),
    "html": Conventions(
        tags=("htm", "xhtml"),
        whole="(?i)<(!doctype|html|body)",
        spans=(("(?i)<(!doctype html|html)", "</html>"),),
    ),
    "jsx": Conventions(_SCRIPTS, whole=r"\bexport\s+default\b", test=_SCRIPT_TEST),
    "javascript": Conventions(_SCRIPTS, test=_SCRIPT_TEST),
    "cpp": Conventions(tags=("c++", "cc", "cxx", "c"), whole=r"^[ \t]*#[ \t]*include"),
    "java": Conventions(whole=r"\b(class|record|enum)\s"),
}
