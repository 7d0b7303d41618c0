"""GenCAD-Code: a CadQuery program from a picture of a part."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import AliasChoices, Field

from paircoder.benchmarks.base import Key, Problem, Statement
from paircoder.benchmarks.metrics.chamfer import AgainstGolden
from paircoder.benchmarks.metrics.figures import ImageCell
from paircoder.benchmarks.origins import Hub
from paircoder.benchmarks.reading import TABLES, Row, beside, files_in, rows
from paircoder.inputs.files import File

_PROMPT = (
    "Model the part in the picture, which is an isometric view from (1, -1, 1) with z up. "
    "Its size and position do not matter, but its proportions and orientation do."
)


class _Row(Row):
    """Accepts the column names of the repository and of the hub."""

    id: str = Field(validation_alias=AliasChoices("question_id", "deepcad_id"))
    program: str = Field(validation_alias=AliasChoices("ground_truth", "cadquery"))
    image: str | ImageCell


class GenCad(AgainstGolden):
    name = "gencad"
    title = "GenCAD-Code"
    about = "A CadQuery program from a picture of a part"
    origin = Hub("CADCODER/GenCAD-Code", ("data/test-*.parquet",))
    evidence = "The picture; errors, views and sizes of the model, and how its silhouette matches."
    grading = "Whether it makes a solid, and its Chamfer distance from the golden program's."
    differences = (
        "The paper's Navigator sees only errors, with no views of the model.",
        "The prompt is ours, and says from where the picture was taken.",
        "Chamfer's 4,000 points are seeded; the paper's are not.",
        "The benchmark's own measure is the IoU of aligned solids, which the paper does not use.",
    )
    seconds = 60
    centre = "centroid"
    failure = 1

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[Key]]:
        for file in files_in(data, "cadquery_test_data*.jsonl", "test-*.parquet", *TABLES):
            for row in rows(file, _Row):
                if isinstance(row.image, str):
                    picture = beside(file.parent / "test100_images", row.image).content
                else:
                    picture = row.image.bytes
                target = File("part.png", picture)
                statement = Statement(toolchain="cadquery", prompt=_PROMPT, target=target)
                yield Problem(row.id, statement, Key(solution=row.program))
