"""The drawer in which the owner fills the two seats, and raises the limits."""

import asyncio
import copy
from typing import Any

import gradio as gr

from paircoder import InputError, Limits, PairCoderError
from paircoder.providers import local
from paircoder.providers.connection import try_seat
from paircoder.providers.keys import Keyring
from paircoder.records.local_models import LOCAL
from paircoder.records.seats import BUILTIN, DEFAULT_MODELS, SeatId, Seats, SeatSpec, seat_at
from paircoder.records.settings import checked
from paircoder.runtime import background
from ui.page.access import authorize
from ui.page.components import QUIETLY, panel, script
from ui.page.markup import notice, render
from ui.page.site import Site
from ui.page.start_forms import Form

_PROGRESS_SECONDS = 0.5
_ABOUT_MODELS = (
    "Pick one, or type provider/model. “local” needs no key: it downloads a small "
    "open model (about 4 GB) and runs it on this machine, slowly without a GPU."
)


class _SeatFields:
    def __init__(self, name: SeatId, info: str | None = None) -> None:
        self.model = gr.Dropdown(
            [BUILTIN, LOCAL, *DEFAULT_MODELS.values(), "ollama_chat/gemma3"],
            allow_custom_value=True,
            label=f"Model for seat {name}",
            info=info,
        )
        self.endpoint = gr.Textbox(
            label=f"Endpoint for seat {name}",
            placeholder="Empty for the provider's own, or http://localhost:8000/v1",
        )
        self.key = gr.Textbox(label=f"Key for seat {name}", type="password")
        self.all = [self.model, self.endpoint, self.key]

    def show(self, seat: SeatSpec, keys: Keyring) -> list[Any]:
        """A key never goes back to the browser."""
        hint = "Empty to use the one in the environment, or none"
        if keys.has(seat):
            hint = "Entered. It stays in memory until PairCoder ends"
        elif seat.key_from == "typed":
            hint = "Enter it again: keys are not kept after a restart"
        return [seat.model, seat.api_base or "", gr.Textbox(value="", placeholder=hint)]

    def read(self, form: Form, keys: Keyring) -> SeatSpec:
        model, endpoint, key = ((form[field] or "").strip() for field in self.all)
        seat = seat_at(model, endpoint)
        if seat.builtin and (endpoint or key) and model != BUILTIN:
            raise InputError("Name the model too.")
        if seat.weights:
            local.require_software()
        elif key and not seat.builtin:
            keys.add(seat, key)
        return keys.prefer_typed(seat)


class ModelsView:
    def __init__(self, site: Site) -> None:
        self._site = site
        panel(render("models"), "drawer")
        self._first = _SeatFields("A", _ABOUT_MODELS)
        self._different = gr.Checkbox(label="Seat B is a different model", container=False)
        with gr.Column(visible=False) as second:
            self._second = _SeatFields("B")
        with gr.Accordion("Limits", open=False), gr.Row(elem_id="limits"):
            self._limits = {
                name: gr.Number(label=field.title) for name, field in Limits.model_fields.items()
            }
        with gr.Row():
            test = gr.Button("Test connection")
            save = gr.Button("Save", variant="primary")
        self._message = panel(elem_id="models-message")

        self.fields = [*self._first.all, *self._second.all, self._different, *self._limits.values()]
        self._different.change(lambda on: gr.Column(visible=on), self._different, second, **QUIETLY)
        test.click(self.test, set(self.fields), self._message, **QUIETLY)
        self.saved = save.click(
            self.save, set(self.fields), [self._message, *self.fields], **QUIETLY
        )
        self.saved.success(None, self._message, js=script("drawer", "closeUnless"))

    def show(self, request: gr.Request) -> list[Any]:
        authorize(request, None, "manage")
        seats, keys = self._site.seats, self._site.runner.keys
        return [
            *self._first.show(seats["A"], keys),
            *self._second.show(seats["B"], keys),
            seats["A"] != seats["B"],
            *dict(self._site.limits).values(),
        ]

    async def test(self, form: Form, request: gr.Request) -> Any:
        """Tests the connection with the form's values, without saving them."""
        authorize(request, None, "manage")
        yield notice("Waiting for the model to answer…", "note")
        keys, results = copy.deepcopy(self._site.runner.keys), ""
        try:
            for seat in dict.fromkeys(self._seats(form, keys).values()):
                notes: list[str] = []
                trial = asyncio.wrap_future(background.start(try_seat(seat, keys, notes.append)))
                try:
                    while not (await asyncio.wait([trial], timeout=_PROGRESS_SECONDS))[0]:
                        if notes:
                            yield results + notice(" ".join(notes), "note")
                finally:
                    trial.cancel()  # a download ends when its page is closed
                results += notice(trial.result(), "good")
        except PairCoderError as error:
            results += notice(str(error))
        yield results

    def save(self, form: Form, request: gr.Request) -> Any:
        authorize(request, None, "manage")
        try:
            limits = checked(Limits, **{name: form[field] for name, field in self._limits.items()})
            self._site.save(self._seats(form, self._site.runner.keys), limits)
        except PairCoderError as error:
            return {self._message: notice(str(error))}
        return ["", *self.show(request)]

    def _seats(self, form: Form, keys: Keyring) -> Seats:
        first = self._first.read(form, keys)
        return {"A": first, "B": self._second.read(form, keys) if form[self._different] else first}
