"""A session as one file that opens elsewhere. `docs/format.md` has the format.

A bundle that comes in is untrusted. All of it is checked before any of it is stored, and
nothing in it is run.
"""

import io
import re
import zipfile
from collections.abc import Sequence
from typing import IO, Annotated

from PIL import Image
from pydantic import BaseModel, Field, ValidationError

from paircoder import events as e
from paircoder.events import discovery as d
from paircoder.inputs.projects.uploads import ZIP_DAMAGE
from paircoder.log.session import Session
from paircoder.log.store import Entry, Store
from paircoder.records.blobs import Blob, blobs_in
from paircoder.records.pictures import Picture
from sessions.plausibility import check_events
from toolchains import InputError, Limits
from toolchains.limits import MB
from toolchains.rasters import open_png

FORMAT = 1
_LOG = "session.json"
_MOST_EVENTS = 20_000
_LOG_MB = 100
_YEAR_3000 = 32_503_680_000
_SESSION_ID = re.compile(r"[0-9a-f]{10}")


class _Header(BaseModel):
    format: int


class _TimedEvent(BaseModel):
    at: float = Field(ge=0, le=_YEAR_3000)
    event: Annotated[e.Event, Field(discriminator="kind")]


class _Manifest(_Header):
    session: str
    events: list[_TimedEvent] = Field(min_length=1, max_length=_MOST_EVENTS)


def write_bundle(session: Session) -> bytes:
    """A fork's log begins with its ancestors' events, so those are in it too."""
    session.check_exists()
    session.catch_up()
    if len(session.log) > _MOST_EVENTS:
        raise InputError(f"A bundle holds at most {_MOST_EVENTS:,} events. Export an earlier fork.")
    entries = [_TimedEvent(at=entry.at, event=_unplaced(entry.event)) for entry in session.log]
    manifest = _Manifest(format=FORMAT, session=session.id, events=entries)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr(_LOG, manifest.model_dump_json(indent=1))
        for blob in dict.fromkeys(blobs_in(tuple(entry.event for entry in entries))):
            bundle.writestr(f"blobs/{blob.digest}", session.store.get(blob))
    return file.getvalue()


def read_bundle(file: IO[bytes], store: Store, limits: Limits) -> Session:
    """The session keeps its id unless that is taken."""
    try:
        with zipfile.ZipFile(file) as bundle:
            _check_size(bundle, limits)
            top = _top_folder(bundle)
            manifest = _manifest(_member(bundle, top + _LOG, _LOG_MB))
            events = tuple(entry.event for entry in manifest.events)
            check_events(events)
            names = {blob: f"{top}blobs/{blob.digest}" for blob in blobs_in(events)}
            if any(Blob.of(_member(bundle, name)) != blob for blob, name in names.items()):
                raise InputError("The bundle is damaged: one of its files has been changed.")
            for picture in _pictures(events):
                _check_picture(picture, _member(bundle, names[picture.png]), limits)
            for png in _example_pictures(events):
                _check_picture(None, _member(bundle, names[png]), limits)
            for name in names.values():
                store.put(_member(bundle, name))
    except ZIP_DAMAGE:
        raise InputError("That is not a PairCoder bundle, or it is cut short.") from None
    return Session.create(
        store,
        e.Imported(limits=limits),
        after=[Entry(entry.at, _unplaced(entry.event)) for entry in manifest.events],
        wanted_id=manifest.session if _SESSION_ID.fullmatch(manifest.session) else "",
    )


def _unplaced(event: e.Event) -> e.Event:
    """A bundle names no folder, which would be read and written, and no Python, which would run."""
    if isinstance(event, e.Started):
        project = event.brief.project and event.brief.project.unplaced()
        brief = event.brief.model_copy(update={"project": project, "python": None})
        return event.model_copy(update={"brief": brief})
    if isinstance(event, e.RunChanged):
        return event.model_copy(update={"python": None})
    if isinstance(event, e.FilesChanged) and event.project:
        return event.model_copy(update={"project": event.project.unplaced()})
    return event


def _check_size(bundle: zipfile.ZipFile, limits: Limits) -> None:
    """`zipfile` stops at a member's declared size, but only deflate is unpacked in chunks."""
    members = bundle.infolist()
    limits.check_size("The bundle, unpacked,", sum(each.file_size for each in members), "bundle")
    if any(
        each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in members
    ):
        raise InputError("The bundle was packed again in a way that PairCoder does not read.")


def _top_folder(bundle: zipfile.ZipFile) -> str:
    """A bundle that was unzipped and zipped again by hand may have a folder at the top."""
    logs = [each for each in bundle.namelist() if each.rpartition("/")[2] == _LOG]
    if not logs:
        raise InputError(f"That is not a PairCoder bundle: it has no {_LOG}.")
    return logs[0].removesuffix(_LOG)


def _member(bundle: zipfile.ZipFile, name: str, most_mb: int | None = None) -> bytes:
    try:
        member = bundle.getinfo(name)
    except KeyError:
        raise InputError(f"The bundle is damaged: {name} is missing.") from None
    if most_mb and member.file_size > most_mb * MB:
        raise InputError(f"The bundle's {name} is over the limit of {most_mb} MB.")
    with bundle.open(member) as content:
        return content.read(member.file_size + 1)


def _manifest(content: bytes) -> _Manifest:
    try:
        text = content.decode("utf-8-sig")
        if _Header.model_validate_json(text).format > FORMAT:
            raise InputError("The bundle was written by a newer PairCoder. Upgrade to open it.")
        return _Manifest.model_validate_json(text)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        place = ".".join(map(str, error["loc"]))[:100] or _LOG
        raise InputError(
            f"The bundle is damaged, or from a newer PairCoder ({place}: {error['msg'][:100]})."
        ) from None


def _pictures(events: Sequence[e.Event]) -> set[Picture]:
    targets = [each.brief.target for each in events if isinstance(each, e.Started)]
    renders = [each.evidence.render for each in events if isinstance(each, e.Verified)]
    return {*(target.picture for target in targets if target), *filter(None, renders)}


def _example_pictures(events: Sequence[e.Event]) -> set[Blob]:
    changes = (each for each in events if isinstance(each, d.ExamplesChanged))
    return {each.picture for change in changes for each in change.added if each.picture}


def _check_picture(picture: Picture | None, png: bytes, limits: Limits) -> None:
    """Only its header is read. Programs are later rendered at the size that it claims."""
    try:
        width, height = open_png(png).size
        as_claimed = picture is None or (picture.width, picture.height) == (width, height)
        sound = as_claimed and width * height <= limits.picture_megapixels * 1e6
    except (*ZIP_DAMAGE, Image.DecompressionBombError):
        sound = False
    if not sound:
        raise InputError("The bundle is damaged: one of its pictures is not as its log says.")
