"""The empty page: a picture or a sentence, the options out of the way, and the gallery."""

from dataclasses import replace
from typing import Any

import gradio as gr

from paircoder import PairCoderError, Settings, Task, embeddings, tables
from paircoder.inputs import targets
from paircoder.records import meshes
from paircoder.records.seats import SeatId
from paircoder.records.settings import checked
from toolchains.guessing import suffixes
from ui.examples import examples
from ui.page import kinds, start_forms
from ui.page.access import authorize
from ui.page.attachments import attachments_in, files_by_role, part_picked
from ui.page.components import QUIETLY, panel, script
from ui.page.forms import amount
from ui.page.markup import notice, render
from ui.page.projects import GivenProject
from ui.page.site import Site
from ui.page.start_forms import Form

_MODES: dict[str, tuple[str, tuple[SeatId, ...]]] = {
    "Two agents": ("pair", ()),
    "I drive, an agent reviews": ("pair", ("A",)),
    "An agent drives, I review": ("pair", ("B",)),
    "Two people": ("pair", ("A", "B")),
    "One agent, refining": ("self-refine", ()),
    "One agent, one call": ("single", ()),
}
"""Each is a mode, and the seats that people take."""
_INVITATION = (
    "Say what to make, or what to do with the picture. "
    "With a table of data as well, the picture gives only the look."
)
_SWITCHES = [
    ("After each request to revise", "err1"),
    ("After two requests in a row", "err2"),
    ("Every second round", "fixed2"),
    ("Every five minutes", "time300"),
    ("Never", "none"),
]
_DROPPED = {
    "target": [*targets.SUFFIXES, *meshes.SUFFIXES],
    "data": tables.SUFFIXES,
    "code": [each for each in suffixes() if each != ".json"],
}
"""What a file is for when it is dropped on no field. The first that fits counts."""


