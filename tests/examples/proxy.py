"""A loopback proxy in front of the service, which fails as a test tells it to."""

from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import httpx


@contextmanager
def proxy(target, fault):
    """`fault(number)` gives None, "drop" or "halve" for an answer to be lost, or a status to answer in its place."""
    keys = []

    class Relay(BaseHTTPRequestHandler):
        def do_POST(self):
            plan = fault(len(keys))
            keys.append(self.headers["Idempotency-Key"])
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if isinstance(plan, int):
                answer = httpx.Response(plan, headers={"Retry-After": "7"}, text="Away")
            else:
                answer = onward.post(self.path, content=body, headers=dict(self.headers))
            if plan != "drop":
                self.send_response_only(answer.status_code)
                for name, value in answer.headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(answer.content[: 20 if plan == "halve" else None])

    with (
        httpx.Client(base_url=target, trust_env=False, timeout=60) as onward,
        HTTPServer(("127.0.0.1", 0), Relay) as relay,
    ):
        Thread(target=relay.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{relay.server_port}", keys
        finally:
            relay.shutdown()
