import io

import pytest
from PIL import Image, ImageOps

from paircoder.benchmarks.grades import Grading
from tests.paircoder.benchmarks.contract import SECRET, Contract, write_rows
from tests.paircoder.benchmarks.figures import drawn
from tests.paircoder.embeddings.pictures import encoded
from toolchains import InputError, SetupError
from toolchains.rasters import on_white

pytestmark = pytest.mark.extra

DOCUMENT = r"""\documentclass[tikz]{standalone}
\begin{document}\begin{tikzpicture}
%s
\end{tikzpicture}\end{document}
"""
DISCS = DOCUMENT % r"\fill[blue] (0,0) circle (1); \fill[red] (3,0) circle (1);"


def padded(program):
    """The benchmark's pictures are squares."""
    picture = on_white(Image.open(io.BytesIO(drawn(program, "tikz"))))
    return encoded(ImageOps.pad(picture, (300, 300), color="white"))


def write(folder, code=f"{DISCS}% {SECRET}", picture=None):
    image = {"bytes": picture or padded(DISCS), "path": None}
    row = {"caption": "A blue disc, and a red one.", "code": code, "image": image}
    write_rows(folder / "data/test-00000-of-00001.parquet", row, row)
    write_rows(folder / "data/train-00000-of-00001.parquet", row)
    return folder


class TestDaTikZ(Contract):
    name, right = "datikz", DISCS
    wrong = DOCUMENT % r"\draw[green, thick] (0,0) -- (1,2) -- (2,0) -- cycle;"

    def write(self, folder):
        return write(folder)

    def test_the_agents_get_only_a_caption_of_the_test_split(self, benchmark, tmp_path):
        first, second = benchmark.read(write(tmp_path), None)
        assert (first.id, second.id) == ("0", "1")
        assert not first.statement.target
        assert not first.open_book
        assert benchmark.portrait(first, Grading()) == padded(DISCS)

    def test_a_damaged_picture_is_found_before_a_model_is_paid(self, benchmark, tmp_path):
        problem = next(benchmark.read(write(tmp_path, picture=b"cut short"), None))
        with pytest.raises(InputError, match="cannot be read"):
            benchmark.check_set_up(problem)

    def test_a_package_that_the_solution_lacks_is_a_fault_of_set_up(self, benchmark, tmp_path):
        code = DISCS.replace(r"\begin{document}", r"\usepackage{unheardof}\begin{document}")
        with pytest.raises(SetupError, match="tlmgr install unheardof"):
            benchmark.grade(code, next(benchmark.read(write(tmp_path, code), None)), Grading())
