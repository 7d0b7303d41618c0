"""The files on the empty page, read as far as is needed to show them and to choose a toolchain."""

import contextlib
import functools
from dataclasses import dataclass, replace
from pathlib import Path

from paircoder import Limits, MemoryStore, PairCoderError, Task
from paircoder.inputs.files import File
from paircoder.inputs.storing import Target, store_target
from paircoder.records.styles import HouseStyle
from toolchains.boxes import Box
from ui.page import roles
from ui.page.attachments import Attachment, Role
from ui.page.kinds import Clues
from ui.page.markup import data_url
from ui.page.projects import GivenProject
from ui.page.site import Site


@dataclass(frozen=True)
class Seen:
    target: Target
    picture: str
    notes: tuple[str, ...]


@dataclass
class Chip:
    file: Attachment
    choices: tuple[Role, ...]
    seen: Seen | None = None
    fault: str = ""


class Job:
    def __init__(self, given: list[Attachment], kind: str, site: Site) -> None:
        """`kind` is the toolchain that the person has chosen, if they have."""
        self._site, self._kind = site, kind
        self.files = roles.assigned(given, self._is_drawing, self._scripts(given))
        self.project: GivenProject | None = None
        self.chips = [
            self._chip(file, roles.possible(each))
            for each, file in zip(given, self.files, strict=True)
        ]

    @functools.cached_property
    def clues(self) -> Clues:
        sound = {each.file.role: each for each in self.chips if not each.fault}
        picture = sound.get("target") or sound.get("look")
        code = sound["code"].file.read(self._site.uploads) if "code" in sound else None
        return Clues(
            picture.seen.target if picture and picture.seen else None,
            code or (self.project.code if self.project else None),
            sound["tests"].file.name if "tests" in sound else None,
            "data" in sound,
        )

    @property
    def suggested(self) -> str:
        return self.clues.suggested("svg" if self._site.seats["A"].builtin else "matplotlib")

    def task(self, prompt: str, style: HouseStyle | None = None) -> Task:
        """A listed file that is missing stops the job, which must not run without it."""
        picture = next((each for each in self.files if each.role in ("target", "look")), None)
        task = Task(
            prompt=prompt,
            toolchain=self._kind or self.suggested,
            target=picture.read(self._site.uploads) if picture else None,
            page=picture.page if picture else None,
            crop=picture.crop if picture else None,
            only_look=picture.role == "look" if picture else None,
            data=self._read("data"),
            code=next(iter(self._read("code")), None),
            tests=next(iter(self._read("tests")), None),
            fonts=self._read("font"),
            style=next(iter(self._read("style")), style),
        )
        project = self.project or GivenProject.among(self.files, self._site)
        return replace(task, **project.for_task) if project else task

    def _scripts(self, given: list[Attachment]) -> bytes:
        with contextlib.suppress(PairCoderError):  # its chip says what is wrong
            scripts = (each for each in given if each.name.lower().endswith((".py", ".ipynb")))
            return b"".join(each.read(self._site.uploads).content for each in scripts)
        return b""

    def _read(self, role: Role) -> list[File]:
        return [each.read(self._site.uploads) for each in self.files if each.role == role]

    def _chip(self, file: Attachment, choices: tuple[Role, ...]) -> Chip:
        """A file is read as soon as it arrives, so that a bad one is refused at once."""
        chip = Chip(file, choices)
        try:
            if file.role != "unused":
                file.check(self._site.uploads, self._site.limits)
            if file.role in ("target", "look"):
                chip.seen = self._see(file)
            elif file.role == "project":
                self.project = GivenProject.among(self.files, self._site)
            elif "look" in choices:
                with contextlib.suppress(PairCoderError):  # only its thumbnail is wanted
                    chip.seen = self._see(file)
        except PairCoderError as error:
            chip.fault = str(error)
        return chip

    def _is_drawing(self, file: Attachment) -> bool:
        """A chart is better rebuilt from its values, and another kind needs a picture to match."""
        try:
            file.model_copy(update={"role": "code"}).check(self._site.uploads, self._site.limits)
            return self._kind in ("", "svg") and not self._see(file).target.series
        except PairCoderError:
            return False

    def _see(self, file: Attachment) -> Seen:
        path = file.path(self._site.uploads)
        return _seen(file.name, path, file.page, file.crop, self._site.limits)


@functools.lru_cache(16)
def _seen(name: str, path: Path, page: int | None, crop: Box | None, limits: Limits) -> Seen:
    store = MemoryStore()
    target, notes = store_target(File(name, path.read_bytes()), store, limits, page, crop)
    return Seen(target, data_url(store.get(target.picture.preview)), notes)
