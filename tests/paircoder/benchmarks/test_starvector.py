import base64

import pytest

from paircoder.benchmarks.grades import Grading
from tests.paircoder.benchmarks.contract import SECRET, Contract, write_rows
from tests.paircoder.benchmarks.figures import DISC, STRIPE, SVG, size_of
from toolchains import InputError


def write(folder, *icons):
    rows = ({"Filename": f"{SECRET}{number}", "Svg": each} for number, each in enumerate(icons))
    return write_rows(folder / "data/test-00000-of-00001.parquet", *rows)


@pytest.mark.extra
class TestStarVector(Contract):
    name, right, wrong = "starvector", DISC, STRIPE

    def write(self, folder):
        return write(folder, f"{DISC}<!-- {SECRET} -->")

    def test_an_icon_of_any_shape_lies_in_a_square(self, benchmark, tmp_path):
        wide = DISC.replace("0 0 20 20", "0 0 40 20")
        problem = next(benchmark.read(write(tmp_path, wide), None))
        assert size_of(problem.statement.target.content) == (224, 224)
        grade = benchmark.grade(wide, problem, Grading())
        assert grade.good
        assert grade.metrics["ssim"] == pytest.approx(1)

    def test_an_icon_that_cannot_be_drawn_fails_alone(self, benchmark, tmp_path):
        broken, sound = benchmark.read(write(tmp_path, "<svg", DISC), None)
        with pytest.raises(InputError, match="blank"):
            benchmark.check_set_up(broken)
        assert benchmark.grade(DISC, sound, Grading()).good

    def test_pasting_the_target_in_scores_nothing(self, benchmark, problem):
        png = base64.b64encode(problem.statement.target.content).decode()
        pasting = SVG.format(f'<image width="20" height="20" href="data:image/png;base64,{png}"/>')
        grade = benchmark.grade(pasting, problem, Grading())
        assert grade.metrics == {"render": 0, "score": 0, "ssim": 0}
        assert "pastes" in grade.detail
