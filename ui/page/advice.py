"""What the empty page shows of the files that it has been given, before anything starts."""

import functools
from pathlib import Path
from typing import Any

from fastapi import APIRouter

from paircoder import Limits, MemoryStore, PairCoderError
from paircoder.inputs.files import File
from paircoder.inputs.storing import Target, store_target
from toolchains.boxes import Box
from ui.page.access import OWNER_ONLY
from ui.page.attachments import Attachment
from ui.page.kinds import Clues
from ui.page.markup import data_url, notice, render
from ui.page.projects import GivenProject
from ui.page.site import TheSite

router = APIRouter(dependencies=OWNER_ONLY)


@router.post("/advice")
def advise(site: TheSite, files: list[Attachment]) -> dict[str, Any]:
    """A picture is read as soon as it arrives, so that a bad one is refused at once."""
    given = {each.role: each for each in files}
    target, picture, code = None, None, None
    notes: tuple[str, ...] = ()
    project: GivenProject | None = None
    faults: dict[int, str] = {}
    for index, each in enumerate(files):
        try:
            path = each.path(site.uploads)
            if each.role == "target":
                target, picture, notes = _target(each.name, path, each.page, each.crop, site.limits)
            elif each.role == "code":
                code = each.read(site.uploads)
            elif each.role == "project" and (project := GivenProject.among(files, site)):
                code = project.code or code
        except PairCoderError as error:
            faults[index] = str(error)
    clues = Clues(target, code, given["tests"].name if "tests" in given else None, "data" in given)
    return {
        "preview": render("preview", picture=picture, target=target),
        "project": render("project", project=project),
        "faulty": [*faults],
        "message": notice(" ".join(faults.values())) + notice(" ".join(notes), "note"),
        "possible": clues.possible(),
        "suggested": clues.suggested("svg" if site.seats["A"].builtin else "matplotlib"),
    }


@functools.lru_cache(4)
def _target(
    name: str, path: Path, page: int | None, crop: Box | None, limits: Limits
) -> tuple[Target, str, tuple[str, ...]]:
    store = MemoryStore()
    target, notes = store_target(File(name, path.read_bytes()), store, limits, page, crop)
    return target, data_url(store.get(target.picture.preview)), notes
