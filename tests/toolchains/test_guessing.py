import pytest

from toolchains import guess


@pytest.mark.parametrize(
    ("file", "program", "name"),
    [
        ("a.py", "print(1)  # import matplotlib", "python"),
        ("a.py", "import pandas\ntable.plot()", "matplotlib"),
        ("a.py", "import matplotlib, cadquery", "cadquery"),
        ("a.py", "import matplotlib, cadquery, bpy", "blender"),
        ("a.MJS", "console.log(1)", "javascript"),
        ("a.cjs", "require('react-dom/client')", "react"),
        ("a.js", "import React from 'react'; import 'three'", "threejs"),
        ("a.jsx", "import 'three'", "react"),
        ("a.sv", "", "verilog"),
    ],
)
def test_the_suffix_and_then_the_imports_decide(file, program, name):
    assert guess(file, program) == name
