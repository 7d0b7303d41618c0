"""The page on which a discovery starts: examples in, and their values as they were understood."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

import gradio as gr

from paircoder import Approach, InputError, PairCoderError, Settings
from paircoder.discovery.opening import open_discovery
from paircoder.inputs.examples import Columns, ParsedExamples, read_file, read_text
from paircoder.inputs.examples.rows import ChooseColumns
from paircoder.inputs.files import File, load
from paircoder.inputs.targets import SUFFIXES as PICTURE_SUFFIXES
from paircoder.records.settings import checked
from paircoder.synthesis.examples import consistent
from ui.examples import riddles
from ui.page import start_forms
from ui.page.access import authorize
from ui.page.attachments import Role, files_by_role
from ui.page.components import QUIETLY, panel, script
from ui.page.forms import amount
from ui.page.markup import data_url, notice, render
from ui.page.site import Site
from ui.page.start_forms import Form

_ROWS_SHOWN = 50
_SWITCHES = {
    "curriculum": "Show the examples in stages",
    "premise": "Ask for the smallest change",
    "feedback": "Tell the model what fails",
    "rivals": "Look for rival programs",
}


class DiscoverView:
    def __init__(self, site: Site, page: gr.Blocks) -> None:
        self._site = site
        panel(render("discovery/welcome"))
        with gr.Row(elem_id="clues"):
            with gr.Column(min_width=300):
                self._text = gr.Textbox(
                    label="Examples",
                    placeholder="f(4) = [2, 2]\n12 -> [2, 2, 3]\n\nOr paste a half-filled table.",
                    lines=8,
                    max_lines=8,
                    container=False,
                    elem_id="typed",
                )
                label = "Or CSV, TSV, xlsx or JSON, and its pictures"
                start_forms.slot("examples", label, "example-files", many=True)
            with gr.Column(min_width=300, elem_id="understood"):
                self._parsed = panel(render("discovery/parsed", reading=None))
                self._inputs = gr.Dropdown(
                    label="It is made from",
                    info="Leave it empty for all the other columns",
                    multiselect=True,
                    visible=False,
                    allow_custom_value=True,
                )
                with gr.Row(elem_id="discover-go"):
                    self._output = gr.Dropdown(
                        label="The result is", visible=False, allow_custom_value=True
                    )
                    self._hold_out = gr.Number(
                        0, label="Hold out, to test the result", precision=0, minimum=0
                    )
                    begin = gr.Button(
                        "Discover", variant="primary", scale=0, elem_id="begin-discovery"
                    )
        tray = panel(render("tray", options="approach"), "clues", elem_classes="given")
        self._files = gr.Textbox("[]", label="Files", visible=False)
        self._message, self.about_seat = panel(), panel()
        with gr.Accordion("A hint, a black box and options", open=False):
            self._add_options()
        panel(render("discovery/gallery", riddles=riddles()), elem_id="riddles")

        clues: set[Any] = {self._text, self._files, self._output, self._inputs}
        options = [self._hint, self._tokens, *self._switches.values()]
        start_forms.keep(page, "clues", [self._text], lasts=True)
        start_forms.keep(page, "column", [self._output, self._inputs, self._hold_out])
        start_forms.keep(page, "approach", options)
        listed = tray.select(None, None, self._files, js=script("clues", "listed"))
        shown = [self._parsed, self._output, self._inputs]
        edits = [self._text.change, self._output.input, self._inputs.input]
        for changed in (partial(gr.on, edits), listed.then):
            changed(self.show_reading, clues, shown, trigger_mode="always_last", **QUIETLY)
        fields = {*clues, *options, self._hold_out}
        start_forms.begin(begin, "clues", [self._files], self.start, fields, self._message)

    def _add_options(self) -> None:
        with gr.Row():
            self._hint = gr.Textbox(
                label="What you know about it", placeholder="It takes a list of prices"
            )
            self._tokens = gr.Textbox(label="Most tokens to spend", placeholder="No limit")
        label = "A black box: a Python file that answers new inputs. No model sees it"
        start_forms.slot("black_box", label, "black-box")
        with gr.Row():
            self._switches = {
                name: gr.Checkbox(True, label=label) for name, label in _SWITCHES.items()
            }
        self._switches["active"] = gr.Checkbox(label="Ask me about new inputs: I am the black box")

    def show_seat(self, request: gr.Request) -> str:
        authorize(request, None, "manage")
        return render("discovery/seat_note", seat=self._site.seats["A"])

    def show_reading(self, form: Form, request: gr.Request) -> tuple[str, Any, Any]:
        authorize(request, None, "manage")
        try:
            reading = self._read(form, self._given(form))
        except PairCoderError as error:
            # The pickers keep their values, so that a half-typed line undoes no choice.
            columns = list(error.columns) if isinstance(error, ChooseColumns) else []
            picker = partial(gr.Dropdown, columns, visible=bool(columns))
            return notice(str(error)), picker(), picker(multiselect=True)
        columns, sheet = list(reading.columns), reading.sheet.sheet if reading.sheet else None
        output = sheet.output if sheet else reading.output_column or None
        others = [each for each in columns if each != output]
        inputs = [each for each in form[self._inputs] or () if each in others]
        context = {"shown": reading.examples[:_ROWS_SHOWN], "rows": sheet.sample if sheet else ()}
        return (
            render("discovery/parsed", reading=reading, data_url=data_url, **context),
            gr.Dropdown(columns, value=output, visible=bool(columns)),
            gr.Dropdown(others, value=inputs, multiselect=True, visible=bool(sheet and others[1:])),
        )

    def start(self, form: Form, request: gr.Request) -> tuple[str, str]:
        authorize(request, None, "manage")
        site = self._site
        try:
            files = self._given(form)
            session = open_discovery(
                self._read(form, files),
                site.seats["A"],
                checked(Approach, **{name: form[field] for name, field in self._switches.items()}),
                checked(
                    Settings, budget={"tokens": amount(form[self._tokens])}, limits=site.limits
                ),
                site.runner.store,
                black_box=next(iter(files.get("black_box", ())), None),
                hold_out=form[self._hold_out] or 0,
                hint=form[self._hint] or "",
            )
        except PairCoderError as error:
            return "", notice(str(error))
        site.runner.play(session)
        return session.id, ""

    def _given(self, form: Form) -> dict[Role, list[File]]:
        return files_by_role(form[self._files], self._site.uploads)

    def _read(self, form: Form, files: dict[Role, list[File]]) -> ParsedExamples:
        """A column that was picked for an earlier table is ignored if this one lacks it."""
        read = partial(self._read_with, form[self._text] or "", files.get("examples", []))
        output, inputs = form[self._output] or None, form[self._inputs] or []
        try:
            return read(Columns(output, inputs, to_fill=True))
        except ChooseColumns as unclear:
            output = output if output in unclear.columns else None
            inputs = [each for each in inputs if each in unclear.columns and each != output]
        return read(Columns(output, inputs, to_fill=True))

    def _read_with(self, text: str, files: list[File], columns: Columns) -> ParsedExamples:
        limits = self._site.limits
        pictures = {
            each.name: each for each in files if each.name.lower().endswith(PICTURE_SUFFIXES)
        }
        tables = [each for each in files if each.name not in pictures]
        if len(tables) > 1:
            raise InputError("Give one file of examples at a time.")

        def picture(name: str) -> bytes | None:
            file = pictures.get(PurePath(name).name)
            return load(file, limits, "picture").content if file else None

        readings = [
            read_file(each.name, each.content, limits, columns=columns, pictures=picture)
            for each in tables
        ]
        if text.strip():
            readings.append(
                read_text(text, limits, columns=Columns() if tables else columns, pictures=picture)
            )
        both = ["The typed examples and the file's are used together."] * (len(readings) > 1)
        return replace(
            readings[0] if readings else ParsedExamples(()),
            examples=consistent(each for reading in readings for each in reading.examples),
            notes=(*both, *(note for reading in readings for note in reading.notes)),
            files={
                blob: content for reading in readings for blob, content in reading.files.items()
            },
        )
