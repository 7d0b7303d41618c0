"""Browsers' tabs without the browser: they ask of the server what the page's scripts do."""

import asyncio
import contextlib
import re
import time
from collections import defaultdict

import aiohttp

from benchmarks.classroom_work import NAME, target

PASSWORD = "classroom"
_PICTURE = re.compile(r"api/sessions/\w+/pictures/\w+")
_STATUS = re.compile(r'class="pill (\w+)"')


@contextlib.asynccontextmanager
async def browser(url, signed_in=True):
    async with aiohttp.ClientSession(
        url,
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=2),
        cookie_jar=aiohttp.CookieJar(unsafe=True),
        timeout=aiohttp.ClientTimeout(),
        raise_for_status=True,
    ) as client:
        if signed_in:
            await client.post("/", data={"password": PASSWORD}, allow_redirects=False)
        yield client


async def fetch(client, method, path, **options):
    async with client.request(method, path, **options) as response:
        return await response.json()


async def start(client, student):
    """Uploads a target and presses Start. Returns the session's id."""
    file = {"role": "target", "name": f"{student.name}.png"}
    picture = target(student.toolchain, student.side)
    file |= await fetch(client, "POST", "/api/uploads", params=file, data=picture)
    form = {"files": [file], "prompt": f"Copy this for {student.name}.", "kind": student.toolchain}
    await fetch(client, "POST", "/api/start/advice", json=form)
    return await fetch(client, "POST", "/api/start", json=form)


class Tab:
    """Follows one session to its end, and notes what it was shown and when."""

    def __init__(self, client, session, link=None):
        self.session, self._client = session, client
        self._root = f"/join/{link}/" if link else "/"
        self._api = f"{self._root}api/sessions/{session}"
        self.drafts = defaultdict(str)
        self.arrivals = defaultdict(list)
        """By the position of a call: how long its draft was, and when."""
        self.scenes = []
        """The position of each, and when it came."""
        self.names, self.status, self.most_ahead = set(), None, None
        self._moved = asyncio.Event()

    async def follow(self):
        async with asyncio.TaskGroup() as tasks:
            listening = tasks.create_task(self._listen())
            await self._redraw()
            listening.cancel()

    async def _listen(self):
        async with self._client.ws_connect(f"{self._api}/follow") as socket:
            self.opened = time.time()
            async for message in socket:
                kind, data = message.json()
                if kind == "moved":
                    self._moved.set()
                elif kind == "draft":
                    position = data["position"]
                    self.drafts[position] += data["text"]
                    self.arrivals[position].append((len(self.drafts[position]), time.time()))
                elif kind == "queued" and "round" in data:
                    self.most_ahead = max(self.most_ahead or 0, data["round"])
        raise ConnectionError("The server ended the stream.")

    async def _redraw(self):
        cached = set()
        while self.status in (None, "running", "paused"):
            await self._moved.wait()
            self._moved.clear()
            scene = await fetch(self._client, "GET", f"{self._api}/view")
            self.scenes.append((scene["position"], time.time()))
            html = "".join(scene["regions"].values())
            self.names |= set(NAME.findall(html))
            self.status = _STATUS.search(scene["regions"]["title"])[1]
            pictures = set(_PICTURE.findall(html)) - cached
            cached |= pictures
            await asyncio.gather(*map(self._load, pictures))

    async def _load(self, picture):
        async with self._client.get(self._root + picture) as response:
            await response.read()
