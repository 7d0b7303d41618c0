"""What a session keeps of its target."""

from typing import Any, Literal

from pydantic import Field

from paircoder.inputs import vectors
from paircoder.inputs.files import Source, load, name_of
from paircoder.inputs.parts import part_of
from paircoder.inputs.targets import rasterise, read_target
from paircoder.records.blobs import Blob, Blobs
from paircoder.records.meshes import Mesh, is_mesh, read_mesh, store_mesh
from paircoder.records.pictures import Picture, store_picture, store_preview
from toolchains import Limits
from toolchains.boxes import Box
from toolchains.chart import Chart
from toolchains.rasters import as_png
from toolchains.record import Record

_LARGE = (3072, 3072)

Keep = Literal["pixels", "values", "values or shapes", "values and shapes"]
"""Of a PDF or an SVG."""


class Target(Record):
    name: str
    picture: Picture
    transparent: bool = False
    shrunk_by: float = Field(1, ge=1)
    mesh: Mesh | None = None
    """If there is a mesh, `picture` is a view of it."""
    facts: tuple[str, ...] = ()
    part: str = ""
    """Of a document, as in "Figure 3"."""
    chart: Blob | None = None
    """A vector figure's description, for `open_chart`. It may have texts and no panels."""
    series: int = 0
    """How many series the description has."""
    close_ups: tuple[Blob, ...] = ()
    """Of each panel, where the picture shows them too small."""
    drawing: Blob | None = None
    """A vector figure's own shapes and text, as an SVG program."""
    large: Blob | None = None
    """A vector figure with more pixels than `picture`, to be looked at closely."""

    @property
    def title(self) -> str:
        return f"{self.name}, {self.part}" if self.part else self.name


def open_chart(blobs: Blobs, target: Target | None) -> Chart | None:
    return Chart.model_validate_json(blobs.get(target.chart)) if target and target.chart else None


def store_target(
    source: Source,
    blobs: Blobs,
    limits: Limits,
    page: int | None = None,
    crop: Box | None = None,
    keep: Keep = "values",
    zoomable: bool = False,
) -> tuple[Target, tuple[str, ...]]:
    if is_mesh(name_of(source)):
        file = load(source, limits, "data")
        shown = read_mesh(file.name, file.content, limits)
        mesh, portrait = store_mesh(blobs, shown)
        return Target(name=file.name, picture=portrait, mesh=mesh, facts=shown.facts), ()
    file = load(source, limits, "picture")
    part = part_of(file.name, file.content, limits, page, crop)
    loaded = read_target(file.name, file.content, limits, part)
    picture = store_picture(blobs, loaded.image, ground=loaded.ground)
    clear = loaded.image.getchannel("A").getextrema()[0] == 0
    fields: dict[str, Any] = {"transparent": clear, "shrunk_by": loaded.shrunk_by}
    notes = part.notes + loaded.notes
    if loaded.is_vector and zoomable:
        large, _ = rasterise(file.name, file.content, limits, part, _LARGE)
        fields["large"] = blobs.put(as_png(large, compress_level=3))
    if loaded.is_vector and keep != "pixels":
        chart, unread = vectors.described(file.name, file.content, part, limits)
        notes += unread
        if chart:
            panels = vectors.close_ups(file.name, file.content, part, chart, picture.width, limits)
            fields["chart"] = blobs.put(chart.model_dump_json(exclude_defaults=True).encode())
            fields["series"] = len(chart.series)
            fields["close_ups"] = tuple(store_preview(blobs, each) for each in panels)
        wants_shapes = keep == "values and shapes" or (
            keep != "values" and not fields.get("series")
        )
        if wants_shapes and (svg := vectors.own_shapes(file.content, part, limits)):
            fields["drawing"] = blobs.put(svg)
    return Target(name=file.name, part=part.label, picture=picture, **fields), notes
