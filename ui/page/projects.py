"""A project on the empty page: one that was uploaded, or a folder that `paircoder open` named.

The browser only ever sends a key. No path on this machine is taken from it.
"""

import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter

from paircoder.inputs.files import File, load, text_of
from paircoder.inputs.projects import scripts
from paircoder.inputs.projects.folders import Folder, Survey
from paircoder.inputs.projects.uploads import Upload
from toolchains import InputError, Limits
from toolchains.text import valid
from ui.page.access import OWNER_ONLY
from ui.page.attachments import Attachment, Role
from ui.page.site import Site, TheSite

router = APIRouter(dependencies=OWNER_ONLY)


@dataclass(frozen=True)
class GivenProject:
    source: Folder | Upload
    survey: Survey
    scripts: list[str]
    script: str
    """The one that was chosen, or nothing if a new program is to be written."""
    limits: Limits

    @classmethod
    def among(cls, files: list[Attachment], site: Site) -> "GivenProject | None":
        given = next((each for each in files if each.role == "project"), None)
        if not given:
            return None
        path, limits = given.path(site.uploads), site.limits
        source: Folder | Upload
        if folder := site.folders.get(path.name):
            source, survey = folder, folder.survey("-", "", limits)
            found = scripts.ranked(survey.sizes, lambda name: folder.read(name, limits))
        elif path.stat().st_size:
            source = Upload.of_zip(given.name, path.read_bytes(), limits)
            survey = Survey({name: len(it) for name, it in source.files.items()}, source.hidden)
            found = scripts.ranked(survey.sizes, source.files.__getitem__)
        else:
            raise InputError(f"{given.name} is empty, or PairCoder was restarted. Open it again.")
        found = [] if any(each.role == "code" for each in files) else found
        chosen = given.script if given.script in (*found, "") else next(iter(found), "")
        return cls(source, survey, found, chosen or "", limits)

    @property
    def code(self) -> File | None:
        if not self.script:
            return None
        if isinstance(self.source, Folder):
            return File(self.script, self.source.read(self.script, self.limits))
        return File(self.script, self.source.files[self.script])

    @property
    def for_task(self) -> dict[str, Any]:
        """A script in part of a repository belongs to all of that."""
        if not (isinstance(folder := self.source, Folder) and (code := self.code)):
            return {"project": self.source} | ({"code": self.code} if self.script else {})
        around = Folder.around(folder.path / self.script, text_of(code))
        project = around if around.path in folder.path.parents else folder
        return {"project": project, "code": folder.path / self.script}


def offer(site: Site, role: Role, path: Path) -> str:
    """Puts a file or a folder of this machine on the empty page, at the address that it returns."""
    key = secrets.token_hex(16)
    if path.is_dir():
        site.folders[key], content = Folder(path.resolve()), b""
    else:
        content = load(path, site.limits, "project" if role == "project" else "data").content
    site.uploads.mkdir(parents=True, exist_ok=True)
    (site.uploads / key).write_bytes(content)
    return f"?{urlencode({'role': role, 'name': valid(path.resolve().name), 'key': key})}"


@router.get("/project-limits")
def limits(site: TheSite) -> dict[str, float]:
    return {"files": site.limits.project_files, "mb": site.limits.project_mb}
