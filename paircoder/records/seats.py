"""Who sits in a seat. A spec is stored, so it says where its key comes from, never the key."""

import os
from typing import Literal
from urllib.parse import urlsplit

from paircoder.records.local_models import LOCAL, settled, weights_in
from toolchains import InputError
from toolchains.record import Record

SeatId = Literal["A", "B"]
KeySource = Literal["environment", "PAIRCODER_API_KEY", "PAIRCODER_PARTNER_API_KEY", "typed"]

BUILTIN, HUMAN = "builtin", "human"
DEFAULT_MODELS = {
    "ANTHROPIC_API_KEY": "anthropic/claude-sonnet-5",
    "OPENAI_API_KEY": "openai/gpt-5.5",
    "GEMINI_API_KEY": "gemini/gemini-flash-latest",
}


class SeatSpec(Record):
    model: str = BUILTIN
    """`builtin`, `human`, `local/WEIGHTS`, or any name that litellm takes."""
    api_base: str | None = None
    key_from: KeySource = "environment"
    """`environment` is the provider's own key, or `PAIRCODER_API_KEY` at `PAIRCODER_API_BASE`."""
    name: str = ""
    """A person's, for the page and the debrief."""

    @property
    def builtin(self) -> bool:
        return self.model == BUILTIN

    @property
    def human(self) -> bool:
        return self.model == HUMAN

    @property
    def weights(self) -> str | None:
        """A local model's name on Hugging Face, or its folder."""
        return None if self.api_base else weights_in(self.model)

    @property
    def endpoint(self) -> str | None:
        """Where prompts go, if the user must confirm that address for an imported session."""
        if self.weights:
            return f"{self.weights}, a model that this machine would fetch and run"
        # litellm also takes an address as some providers' model name.
        return self.api_base or (self.model if "://" in self.model else None)

    @property
    def label(self) -> str:
        if self.human:
            return self.name or "a person"
        return "built-in, not a model" if self.builtin else self.model


Seats = dict[SeatId, SeatSpec]


def other(seat: SeatId) -> SeatId:
    return "B" if seat == "A" else "A"


def default_model() -> str:
    """From the environment alone: nothing is probed."""
    with_key = (model for key, model in DEFAULT_MODELS.items() if os.environ.get(key))
    return os.environ.get("PAIRCODER_MODEL", "").strip() or next(with_key, BUILTIN)


def choose_seats(
    model: str | None = None,
    partner: str | None = None,
    api_base: str | None = None,
    partner_api_base: str | None = None,
) -> Seats:
    """Seats as the owner of this process names them, with keys from its environment.

    The partner's endpoint is the first seat's unless given. An empty one means its provider's.
    """
    if api_base and not (model or partner) and default_model() == BUILTIN:
        raise InputError("An endpoint needs a model's name too. Give --model or PAIRCODER_MODEL.")
    model = model or default_model()
    key_from: KeySource = "environment" if api_base is None else "PAIRCODER_API_KEY"
    api_base = environment_endpoint() if api_base is None else api_base
    first = seat_at(model, api_base, key_from)
    if partner_api_base not in (None, api_base):
        api_base, key_from = partner_api_base, "PAIRCODER_PARTNER_API_KEY"
    return {"A": first, "B": seat_at(partner or model, api_base, key_from)}


def reseat(seats: Seats, model: str | None, partner: str | None, api_base: str | None) -> Seats:
    """Changes only what is given. A partner that was the same model changes with it."""
    first, second = seats["A"], seats["B"]
    same = first.model == second.model
    models = {"A": model, "B": partner or (model if same else None)}

    def moved(name: SeatId, seat: SeatSpec) -> SeatSpec:
        chosen = models[name] or seat.model
        if chosen == HUMAN and seat.human:
            return seat
        if api_base is not None:
            # Giving an endpoint confirms an imported session. That must not allow an unnamed model.
            if not models[name] and weights_in(chosen.strip()):
                option = "--model" if name == "A" else "--partner"
                raise InputError(f"Seat {name} is {chosen}. Name that, or another, with {option}.")
            return seat_at(chosen, api_base, "PAIRCODER_API_KEY")
        # A key that was typed into a page is not in this process.
        key_from = "environment" if seat.key_from == "typed" else seat.key_from
        if not models[name]:
            return seat.model_copy(update={"key_from": key_from})
        if seat.builtin or seat.human or seat.weights:
            return seat_at(chosen, environment_endpoint(), key_from)
        return seat_beside(seat, chosen, key_from)

    return {name: moved(name, seat) for name, seat in seats.items()}


def seat_at(model: str, api_base: str | None, key_from: KeySource = "environment") -> SeatSpec:
    model, api_base = model.strip() or BUILTIN, (api_base or "").strip()
    if weights := weights_in(model):
        return SeatSpec(model=f"{LOCAL}/{settled(weights)}")
    if model in (BUILTIN, HUMAN) or not api_base:
        return SeatSpec(model=model)
    return SeatSpec(model=model, api_base=_clean_endpoint(api_base), key_from=key_from)


def seat_beside(seat: SeatSpec, model: str, key_from: KeySource) -> SeatSpec:
    """Keeps the endpoint's exact spelling, or an unconfirmed one would look like a new one."""
    new = seat_at(model, seat.api_base, key_from)
    return new.model_copy(update={"api_base": new.api_base and seat.api_base})


def environment_endpoint() -> str | None:
    named = os.environ.get("PAIRCODER_API_BASE", "").strip()
    return _clean_endpoint(named) if named else None


def _clean_endpoint(api_base: str) -> str:
    try:
        url = urlsplit(api_base.strip())
        valid = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise InputError("An endpoint is an address such as http://localhost:11434/v1.")
    if "@" in url.netloc or url.query:
        raise InputError(
            "An endpoint's address is stored with the session, so it cannot hold a password or "
            "a query. Give the key on its own."
        )
    return url.geturl().rstrip("/").removesuffix("/chat/completions")
