"""GenCAD-Code, and the Chamfer distance that it shares with 3DCodeBench."""

import io
from dataclasses import replace

import pytest
import trimesh
from PIL import Image

from paircoder.benchmarks.base import Key
from paircoder.benchmarks.grades import Grading
from paircoder.benchmarks.metrics import chamfer, models
from tests.paircoder.benchmarks.contract import SECRET, Contract, write_rows
from toolchains import InputError, Limits, SetupError
from toolchains.mesh.parts import MeshPart, as_glb

pytestmark = pytest.mark.extra

GOLDEN = f"import cadquery as cq\nsolid = cq.Workplane().box(4, 2, 1)  # {SECRET}\n"


def picture():
    image, file = Image.new("RGB", (64, 64), "white"), io.BytesIO()
    image.paste("grey", (12, 24, 52, 40))
    image.save(file, "PNG")
    return file.getvalue()


class TestGenCad(Contract):
    name = "gencad"
    right = "import cadquery as cq\nresult = cq.Workplane().box(40, 20, 10).translate((7, 0, 0))"
    wrong = "import cadquery as cq\nresult = cq.Workplane().box(1, 2, 4)"

    def write(self, folder, image=f"{SECRET}_0.png"):
        (folder / "test100_images").mkdir()
        (folder / "test100_images" / f"{SECRET}_0.png").write_bytes(picture())
        row = {"question_id": 7, "image": image, "text": "Write it.", "ground_truth": GOLDEN}
        write_rows(folder / "cadquery_test_data_subset100.jsonl", row)
        return folder

    def test_the_hub_holds_the_same_task(self, benchmark, problem, tmp_path):
        image = {"bytes": picture(), "path": "7.png"}
        row = {"deepcad_id": "0000/7", "image": image, "cadquery": GOLDEN}
        for split in ("test", "train"):
            write_rows(tmp_path / "hub" / "data" / f"{split}-00000-of-00001.parquet", row)
        assert list(benchmark.read(tmp_path / "hub", None)) == [replace(problem, id="0000/7")]

    def test_a_missing_picture_is_named(self, benchmark, tmp_path):
        with pytest.raises(InputError, match=r"lost\.png cannot be read"):
            list(benchmark.read(self.write(tmp_path, "lost.png"), None))

    def test_a_failure_counts_in_only_one_chamfer(self, benchmark, problem):
        assert benchmark.grade("1 / 0", problem, Grading()).metrics == {"run": 0, "chamfer": 1}
        right, again = (benchmark.grade(self.right, problem, Grading()) for _ in range(2))
        assert right == again
        # Among n points on an area a, the nearest is √(a / n) / 2 away. Here a is 1.75.
        assert right.metrics["chamfer"] == pytest.approx((1.75 / 4000) ** 0.5, rel=0.05)
        assert right.metrics["chamfer_of_runs"] == right.metrics["chamfer"]

    def test_the_golden_model_is_built_once(self, benchmark, problem):
        first = benchmark.golden(problem, Grading())
        assert benchmark.golden(problem, Grading()) is first

    def test_a_broken_golden_program_is_no_fault_of_the_model(self, benchmark, problem):
        broken = replace(problem, key=Key(solution="import absent"))
        with pytest.raises(SetupError, match=r"golden program does not run.*absent"):
            benchmark.check_set_up(broken)
        with pytest.raises(SetupError):
            benchmark.grade(self.right, broken, Grading())


def sheets(*heights):
    """Unit squares, one above another."""
    square = [(0, 0), (1, 0), (1, 1), (0, 1)]
    meshes = [trimesh.Trimesh([(*each, z) for each in square], [(0, 1, 2, 3)]) for z in heights]
    return as_glb([MeshPart("sheet", each.vertices, each.faces) for each in meshes])


@pytest.mark.parametrize(
    ("centre", "expected"),
    [
        ("box", 0.5 + 0.5),  # the target's sheet is midway
        ("centroid", (3 * 0.25 + 0.75) / 4 + 0.25),  # it is nearer to the three
    ],
)
def test_chamfer_is_the_sum_of_two_mean_distances(centre, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model.glb").write_bytes(sheets(0, 0, 0, 1))
    (tmp_path / "target.glb").write_bytes(sheets(9))
    assert chamfer._measure(centre) == pytest.approx({"chamfer": expected, "quality": 0}, abs=0.01)


def test_measuring_is_held_to_the_memory_limit():
    with pytest.raises(models.NoModel, match=r"cannot be measured.*[Mm]emory"):
        models.measure("builtins:bytearray", 2**31, {}, Grading(Limits(memory_gb=1)))
