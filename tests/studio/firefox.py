"""Drives a stock Firefox, which Playwright cannot, by the W3C's WebDriver BiDi protocol."""

import itertools
import json
import subprocess
import time
from contextlib import contextmanager, suppress

from websockets.sync.client import connect

# With no way to look up a name and no proxy, it reaches nothing but the studio.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "ui.prefersReducedMotion": 1}
PATIENCE = 120  # seconds


def eventually(get, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := get()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return found


@contextmanager
def firefox(program, profile):
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))

    def address():
        with suppress(OSError, ValueError):
            server = json.loads((profile / "WebDriverBiDiServer.json").read_text())
            return f"ws://{server['ws_host']}:{server['ws_port']}/session"

    command = [program, "--headless", "--no-remote", "--profile", profile]
    with subprocess.Popen([*command, "--remote-debugging-port", "0"]) as process:
        try:
            with connect(eventually(address, "Firefox"), proxy=None, open_timeout=PATIENCE) as link:
                yield Tab(link)
        finally:
            process.terminate()


class Tab:
    def __init__(self, link):
        self.errors = []
        self._link, self._ids = link, itertools.count()
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.create", type="tab")["context"]
        self.do("browsingContext.setViewport", viewport={"width": 1280, "height": 800})

    def _send(self, method, **params):
        self._link.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (message := json.loads(self._link.recv(PATIENCE)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def do(self, method, **params):
        return self._send(method, context=self._context, **params)

    def evaluate(self, expression):
        done = self._send(
            "script.evaluate",
            expression=f"JSON.stringify({expression})",
            target={"context": self._context},
            awaitPromise=False,
        )
        return json.loads(done["result"].get("value", "null"))

    def _find(self, selector):
        return f"document.querySelector({json.dumps(selector)})"

    def expect(self, selector, words=""):
        test = f"{self._find(selector)}?.textContent.includes({json.dumps(words)})"
        eventually(lambda: self.evaluate(test), f"`{words}` in {selector}")

    def click(self, selector):
        self.expect(selector)
        self.evaluate(f"{self._find(selector)}.scrollIntoView({{block: 'nearest'}})")
        box = self.evaluate(f"{self._find(selector)}.getBoundingClientRect()")
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses])

    def type(self, keys, holding=""):
        strokes = [("keyDown", key) for key in holding]
        strokes += [(kind, key) for key in keys for kind in ("keyDown", "keyUp")]
        strokes += [("keyUp", key) for key in holding]
        self._act("key", [{"type": kind, "value": key} for kind, key in strokes])

    def _act(self, kind, actions):
        self.do("input.performActions", actions=[{"type": kind, "id": kind, "actions": actions}])
