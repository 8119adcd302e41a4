"""Opens a page in Chromium, and runs JavaScript in it."""

import fcntl
import json
import os
import shutil
import subprocess
from contextlib import contextmanager

# This build of Chromium has the engine without the rest of the browser, so it needs far less CPU.
CHROMIUM = shutil.which("chromium-headless-shell")
OFF = ["gpu", "quic", "background-networking"]


class Browser:
    """One tab, driven by the DevTools protocol over a pair of pipes."""

    def __init__(self, commands, replies):
        self._commands, self._replies = commands, replies
        self._unread, self._count, self._session = b"", 0, {}
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **tab, flatten=True)
        self.call("Page.enable")

    def _wait(self, wanted):
        while True:
            while b"\0" not in self._unread:
                more = os.read(self._replies, 1 << 20)
                assert more, "Chromium has ended"
                self._unread += more
            text, _, self._unread = self._unread.partition(b"\0")
            if wanted(message := json.loads(text)):
                return message

    def _send(self, method, **params):
        self._count += 1
        message = {"id": self._count, "method": method, "params": params, **self._session}
        os.write(self._commands, json.dumps(message).encode() + b"\0")

    def call(self, method, **params):
        self._send(method, **params)
        return self._wait(lambda message: message.get("id") == self._count)["result"]

    def _load(self, method, **params):
        self._send(method, **params)
        self._wait(lambda message: message.get("method") == "Page.loadEventFired")
        self.see("new Promise(done => setTimeout(done))")

    def open(self, path, width=1280, theme="light", fragment=""):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        scheme = {"name": "prefers-color-scheme", "value": theme}
        self.call("Emulation.setEmulatedMedia", features=[scheme])
        self._load("Page.navigate", url="about:blank")  # or a new fragment would load nothing
        self._load("Page.navigate", url=path.as_uri() + fragment)

    def leave_and_return(self, path):
        self._load("Page.navigate", url=path.as_uri())
        self._load("Runtime.evaluate", expression="history.back()")

    def see(self, script):
        """The value of the script's last statement. `$$` lists what a selector finds."""
        source = f"{{ const $$ = (s, at = document) => [...at.querySelectorAll(s)]; {script} }}"
        seen = self.call(
            "Runtime.evaluate", expression=source, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in seen, seen
        return seen["result"].get("value")


@contextmanager
def chromium(profile):
    (its_input, commands), (replies, its_output) = os.pipe(), os.pipe()
    its = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (its_input, its_output)]
    words = [CHROMIUM, *(f"--disable-{each}" for each in OFF)]
    words += ["--no-sandbox"] * (os.geteuid() == 0)
    words += ["--remote-debugging-pipe", "--disable-features=BackForwardCache"]
    script = f'exec timeout 600 "$@" 3<&{its[0]} 4>&{its[1]}'  # where Chromium looks for them
    command = ["bash", "-c", script, "bash", *words, f"--user-data-dir={profile}"]
    with subprocess.Popen(command, pass_fds=its, stderr=subprocess.DEVNULL):
        for end in (its_input, its_output, *its):
            os.close(end)
        try:
            yield Browser(commands, replies)
        finally:
            os.close(commands)  # Chromium then ends, and removes its temporary files.
            os.close(replies)
