"""Acts on a person's own files: new data, what they saved in their editor, and writing back."""

import os
import threading
from collections.abc import Collection, Sequence
from pathlib import Path

from paircoder import events as e
from paircoder.acts.common import Conflict, making_room, only_in_pairing, verified_round
from paircoder.export.patches import differs, rewritten
from paircoder.inputs import replacing as briefs
from paircoder.inputs.files import File, Source, load, text_of
from paircoder.inputs.projects import folder_of
from paircoder.inputs.projects.folders import Folder
from paircoder.inputs.task import Brief
from paircoder.log.session import Session
from paircoder.log.state import Round, State
from paircoder.records.blobs import Blob, Blobs, Staged, blobs_in
from paircoder.records.changes import FileChange
from paircoder.records.projects import Origin
from paircoder.runtime.files import write_whole
from toolchains import InputError, Limits, notebooks

_MOST_ROUNDS = 1000
_on_disk = threading.Lock()
"""Held from a write until its event is stored, so that it is never taken for a person's save."""


def attach(session: Session, *files: Source, replacing: str | None = None) -> None:
    """Give the program more files. One replaces the file of its name, or else `replacing`.

    With a file replaced, the program is run again as a new round, and no agent is called.
    """
    limits = session.catch_up().settings.limits
    given = [load(each, limits, "data") for each in files]
    if replacing and len(given) != 1:
        raise InputError(f"Give one file to replace {replacing}.")

    def decide(state: State) -> list[e.Event]:
        only_in_pairing(state)
        brief, staged, changes = state.brief, Staged(session.store), []
        program = base.program if (base := state.current) else ""
        for file in given:
            named = File(Path(file.name).name, file.content)
            brief, change = briefs.with_file(brief, program, named, replacing, staged, limits)
            changes += [change] if change else []
        if not changes:
            raise InputError("That is the same as the file that the session has.")
        has_failed = not (base and base.evidence and base.evidence.ok)
        reruns = base and (has_failed or not all(each.is_new for each in changes))
        return _changed(session, state, brief, changes, program if reruns else None, staged)

    session.update(decide)


def reload(session: Session, names: Collection[str] | None = None) -> None:
    """Take in what has changed in the project's folder, as a round. `names` limits it to those."""

    def decide(state: State) -> list[e.Event]:
        only_in_pairing(state)
        brief, staged, limits = state.brief, Staged(session.store), state.settings.limits
        if not ((project := brief.project) and folder_of(project)):
            raise InputError("This session has no folder on this machine.")
        base, origin, changes = state.current, brief.origin, []
        program = base.program if base else None
        for name, content in differing(state, names).items():
            if origin and name == project.script:
                is_ahead = base and differs(name, staged.get(origin.content), base.program)
                unwritten = base.number if base and is_ahead else None
                origin = origin.model_copy(update={"content": staged.put(content)})
                if program is None or differs(name, content, program):
                    program = text_of(File(name, content))
                    changes.append(FileChange(name=name, is_script=True, unwritten=unwritten))
            else:
                changes.append(
                    briefs.describe(name, staged.get(project.files[name]), content, limits)
                )
                project = briefs.with_stored(project, name, content, staged)
        if not changes and origin == brief.origin and names is not None:
            return []
        own_text = staged.get(origin.content).decode(errors="replace") if origin else brief.code
        known, project = project.visible, briefs.resurveyed(project, own_text or "", limits)
        if not changes and names is None:
            added = sorted(set(project.visible) - set(known))
            changes += [FileChange(name=name, is_new=True) for name in added]
        if (made := brief.model_copy(update={"project": project, "origin": origin})) == brief:
            return []
        return _changed(session, state, made, changes, program if changes else None, staged)

    with _on_disk:
        session.update(decide)


def watched(state: State) -> dict[str, Blob]:
    """The files of the folder that the figure depends on, as the session has them."""
    project, origin = state.brief.project, state.brief.origin
    if not (project and project.folder):
        return {}
    script = {origin.name: origin.content} if origin and origin.name == project.script else {}
    return script | {name: project.files[name] for name in project.read}


