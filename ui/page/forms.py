"""What the settings and fork dialogs send, and what it means for a session."""

from typing import Literal

from pydantic import BaseModel, Field

from paircoder import Settings, State
from paircoder.records.seats import HUMAN, SeatId, Seats, SeatSpec
from paircoder.records.settings import checked
from toolchains import InputError
from ui.page.site import Site

Occupant = Literal["same", "human", "builtin", "A", "B", "other"]
"""`A` and `B` are the seats under Models."""


def amount(typed: str | None) -> str | None:
    """A budget as it was typed. Empty means no limit."""
    return (typed or "").strip(" $") or None


class SettingsForm(BaseModel):
    seat_A: Occupant = "same"
    seat_B: Occupant = "same"
    name_A: str = Field("", max_length=200)
    name_B: str = Field("", max_length=200)
    """A person's name, or another model's."""
    policy: Literal["err", "fixed", "time", "none"] = "none"
    every: str = "1"
    rounds: str = "4"
    coach: bool = False
    fit: bool = False
    """A discovery's dialog leaves those five out."""
    approval: bool
    dollars: str
    tokens: str
    seconds: str
    prompt: str

    def settings(self, state: State) -> Settings:
        budget = {name: amount(getattr(self, name)) for name in ("dollars", "tokens", "seconds")}
        typed = self.model_dump(include={"rounds", "approval", "coach", "fit"}, exclude_unset=True)
        typed |= {} if state.discovery else {"switch": self._switch()}
        return checked(Settings, **dict(state.settings) | typed | {"budget": budget})

    def seats(self, state: State, site: Site) -> Seats:
        return {name: self._seat(name, seat, site) for name, seat in state.seats.items()}

    def _switch(self) -> str:
        if self.policy == "none":
            return "none"
        try:
            return f"{self.policy}{round(float(self.every) * (60 if self.policy == 'time' else 1))}"
        except (ValueError, OverflowError):
            raise InputError("Say how often the roles swap, as a number.") from None

    def _seat(self, name: SeatId, now: SeatSpec, site: Site) -> SeatSpec:
        occupant: Occupant = getattr(self, f"seat_{name}")
        typed = " ".join(getattr(self, f"name_{name}").split())
        match occupant:
            case "same":
                return now
            case "human":
                return SeatSpec(model=HUMAN, name=typed)
            case "builtin":
                return SeatSpec()
            case "A" | "B":
                return site.seats[occupant]
            case "other" if not typed:
                raise InputError(f"Name the model for seat {name}.")
            case "other":
                return site.another_model(typed, None if now.builtin or now.human else now)
