"""The people of `benchmarks.kills`, who remember all that the page showed them, and the model."""

import hashlib
import io
import json
import random
import re
import zipfile
from collections import Counter
from dataclasses import dataclass, field

from websockets.sync.client import connect

from paircoder import Approach, Settings, Task, discover, pair
from sessions.bundles import write_bundle
from tests.endpoint import ACCEPT, MODEL, Reply, program, revise
from tests.paircoder.discovery.samples import FACTORISE, PRIMES, returning
from tests.paircoder.samples import BARS, DRAW, FLAG

ENDS = ("accepted", "solved", "exhausted")
MOST_ACTS = 4
_CARD = re.compile(r'data-stop="(\d+)">(.*?)<button class="inspect"', re.DOTALL)
_CONTROLS = re.compile(r"<(button|form)\b.*?</\1>|<[^>]*>", re.DOTALL)
_PICTURE = re.compile(r"api/sessions/\w+/pictures/\w+")
_STATUS = re.compile(r'class="pill (\w+)"')


def bundles(api_base):
    """Sessions that have not begun, by kind. Importing one starts it."""
    seats = {"model": MODEL, "api_base": api_base}
    chart = Task(prompt="Chart two bars.", toolchain="matplotlib")
    runs = {
        "chart": pair(chart, settings=Settings(rounds=3), **seats),
        "drawing": pair(DRAW, settings=Settings(rounds=3), **seats),
        "discovery": discover(PRIMES, approach=Approach(rivals=False), **seats),
    }
    return {kind: write_bundle(run.session) for kind, run in runs.items()}


def answer(request):
    """It depends only on the prompt, so a call that a kill cut short gets the same reply again."""
    chance = random.Random(request.text)
    if request.system.startswith("You are the Navigator"):
        text = ACCEPT if chance.random() < 0.3 else revise("The colour is off.")
    elif "From examples alone" not in request.system:
        kind = "chart" if "Chart two bars." in request.text else "drawing"
        text = program(_version(kind, chance), "python" if kind == "chart" else "svg")
    else:
        text = program(FACTORISE if chance.random() < 0.3 else _version("discovery", chance))
    return Reply(text, piece=16, pause=0.01)


def _version(kind, chance):
    colour = f"#{chance.getrandbits(24):06x}"
    return {
        "chart": BARS.replace("5])", f"5], color='{colour}')"),
        "drawing": FLAG.replace("#c82020", colour),
        "discovery": returning(f"[n] * (n > {chance.randint(0, 30)})"),
    }[kind]


@dataclass
class Seen:
    """What was shown of one session. Streamed tokens are not kept until their reply is whole."""

    id: str
    position: int = 0
    cards: dict = field(default_factory=dict)
    pictures: set = field(default_factory=set)
    marks: list = field(default_factory=list)
    """Words that were in acts which the server acknowledged."""
    acts: int = 0
    ended: bool = False

    @property
    def api(self):
        return f"/api/sessions/{self.id}"


class Person:
    """Follows one session after another of one kind."""

    def __init__(self, kind, bundle, seed):
        self._kind, self._bundle, self._chance = kind, bundle, random.Random(f"{kind} {seed}")
        self._sessions, self._settled = [], 0
        self.faults, self.count = [], Counter()

    def check(self, client, everything):
        """Each session that the last server showed, or all there have been."""
        for seen in self._sessions[0 if everything else self._settled :]:
            self.faults += [f"{self._kind} {seen.id} lost {each}" for each in _lost(client, seen)]
            self.count["sessions reopened"] += 1
            self.count["sessions resumed after a kill"] += not seen.ended
        self._settled = sum(seen.ended for seen in self._sessions)

    def work(self, client, redrawn, for_ever):
        for seen in self._sessions:
            if not seen.ended:
                self._follow(client, seen, redrawn)
        while for_ever:
            opened = client.post("/api/sessions/import", content=self._bundle).raise_for_status()
            self._sessions.append(Seen(opened.json()["go"].partition("=")[2]))
            self.count["sessions begun"] += 1
            self._follow(client, self._sessions[-1], redrawn)

    def _follow(self, client, seen, redrawn):
        address = client.base_url.copy_with(scheme="ws", path=f"{seen.api}/follow")
        with connect(str(address), proxy=None, open_timeout=client.timeout.read) as news:
            for _ in (each for each in news if json.loads(each)[0] == "moved"):
                status = self._look(client, seen)
                redrawn()
                if status in (*ENDS, "failed"):
                    break
                if status != "running":
                    client.post(f"{seen.api}/resume?confirm=true").raise_for_status()
                elif seen.acts < MOST_ACTS and self._chance.random() < 0.25:
                    self._act(client, seen)
        seen.ended = True
        self.count["sessions ended"] += 1
        self.count["cards shown"] += len(seen.cards)
        self.count["pictures shown"] += len(seen.pictures)
        self.faults += [f"{self._kind} {seen.id} is {status}"] * (status not in ENDS)

    def _look(self, client, seen):
        view = client.get(f"{seen.api}/view").raise_for_status().json()
        seen.position, seen.cards = view["position"], seen.cards | _cards(view)
        seen.pictures |= set(_PICTURE.findall("".join(view["regions"].values())))
        return _STATUS.search(view["regions"]["title"])[1]

    def _act(self, client, seen):
        mark = f"mark{self._chance.getrandbits(40)}"
        version = _version(self._kind, self._chance)
        written = f"{version}<!-- {mark} -->" if self._kind == "drawing" else f"{version}# {mark}"
        acts = {"pause": {}, "stop": {}, "label": {"title": mark}}
        if self._kind == "discovery":
            acts |= {"hint": {"text": mark}, "propose": {"program": written}}
            acts |= {"add_examples": {"text": "10 -> [2, 5]"}}
        else:
            acts |= {"say": {"text": mark}, "drive": {"program": written, "pin": False}, "swap": {}}
        name, arguments = self._chance.choice(sorted(acts.items()))
        seen.acts += 1
        client.post(f"{seen.api}/acts/{name}", json=arguments).raise_for_status()
        seen.marks += [mark] * (mark in str(arguments))
        self.count["acts acknowledged"] += 1


def _cards(view):
    """Their words, by position."""
    cards = _CARD.findall(view["regions"]["conversation"])
    return {position: _CONTROLS.sub(" ", html).split() for position, html in cards}


def _lost(client, seen):
    view = client.get(f"{seen.api}/view").raise_for_status().json()
    if view["position"] < seen.position:
        yield f"the events after {view['position']}"
    cards = _cards(view)
    yield from (f"the card {words}" for at, words in seen.cards.items() if cards.get(at) != words)
    for picture in seen.pictures:
        if not picture.endswith(hashlib.sha256(client.get(f"/{picture}").content).hexdigest()):
            yield picture
    bundle = client.get(f"{seen.api}/export.zip").raise_for_status().content
    log = zipfile.ZipFile(io.BytesIO(bundle)).read("session.json").decode()
    yield from (f"the act with {mark}" for mark in seen.marks if mark not in log)
