"""The files given on a starting page. The browser keeps the list, and the server their content."""

import secrets
from pathlib import Path, PurePath
from typing import Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field, TypeAdapter

from paircoder.inputs.files import File
from paircoder.records.meshes import is_mesh
from toolchains import InputError, Limits, notebooks
from toolchains.boxes import Box
from toolchains.text import valid
from ui.page import uploads
from ui.page.access import OWNER_ONLY
from ui.page.site import TheSite

Role = Literal[
    "auto", "unused", "target", "look", "code", "data", "tests", "project", "style", "font",
    "examples", "black_box",
]  # fmt: skip
"""`auto` leaves it to `roles.assigned`."""
KEY = "^[0-9a-f]{32}$"

router = APIRouter(dependencies=OWNER_ONLY)


class Attachment(BaseModel):
    role: Role
    name: str
    key: str | None = Field(None, pattern=KEY)
    refusal: str = ""
    """Why the upload was refused, if it has no key."""
    script: str | None = None
    """The one that was chosen in a project."""
    page: int | None = None
    crop: Box | None = None
    """The part of a PDF that was picked."""

    def path(self, folder: Path) -> Path:
        """A listed file that is missing stops the job, which must not run without it."""
        if self.key is None:
            raise InputError(self.refusal or f"{self.name} did not arrive. Give it again.")
        if not (path := folder / self.key).is_file():
            raise InputError(f"{self.name} was given over a day ago. Give it again, or remove it.")
        return path

    def check(self, folder: Path, limits: Limits) -> None:
        limits.check_size(self.name, self.path(folder).stat().st_size, _limit(self.role, self.name))

    def read(self, folder: Path) -> File:
        return File(valid(PurePath(self.name).name), self.path(folder).read_bytes())


def files_by_role(listed: str, folder: Path) -> dict[Role, list[File]]:
    """`listed` is the browser's list, as JSON."""
    files: dict[Role, list[File]] = {}
    for each in TypeAdapter(list[Attachment]).validate_json(listed):
        files.setdefault(each.role, []).append(each.read(folder))
    return files


@router.post("/uploads")
async def upload(request: Request, site: TheSite, role: Role, name: str) -> dict[str, str]:
    limit = _limit(role, name)
    site.limits.check_size(name, int(request.headers.get("content-length", 0)), limit)
    uploads.sweep(site.uploads)
    site.uploads.mkdir(parents=True, exist_ok=True)
    path = site.uploads / secrets.token_hex(16)
    try:
        with path.open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
                site.limits.check_size(name, file.tell(), limit)
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    return {"key": path.name}


def _limit(role: Role, name: str) -> Literal["picture", "program", "data", "project"]:
    """Until its role is known, a file has the largest limit that could apply."""
    if role == "project" or (role == "auto" and name.lower().endswith(".zip")):
        return "project"
    if role in ("target", "look") and not is_mesh(name):
        return "picture"
    is_program = role in ("code", "tests", "black_box") and not notebooks.is_named(name)
    return "program" if is_program else "data"
