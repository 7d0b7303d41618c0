"""How alike a trained model finds two pictures."""

from typing import Literal

from toolchains.record import Record

Metric = Literal["CLIP", "SigLIP-2", "DINOv2"]


class Similarity(Record):
    metric: Metric
    model: str
    value: float | None = None
    """The cosine of the two pictures' embeddings. None means unavailable, and `reason` says why."""
    reason: str = ""

    def __str__(self) -> str:
        found = f"unavailable. {self.reason}" if self.value is None else f"{self.value:.3f}."
        return f"{self.metric} is {found}"
