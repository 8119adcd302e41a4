"""Opens a page in Firefox, and runs JavaScript in it. It has the interface of browser.py."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
# Port 0 makes Firefox choose a free one. Without a cache of pages, Back has to load the page again.
PREFERENCES = {
    "marionette.port": 0,
    "browser.sessionhistory.max_total_viewers": 0,
    "network.dns.disabled": True,
    # The rest save CPU time: one tab needs no spare processes and no home page.
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "browser.startup.page": 0,
    "extensions.webextensions.remote": False,
    "network.process.enabled": False,
}


class Firefox:
    """One tab, driven by the Marionette protocol, in which a message is LENGTH:JSON."""

    def __init__(self, stream):
        self._stream, self._count = stream, 0
        self._receive()  # the greeting
        self.call("NewSession")

    def _receive(self):
        length = b""
        while (digit := self._stream.read(1)) != b":":
            assert digit, "Firefox has ended"
            length += digit
        return json.loads(self._stream.read(int(length)))

    def call(self, command, **parameters):
        self._count += 1
        text = json.dumps([0, self._count, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(text), text))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result

    def open(self, path, width=1280, fragment=""):
        self.call("SetWindowRect", width=width, height=800)
        self.call("Navigate", url="about:blank")
        self.call("Navigate", url=path.as_uri() + fragment)

    def leave_and_return(self, path):
        self.call("Navigate", url=path.as_uri())
        self.call("Back")
        self.see("new Promise(done => setTimeout(done))")

    def see(self, script):
        """The value of the script's last statement. `$$` lists what a selector finds."""
        source = f"const $$ = (s, at = document) => [...at.querySelectorAll(s)]; {script}"
        seen = self.call("ExecuteScript", script="return window.eval(arguments[0])", args=[source])
        return seen["value"]


@contextmanager
def firefox(profile):
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    words = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", profile]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["timeout", "600", *words], **quiet) as child:
        try:
            port_file = profile / "MarionetteActivePort"
            while not (port_file.exists() and port_file.read_text()):
                assert child.poll() is None, "Firefox has ended"
                time.sleep(0.1)
            with socket.create_connection(("127.0.0.1", int(port_file.read_text()))) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            child.terminate()
