"""A web server on loopback whose answers a test writes."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Asked:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


class Loopback:
    """`answer` takes an `Asked` and gives a `Reply`, or just its body: JSON data, HTML text or bytes."""

    def __init__(self, answer):
        self.asked = []
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                parts = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                asked = Asked(self.command, parts.path, dict(parse_qsl(parts.query)), self.headers, body)
                outer.asked.append(asked)
                reply = answer(asked)
                with suppress(ConnectionError):
                    self._send(reply if isinstance(reply, Reply) else Reply(reply))

            do_POST = do_PUT = do_DELETE = do_GET

            def _send(self, reply):
                body, kind = reply.body, "text/html; charset=utf-8"
                if isinstance(body, dict | list):
                    body, kind = json.dumps(body), "application/json"
                body = body.encode() if isinstance(body, str) else body
                self.send_response(reply.status)
                for name, value in ({"Content-Type": kind, "Content-Length": len(body)} | reply.headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
