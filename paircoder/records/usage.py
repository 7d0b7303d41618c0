"""What calls cost, and how much a session may spend."""

from pydantic import Field

from toolchains.record import Record
from toolchains.text import counted

CHARACTERS_A_TOKEN = 4
"""Roughly, for when no provider has counted them."""


class Usage(Record):
    calls: int = 0
    """Those that were answered in full."""
    unfinished: int = 0
    """Calls that were cut short. They are billed too, so their share is estimated."""
    input_tokens: int = 0
    output_tokens: int = 0
    dollars: float | None = 0
    """None when a price is unknown."""
    seconds: float = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def any_calls(self) -> bool:
        return bool(self.calls or self.unfinished)

    def __add__(self, other: "Usage") -> "Usage":
        mine, theirs = self.dollars, other.dollars
        return Usage(
            calls=self.calls + other.calls,
            unfinished=self.unfinished + other.unfinished,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            dollars=None if mine is None or theirs is None else mine + theirs,
            seconds=self.seconds + other.seconds,
        )

    def __str__(self) -> str:
        time = f"{self.seconds:.1f} s" if self.seconds < 100 else f"{self.seconds / 60:.1f} min"
        if not self.any_calls:
            return f"no model calls · {time}"
        calls = counted(self.calls + self.unfinished, "call")
        tokens = f"{self.tokens / 1000:.1f}k" if self.tokens >= 1000 else str(self.tokens)
        about = "about " * bool(self.unfinished)
        calls += f", {self.unfinished:,} cut short" * bool(self.unfinished)
        return f"{calls} · {about}{tokens} tokens · {time} · {_cost(self.dollars, about)}"


class Budget(Record):
    """A time limit ends a call at once. Cost and tokens are known later, so they stop the next."""

    dollars: float | None = Field(None, gt=0)
    tokens: int | None = Field(None, gt=0)
    seconds: float | None = Field(None, gt=0)

    def spent_by(self, usage: Usage) -> str | None:
        """The limit that has been reached, in words."""
        if self.dollars and (usage.dollars or 0) >= self.dollars:
            return f"${self.dollars:g}"
        if self.tokens and usage.tokens >= self.tokens:
            return f"{self.tokens:,} tokens"
        if self.seconds and usage.seconds >= self.seconds:
            return f"{self.seconds:g} s"
        return None

    def seconds_left(self, usage: Usage) -> float | None:
        return max(0, self.seconds - usage.seconds) if self.seconds else None


def _cost(dollars: float | None, about: str) -> str:
    if dollars is None:
        return "cost unknown"
    return f"{about}${dollars:.2f}" if dollars >= 0.01 else "under $0.01"
