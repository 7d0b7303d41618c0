"""What the files that are dropped together on the empty page are taken to be for."""

import re

import pytest

from ui.page.attachments import Attachment
from ui.page.roles import SCRIPT, assigned


def roles_of(given, drawings=("flow.svg",)):
    """`given` has names, each with its chosen role after `=`."""
    parts = (each.partition("=") for each in given.split())
    files = [Attachment(name=name, role=role or "auto") for name, _, role in parts]
    return " ".join(each.role for each in assigned(files, lambda file: file.name in drawings))


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("Figure.PNG", "target"),
        ("paper.pdf sales.xlsx", "look data"),
        ("paper.pdf=target sales.xlsx", "target data"),
        ("part.stl sizes.csv", "target data"),
        ("chart.svg", "target"),
        ("flow.svg", "code"),
        ("flow.svg sketch.jpg", "code target"),
        ("flow.svg plot.py", "target code"),
        ("flow.svg paper.zip", "target project"),
        ("flow.svg sales.csv", "look data"),
        ("plot.ipynb map.geojson values.json", "code data data"),
        ("adder.v adder_tb.v", "code tests"),
        ("test_median.py median.py", "tests code"),
        ("cases.jsonl", "tests"),
        ("old.png new.png", "unused target"),
        ("old.png=look new.png", "look unused"),
        ("logo.png=data sketch.png", "data target"),
    ],
)
def test_roles_follow_from_the_files_together(given, wanted):
    assert roles_of(given) == wanted


def test_only_programs_that_are_not_tests_make_a_project_of_loose_files():
    names = ["a.py", "latest.py", "test_a.py", "a_test.cpp", "a.test.jsx", "a.svg", "a.py.csv"]
    assert [each for each in names if re.search(SCRIPT, each)] == ["a.py", "latest.py"]
