"""The empty page: one place for files, a sentence, the options out of the way, and the gallery."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel

from paircoder import Settings, Task, embeddings
from paircoder.inputs.files import File
from paircoder.records.seats import SeatId
from paircoder.records.settings import checked
from ui.examples import examples
from ui.page import kinds, roles
from ui.page.access import OWNER_ONLY
from ui.page.attachments import Attachment
from ui.page.forms import amount
from ui.page.job import Job
from ui.page.markup import notice, render
from ui.page.site import TheSite

router = APIRouter(prefix="/start", dependencies=OWNER_ONLY)

_MODES: dict[str, tuple[str, tuple[SeatId, ...]]] = {
    "Two agents": ("pair", ()),
    "I drive, an agent reviews": ("pair", ("A",)),
    "An agent drives, I review": ("pair", ("B",)),
    "Two people": ("pair", ("A", "B")),
    "One agent, refining": ("self-refine", ()),
    "One agent, one call": ("single", ()),
}
"""Each is a mode, and the seats that people take."""
_ROUNDS_WITH_PEOPLE = 20


class StartForm(BaseModel):
    files: list[Attachment] = []
    example: str | None = None
    """One of the gallery's, in place of the files, the prompt and the kind."""
    prompt: str = ""
    kind: str = ""
    house_style: str = ""
    who: str = "Two agents"
    switch: str = ""
    rounds: str = ""
    dollars: str = ""
    tokens: str = ""
    seconds: str = ""
    approval: bool = False
    coach: bool = False
    test_first: bool = False
    full_history: bool = False
    fit: bool = False
    learned_metrics: bool = False

    def settings(self) -> Settings:
        """A person who chose a seat expects to keep it, and needs more rounds than a model."""
        mode, people = _MODES[self.who]
        switches = {"approval", "coach", "test_first", "fit", "learned_metrics"}
        return checked(
            Settings,
            **self.model_dump(include=switches),
            mode=mode,
            switch=self.switch or ("none" if len(people) == 1 else Settings().switch),
            rounds=self.rounds or (_ROUNDS_WITH_PEOPLE if people else Settings().rounds),
            memory="full" if self.full_history else "digest",
            budget={name: amount(getattr(self, name)) for name in ("dollars", "tokens", "seconds")},
        )


def page() -> str:
    measures = embeddings.SOFTWARE.present()
    return render("start/page", modes=_MODES, measures=measures, roles=roles)


@router.get("/view")
def view(site: TheSite) -> dict[str, str]:
    """The parts that depend on the seats and on what is installed."""
    builtin, listed = site.seats["A"].builtin, examples()
    ready = [name for name, each in listed.items() if each.is_ready(has_model=not builtin)]
    return {
        "seats": render("start/seats_note", builtin=builtin),
        "kinds": render("start/kinds", groups=kinds.grouped()),
        "styles": render("styles/choices", styles=site.library.styles.all()),
        "gallery": render("start/gallery", examples=listed, ready=ready, builtin=builtin),
    }


@router.post("/advice")
def advise(site: TheSite, form: StartForm) -> dict[str, Any]:
    job = Job(form.files, form.kind, site)
    faults = [each.fault for each in job.chips if each.fault]
    used = (each.seen for each in job.chips if each.file.role in ("target", "look"))
    notes = [note for each in used if each for note in each.notes] + kinds.notes_on(form.kind)
    return {
        "chips": [render("start/chip", chip=each, labels=roles.LABELS) for each in job.chips],
        "project": render("start/project", project=job.project),
        "message": notice(" ".join(faults)) + notice(" ".join(notes), "note"),
        "possible": job.clues.possible(),
        "suggested": job.suggested,
    }


@router.post("")
def start(site: TheSite, form: StartForm) -> str:
    """The new session's id."""
    if form.who not in _MODES or form.example not in (None, *examples()):
        raise HTTPException(400, "This page is out of date. Reload it.")
    if form.example:
        task = examples()[form.example].task
    else:
        task = Job(form.files, form.kind, site).task(
            form.prompt, site.library.styles.find(form.house_style)
        )
    task = replace(task, zoomable=True)
    return site.start(task, form.settings(), _MODES[form.who][1], waits=_is_only_opened(task))


def _is_only_opened(task: Task) -> bool:
    """No model is called unasked for a project's script, a drawing, or a script in a style."""
    is_drawing = isinstance(task.code, File) and task.code.name.lower().endswith(".svg")
    is_asked = task.prompt.strip() or task.target
    return bool(task.code and (task.project or is_drawing or task.style) and not is_asked)
