"""The one fake model: an OpenAI-compatible endpoint on loopback that streams scripted replies."""

import contextlib
import json
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "openai/scripted"
ACCEPT = "Nothing is wrong.\n[NOERROR]"


def program(code, language="python", remark="Here it is."):
    return f"{remark}\n\n```{language}\n{code.strip()}\n```\n"


def edit(old, new):
    return f"<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE\n"


def revise(*points):
    return "".join(f"{number}. {point}\n" for number, point in enumerate(points, 1)) + "[REVISE]"


@dataclass
class Reply:
    """A reply, or with a `status` other than 200 an error whose message is `text`."""

    text: str = ""
    reasoning: str = ""
    finish: str = "stop"
    status: int = 200
    headers: dict = field(default_factory=dict)
    piece: int = 24
    pause: float = 0
    """Seconds between pieces."""
    hold_at: int | None = None
    """After this many characters the stream waits for `release`."""
    break_at: int | None = None
    """After this many characters the stream ends, with no finish reason."""
    release: threading.Event = field(default_factory=threading.Event)
    held: threading.Event = field(default_factory=threading.Event)
    hung_up: threading.Event = field(default_factory=threading.Event)
    sent_at: list = field(default_factory=list)
    """When each piece left, in seconds since the epoch."""
    raw: str | None = None
    """The whole body, for a server that speaks another protocol."""


@dataclass
class Request:
    body: dict
    key: str
    headers: dict = field(default_factory=dict)

    @property
    def system(self):
        return self.body["messages"][0]["content"]

    @property
    def parts(self):
        content = self.body["messages"][-1]["content"]
        return [{"type": "text", "text": content}] if isinstance(content, str) else content

    @property
    def text(self):
        return "\n".join(part["text"] for part in self.parts if part["type"] == "text")

    @property
    def pictures(self):
        return [part["image_url"]["url"] for part in self.parts if part["type"] == "image_url"]


class Endpoint:
    """Answers with its script in order. A step is text, a `Reply`, or a function of the request."""

    def __init__(self):
        self.requests = []
        self._script = deque()
        self._closed = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.endpoint = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def script(self, *steps):
        self._script.extend(steps)

    def close(self):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, request):
        self.requests.append(request)
        step = self._script.popleft() if self._script else Reply("Off script.", status=400)
        step = step(request) if callable(step) else step
        return Reply(step) if isinstance(step, str) else step


class _Server(ThreadingHTTPServer):
    request_queue_size = 128  # with the usual 5, some of many callers would wait a second


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        key = self.headers.get("Authorization", "").removeprefix("Bearer ")
        request = Request(body, key, dict(self.headers))
        reply = self.server.endpoint._answer(request)
        self.send_response(reply.status)
        kind = "text/event-stream" if reply.status == 200 else "application/json"
        for name, value in {"Content-Type": kind, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        try:
            if reply.raw is not None:
                self.wfile.write(reply.raw.encode())
            elif reply.status == 200:
                self._stream(request, reply)
            else:
                self.wfile.write(json.dumps({"error": {"message": reply.text}}).encode())
        except ConnectionError:
            reply.hung_up.set()

    def _stream(self, request, reply):
        if reply.reasoning:
            self._delta({"reasoning_content": reply.reasoning})
        text = reply.text[: reply.break_at]
        hold_at = len(text) if reply.hold_at is None else reply.hold_at
        self._pieces(text[:hold_at], reply)
        if reply.hold_at is not None:
            reply.held.set()
            while not (reply.release.wait(0.02) or self.server.endpoint._closed.is_set()):
                self.wfile.write(b": waiting\n\n")  # fails once the client has gone
        self._pieces(text[hold_at:], reply)
        if reply.break_at is None:
            self._delta({}, reply.finish)
            tokens = {"prompt_tokens": len(request.text) // 4, "completion_tokens": len(text) // 4}
            self._send(choices=[], usage={**tokens, "total_tokens": sum(tokens.values())})
            self.wfile.write(b"data: [DONE]\n\n")

    def _pieces(self, text, reply):
        for start in range(0, len(text), reply.piece):
            reply.sent_at.append(time.time())
            self._delta({"content": text[start : start + reply.piece]})
            time.sleep(reply.pause)

    def _delta(self, delta, finish=None):
        self._send(choices=[{"index": 0, "delta": delta, "finish_reason": finish}])

    def _send(self, **fields):
        chunk = {"id": "1", "object": "chat.completion.chunk", "created": 0, "model": "scripted"}
        self.wfile.write(f"data: {json.dumps(chunk | fields)}\n\n".encode())

    def log_message(self, *_):
        pass


def scripted():
    return contextlib.closing(Endpoint())