def differing(state: State, names: Collection[str] | None = None) -> dict[str, bytes]:
    """Those that are now different there. One that is empty or gone may be being saved."""
    project, found = state.brief.project, {}
    folder = folder_of(project) if project else None
    for name, known in watched(state).items():
        if project and folder and (names is None or name in names):
            try:
                read = _script_in if name == project.script else Folder.read
                content = read(folder, name, state.settings.limits)
            except InputError:
                continue
            if content.strip() and Blob.of(content) != known:
                found[name] = content
    return found


def write_back(session: Session, number: int | None = None) -> None:
    """Write round `number`, or else the result, into the person's own file."""
    with _on_disk:
        state = session.catch_up()
        present = state.current
        chosen = verified_round(state, number or (present.number if present else 1))
        if reason := cannot_write(state, chosen):
            raise InputError(reason)
        assert state.brief.origin
        origin = state.brief.origin
        content = rewritten(origin.name, session.store.get(origin.content), chosen.program)
        _write(session, origin, content, chosen.number)


def undo_write_back(session: Session) -> None:
    """Put back what the last `write_back` replaced."""
    with _on_disk:
        state = session.catch_up()
        if not (state.overwritten and state.brief.origin and is_writable(state.brief)):
            raise InputError("There is no write to undo.")
        _write(session, state.brief.origin, session.store.get(state.overwritten[-1]), None)


def is_writable(brief: Brief) -> bool:
    """Only a script that was opened where it lives, on this machine."""
    project, origin = brief.project, brief.origin
    return bool(project and project.folder and origin and origin.name == project.script)


def cannot_write(state: State, chosen: Round) -> str | None:
    if not (is_writable(state.brief) and state.brief.origin):
        return "The program's file is not on this machine. Download the patch instead."
    if chosen.number < state.saved_in:
        return (
            f"{state.brief.origin.name} was saved in an editor after round {chosen.number}, and "
            f"writing would undo that. If you mean to, go on from round {chosen.number} first."
        )
    if not (chosen.evidence and chosen.evidence.ok):
        fault = "failed" if chosen.evidence else "has not been run yet"
        return f"Round {chosen.number} {fault}, so it is not written."
    return None


def _write(session: Session, origin: Origin, content: bytes, number: int | None) -> None:
    state = session.state
    folder = folder_of(state.brief.project) if state.brief.project else None
    assert folder
    if Blob.of(_script_in(folder, origin.name, state.settings.limits)) != origin.content:
        raise Conflict(f"{origin.name} has changed in the meantime, so nothing was written.")
    if Blob.of(content) == origin.content:
        return
    if not os.access(path := folder.path / origin.name, os.W_OK):
        raise InputError(f"{origin.name} is read-only, so nothing was written.")
    stored = session.store.put(content)
    try:
        write_whole(path, content)
    except OSError as error:
        raise InputError(f"{origin.name} cannot be written: {error.strerror}.") from None
    session.update(lambda _: [e.WroteBack(round=number, content=stored)])


def _script_in(folder: Folder, name: str, limits: Limits) -> bytes:
    """The person named it, so no rule hides it. But a link in its place is not followed."""
    if folder.place_of(path := folder.path / name) != name or not path.is_file():
        raise Conflict(f"{name} has been moved or deleted in the meantime.")
    return load(path, limits, "data" if notebooks.is_named(name) else "program").content


def _changed(
    session: Session,
    state: State,
    brief: Brief,
    changes: Sequence[FileChange],
    program: str | None,
    staged: Blobs,
) -> list[e.Event]:
    """Like an adjustment, its round is not one of the agents'."""
    event = e.FilesChanged(
        changes=tuple(changes),
        data=brief.data_files,
        inputs=brief.inputs,
        project=brief.project,
        origin=brief.origin,
        program=program,
        follows=base.number if (base := state.current) else None,
    )
    for blob in set(blobs_in(event)) - set(blobs_in(state.brief)):
        session.store.put(staged.get(blob))
    rounds = max(state.settings.rounds, len(state.rounds)) + 1
    return [*(() if program is None else making_room(state, min(rounds, _MOST_ROUNDS))), event]