class StartView:
    def __init__(self, site: Site, page: gr.Blocks) -> None:
        self._site = site
        panel(render("welcome"))
        with gr.Row(elem_id="brief"):
            with gr.Column(elem_id="drop", min_width=240):
                panel(render("drop", suffixes=_DROPPED))
            with gr.Column(elem_id="words", min_width=300):
                self._prompt = gr.Textbox(
                    label="What to make",
                    placeholder=_INVITATION,
                    lines=5,
                    max_lines=12,
                    container=False,
                    elem_id="prompt",
                )
                with gr.Row(elem_id="go"):
                    self._toolchain = gr.Dropdown(
                        kinds.choices(),
                        value="svg",
                        label="Kind",
                        container=False,
                        filterable=False,
                        elem_id="kind",
                    )
                    start = gr.Button("Start", variant="primary", scale=0, elem_id="begin")
        self._tray = panel(
            render("tray", options="options", takes_folders=True), "drop", elem_classes="given"
        )
        self._files = gr.Textbox("[]", label="Files", visible=False)
        self._message = panel(elem_id="start-message")
        seats_note = panel()
        with gr.Accordion("Data, tests and options", open=False, elem_id="options"):
            self._add_options()
        gallery = panel(module="gallery", elem_id="gallery")
        self.about_seats = [seats_note, gallery, self._toolchain]
        self._connect(page, start, gallery)

    def _add_options(self) -> None:
        with gr.Row():
            start_forms.slot("data", "Data: CSV, xlsx or any file", "data", many=True)
            start_forms.slot("code", "A program to start from", "code")
            start_forms.slot("tests", "Tests, cases or a testbench", "tests")
            start_forms.slot("project", "A project: a zip, or its files", "project", many=True)
        with gr.Row():
            self._settings: dict[str, gr.components.Component] = {
                "rounds": gr.Number(Settings().rounds, label="Rounds, at most"),
                "switch": gr.Dropdown(_SWITCHES, value="err1", label="Swap roles"),
            }
            self._who = gr.Dropdown([*_MODES], label="Who works")
            self._who_before = gr.Textbox(self._who.value, label="Who worked", visible=False)
        with gr.Row():
            units = {"dollars": "dollars", "tokens": "tokens", "seconds": "seconds of work"}
            self._budget = {
                name: gr.Textbox(label=f"Budget in {unit}", placeholder="No limit")
                for name, unit in units.items()
            }
        with gr.Row():
            self._settings["approval"] = gr.Checkbox(label="Wait for my approval before each turn")
            self._settings["coach"] = gr.Checkbox(label="The Navigator coaches: hints, no answers")
        with gr.Row():
            self._settings["test_first"] = gr.Checkbox(label="The Navigator writes tests first")
            self._full_history = gr.Checkbox(label="Send earlier rounds in full, not a summary")
        with gr.Row():
            self._settings["fit"] = gr.Checkbox(label="Fit each round to the target before review")
            self._settings["learned_metrics"] = gr.Checkbox(
                embeddings.SOFTWARE.present(),
                label="Also measure each round with CLIP, SigLIP-2 and DINOv2",
            )

    def _connect(self, page: gr.Blocks, start: gr.Button, gallery: gr.HTML) -> None:
        options = [self._who, *self._settings.values(), *self._budget.values(), self._full_history]
        start_forms.keep(page, "drop", [self._prompt], lasts=True)
        start_forms.keep(page, "options", options)
        start_forms.keep(page, "who", [self._who_before])
        awaited = [self._files, self._toolchain]
        start_forms.begin(
            start, "drop", awaited, self.start, {self._prompt, *awaited, *options}, self._message
        )
        self._prompt.submit(None, js=script("briefs", "start"))
        opened = gr.Textbox(visible=False)
        example = gallery.select(self.start_example, {*options}, [opened, self._message], **QUIETLY)
        example.success(None, opened, js=script("router", "openSession"))
        self._tray.select(
            None, None, [self._message, self._toolchain], js=script("drop", "advised")
        )
        self._toolchain.select(None, self._toolchain, js=script("drop", "choose"))
        self._toolchain.input(None, self._toolchain, js=script("drop", "entered"))
        # Start may follow at once, and Gradio loses a queued call's answer if the one before it
        # is just closing their shared stream.
        self._toolchain.input(kinds.note_on, self._toolchain, self._message, queue=False, **QUIETLY)
        rules = [self._who_before, self._settings["switch"], self._settings["rounds"]]
        self._who.input(suggest_rules, [self._who, *rules], rules, **QUIETLY)

    def show_seats(self, request: gr.Request) -> tuple[str, str, gr.Dropdown]:
        authorize(request, None, "manage")
        builtin = self._site.seats["A"].builtin
        return (
            render("seats_note", seats=self._site.seats),
            render("gallery", examples=examples(), builtin=builtin),
            gr.Dropdown(kinds.choices()),
        )

    def start(self, form: Form, request: gr.Request) -> tuple[str, str]:
        authorize(request, None, "manage")
        try:
            files = files_by_role(form[self._files], self._site.uploads)
            project = GivenProject.among(attachments_in(form[self._files]), self._site)
            own = project.for_task if project else {}
        except PairCoderError as error:
            return "", notice(str(error))
        task = Task(
            prompt=form[self._prompt] or "",
            toolchain=form[self._toolchain],
            data=files.get("data"),
            target=next(iter(files.get("target", ())), None),
            **part_picked(form[self._files]),
            code=next(iter(files.get("code", ())), None),
            tests=next(iter(files.get("tests", ())), None),
        )
        return self._open(replace(task, **own), form)

    def start_example(
        self, form: Form, request: gr.Request, chosen: gr.EventData
    ) -> tuple[str, str]:
        authorize(request, None, "manage")
        return self._open(examples()[chosen.name].task, form)

    def _open(self, task: Task, form: Form) -> tuple[str, str]:
        """The new session's id, or else why there is none. The form stays as it was."""
        mode, people = _MODES[form[self._who]]
        try:
            settings = checked(
                Settings,
                mode=mode,
                **{name: form[field] for name, field in self._settings.items()},
                memory="full" if form[self._full_history] else "digest",
                budget={name: amount(form[field]) for name, field in self._budget.items()},
            )
            is_only_opened = task.project and task.code and not (task.prompt.strip() or task.target)
            return self._site.start(task, settings, people, waits=bool(is_only_opened)), ""
        except PairCoderError as error:
            return "", notice(str(error))


def suggest_rules(who: str, before: str, switch: str, rounds: float) -> list[Any]:
    """A rule that the person has set stays as it is."""
    rules = zip((switch, rounds), _usual_rules(before), _usual_rules(who), strict=True)
    return [who, *(usual if now == was else gr.skip() for now, was, usual in rules)]


def _usual_rules(who: str) -> tuple[str, int]:
    """A person who chose a seat expects to keep it, and needs more rounds than a model."""
    people = len(_MODES[who][1])
    return "none" if people == 1 else "err1", 20 if people else Settings().rounds
