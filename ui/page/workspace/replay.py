"""A session as one HTML file, which replays offline with the workspace's own templates."""

import base64
import re

from markupsafe import Markup

from paircoder.log.session import Session
from paircoder.records.blobs import blobs_in
from paircoder.records.pictures import media_type
from ui.page.markup import STYLES, picture_url, render, source
from ui.page.workspace.scene import REGIONS
from ui.page.workspace.scenes import scene_of

_SCRIPTS = (
    *("fields", "roving", "dom", "glb", "painter", "orbit"),
    *("stage", "panels", "timeline", "replay"),
)
_MODULE_SYNTAX = re.compile(r"^import .*\n|^export ", re.MULTILINE)
_LIVE_ONLY = ("tools", "controls", "conversation")


def replay_page(session: Session) -> str:
    scene = scene_of(session)
    lines: dict[str, int] = {}

    def packed(html: str) -> list[int]:
        """From turn to turn most lines stay the same, so each is kept once."""
        return [lines.setdefault(line, len(lines)) for line in html.split("\n")]

    regions = [name for name in REGIONS if name not in _LIVE_ONLY]
    stops = [each.position for each in scene.turns]
    recording = {
        "stops": stops,
        "discovering": scene.state.discovery is not None,
        "frames": {
            stop: {
                name: packed(html)
                for name, html in scene.replayed(stop).draw(regions, viewer=None).items()
            }
            for stop in stops
        },
        "conversation": packed(scene.replayed(stops[-1]).draw(["conversation"])["conversation"]),
        "turns": {stop: packed(scene.draw_turn(stop)) for stop in stops},
        "rounds": {
            len(scene.replayed(each.position).programs): each.position
            for each in scene.turns
            if not each.state.ending
        },
    }
    everything = "\n".join(lines)
    contents = {
        url: session.store.get(blob)
        for blob in set(blobs_in(tuple(entry.event for entry in scene.log)))
        if (url := picture_url(session.id, blob)) in everything
    }
    pictures = {
        url: [media_type(each), base64.b64encode(each).decode()] for url, each in contents.items()
    }
    return render(
        "replay",
        title=scene.now.title,
        recording=recording | {"lines": list(lines), "pictures": pictures},
        style=source("css", ("standalone", *STYLES)),
        script=Markup(_MODULE_SYNTAX.sub("", source("js", _SCRIPTS))),
    )
