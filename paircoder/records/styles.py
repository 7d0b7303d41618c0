"""A house style as it is stored: with the files of its fonts."""

from pydantic import Field

from paircoder.records.blobs import Blob
from paircoder.records.settings import checked
from toolchains.record import Record
from toolchains.style import Style

MOST_FONTS = 40


class Font(Record):
    file: str = Field(pattern=r"^\w[\w ]{0,62}-[A-Za-z]{1,20}\.[ot]tf$")
    """As in `Source Serif 4-BoldItalic.ttf`."""
    content: Blob

    @property
    def family(self) -> str:
        return self.file.partition("-")[0]

    @property
    def face(self) -> str:
        return self.file.partition("-")[2].partition(".")[0]


class HouseStyle(Style):
    id: str = Field("", pattern=r"^[\w-]{0,40}$")
    """Of the saved style that it is, or is a copy of."""
    fonts: tuple[Font, ...] = Field((), max_length=MOST_FONTS)

    @property
    def families(self) -> list[str]:
        return [*dict.fromkeys([self.font, *(each.family for each in self.fonts)])]

    def at(self, width_mm: float) -> "HouseStyle":
        return checked(HouseStyle, **dict(self) | {"width_mm": width_mm})

    def is_like(self, other: "HouseStyle", *but: str) -> bool:
        """The same, whatever a figure's own width and these fields."""
        ignored = {"width_mm", *but}
        return self.model_dump(exclude=ignored) == other.model_dump(exclude=ignored)
