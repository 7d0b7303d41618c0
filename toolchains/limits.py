"""How much PairCoder accepts, and how much one verification may use."""

from typing import Literal

from pydantic import Field

from toolchains.errors import InputError
from toolchains.record import Record

MB = 1_000_000


class Limits(Record):
    picture_mb: float = Field(50, gt=0, title="Picture, MB")
    picture_megapixels: float = Field(100, gt=0, title="Picture, megapixels")
    program_mb: float = Field(1, gt=0, title="Program, MB")
    data_mb: float = Field(200, gt=0, title="Data file, MB")
    project_mb: float = Field(500, gt=0, title="Read from a project, MB")
    project_files: int = Field(5000, gt=0, title="Project, files")
    triangles: int = Field(2_000_000, gt=0, title="Mesh, triangles")
    examples: int = Field(10_000, gt=0, title="Examples")
    nesting: int = Field(50, gt=0, le=90, title="An example, levels deep")
    bundle_mb: float = Field(1000, gt=0, title="Imported bundle, MB")
    seconds: float = Field(60, gt=0, le=86_400, title="One verification, seconds")
    blender_seconds: float = Field(150, gt=0, le=86_400, title="One in Blender, seconds")
    memory_gb: float = Field(4, gt=0, le=4096, title="One verification, GB of memory")
    output_mb: float = Field(1, gt=0, title="One verification, MB printed")

    def within(self, seconds: float) -> "Limits":
        times = {name: min(seconds, getattr(self, name)) for name in ("seconds", "blender_seconds")}
        return self.model_copy(update=times)

    def too_many_triangles(self, count: int) -> str | None:
        if count <= self.triangles:
            return None
        return f"The model has {count:,} triangles, over the limit of {self.triangles:,}."

    def check_size(
        self, name: str, size: int, kind: Literal["picture", "program", "data", "project", "bundle"]
    ) -> None:
        limit = getattr(self, f"{kind}_mb")
        if size > limit * MB:
            raise InputError(
                f"{name} is {size / MB:,.1f} MB, over the limit of {limit:g} MB. "
                f"Use a smaller one, or raise {kind}_mb in the settings."
            )
