"""A batch as one HTML file, drawn by the inspector's own templates. It needs no script."""

import io
from dataclasses import asdict, dataclass
from datetime import date

from markupsafe import escape
from PIL import Image

from paircoder.records.blobs import Blob
from sessions.batches import Batch, Selection
from ui.page.benchmarks.inspection import Inspection, ViewParameters
from ui.page.markup import data_url, source

MOST_CASES = 200
_LONGEST_SIDE = 360


@dataclass(frozen=True)
class StaticReport(Inspection):
    page_size: int = MOST_CASES
    live: bool = False

    @property
    def day(self) -> date:
        return date.fromtimestamp(self.batch.created)

    def picture(self, blob: Blob) -> str:
        image, shrunk = Image.open(io.BytesIO(self.batch.runner.store.get(blob))), io.BytesIO()
        image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        image.convert("RGB").save(shrunk, "JPEG", quality=85)
        return data_url(shrunk.getvalue())

    def html(self) -> str:
        style = source("css", ("standalone", "base", "benchmarks", "cases"))
        page = self.draw("report", style=style, progress=self.batch.progress())["report"]
        for number, name in enumerate(self._addresses(), 1):
            page = page.replace(escape(name), f"private model {number}")
        return page

    def _addresses(self) -> list[str]:
        """The models whose name is an address or a folder, the longest first."""
        plans = [each.plan for each in (self.batch, self.against) if each]
        seats = [seat for plan in plans for arm in plan.arms for seat in arm.seats.values()]
        names = (seat.model for seat in [*seats, self.batch.plan.judge] if seat)
        return sorted(dict.fromkeys(name for name in names if "//" in name), key=len, reverse=True)


def report_page(batch: Batch, selection: Selection) -> str:
    """The figures are those of the whole batch. `selection` picks the cases that are shown."""
    return StaticReport(batch, ViewParameters(**asdict(selection))).html()
