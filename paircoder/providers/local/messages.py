"""What passes between PairCoder and a local model's process."""

from toolchains.record import Record


class ServerRequest(Record):
    weights: str
    key: str
    """Made up for this server, which answers nobody without it."""


class Address(Record):
    url: str
    model: str
    key: str
    sees: bool


class News(Record):
    progress: str = ""
    failure: str = ""
    address: Address | None = None
