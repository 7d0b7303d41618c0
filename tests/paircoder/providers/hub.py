"""A model hub with one model, whose download stalls half way."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

STALLING = "slow/model"
_SIZE, _COMMIT = 40 * 2**20, "a" * 40


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._begin(200, _SIZE)

    def do_GET(self):
        if STALLING not in self.path:
            self._begin(404, 0)
        elif "/resolve/" in self.path:
            self._begin(200, _SIZE)
            with contextlib.suppress(ConnectionError):
                self.wfile.write(bytes(_SIZE // 2))
                self.rfile.read()  # until the client has gone
        else:
            files = [{"type": "file", "path": "model.safetensors", "size": _SIZE, "oid": _COMMIT}]
            body = json.dumps(files if "/tree/" in self.path else {"id": STALLING, "sha": _COMMIT})
            self._begin(200, len(body))
            self.wfile.write(body.encode())

    def _begin(self, status, length):
        self.send_response(status)
        headers = {"Content-Length": length, "ETag": f'"{_COMMIT}"', "X-Repo-Commit": _COMMIT}
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def in_place_of_the_hub(monkeypatch, cache):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(cache))
        yield
        server.shutdown()
