"""The scene that suits a session."""

from collections.abc import Collection
from typing import Any

from paircoder.log.session import Session
from ui.page.workspace.discovery_scene import DiscoveryScene
from ui.page.workspace.moments import moments_of
from ui.page.workspace.pairing_scene import PairingScene
from ui.page.workspace.scene import Scene


def scene_of(
    session: Session, may: Collection[str] = (), running: bool = False, chosen: int | None = None
) -> Scene[Any]:
    history = moments_of(session)
    kind = DiscoveryScene if history[-1].state.discovery else PairingScene
    log = session.log[: len(history)]
    return kind(session.id, session.store, log, history, may, running, chosen)
