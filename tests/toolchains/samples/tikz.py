from tests.toolchains.samples import Samples


def _picture(body):
    return f"\\begin{{tikzpicture}}\n{body}\n\\end{{tikzpicture}}\n"


_DISCS = r"""\def\gap{1.5cm}
\newcommand{\radius}{0.5}
\definecolor{sea}{HTML}{0088CC}
\fill[sea] (0,0) circle (\radius) (\gap,0) circle (0.4);"""

# TeX itself refuses to write outside its folder, and cannot open a socket.
SAMPLES = Samples(
    good=_picture("\\path (0,0) rectangle (4,2);\n\\fill[red] (.2,.2) rectangle (3.8,1.8);"),
    broken=_picture("\\draw (0,0) -- (1,1);\n\\drwa (1,1) -- (2,0);"),
    fault="\\drwa",
    line=3,
    empty=_picture("\\path (0,0) rectangle (4,2);"),
    endless=_picture("\\loop\\iftrue\\repeat"),
    reading=lambda path: _picture(f"\\node {{\\input{{{path}}}}};"),
    editable={"discs": _picture(_DISCS)},
)
