"""What passes between PairCoder and the process that holds the models."""

from paircoder.embeddings.record import Metric, Similarity
from toolchains.record import Record


class PngPair(Record):
    metric: Metric
    model: str
    pictures: tuple[bytes, bytes]

    def unavailable(self, reason: str) -> Similarity:
        return Similarity(metric=self.metric, model=self.model, reason=reason)


class Rating(Record):
    similarity: Similarity
    lasting: bool = False
    """The model itself failed, so it would fail on other pictures too."""
