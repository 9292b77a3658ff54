"""A real `rollfor serve` on loopback, and its pages over HTTP and in Chromium."""

import html
import json
import os
import queue
import re
import subprocess
import sys
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import httpx2

PATIENCE = 30


class Seat:
    """One link. `received` is every byte of every answer to it."""

    def __init__(self, link):
        self.link = link
        self.client = httpx2.Client(base_url=link, timeout=PATIENCE, trust_env=False, verify=False)
        self.received = []

    def post(self, action, **fields):
        answer = self.client.post(action, data=fields)
        self.received.append(answer.text)
        return answer

    def do(self, action, **fields):
        answer = self.post(action, **fields)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def refused(self, action, **fields):
        answer = self.post(action, **fields)
        assert 400 <= answer.status_code < 500, answer.text
        return answer.json()["error"]

    def page(self):
        answer = self.client.get(self.link)
        assert answer.status_code == 200, answer.text
        self.received.append(answer.text)
        return answer.text

    def text(self):
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", self.page())).split())

    def values(self, name):
        return re.findall(f'name="{name}" value="([^"]*)"', self.page())

    def attempt(self):
        """The last one on the page."""
        return re.findall(r'id="a-(\w+)"', self.page())[-1]


class Stream:
    """A page's server-sent events, without the heartbeat, which keeps its own time."""

    def __init__(self, seat):
        self._events = queue.Queue()
        threading.Thread(target=self._read, args=[seat], daemon=True).start()
        self.first = self.next()

    def _read(self, seat):
        with suppress(httpx2.HTTPError, RuntimeError), seat.client.stream("GET", "events") as answer:
            rest = ""
            for chunk in answer.iter_text():
                *events, rest = (rest + chunk).split("\n\n")
                for event in events:
                    if event not in ("retry: 1000", "event: beat\ndata:"):
                        seat.received.append(event)
                        self._events.put(event)

    def next(self):
        return self._events.get(timeout=PATIENCE)

    def until(self, text):
        """Each event up to the first that holds `text`."""
        events = [self.next()]
        while text not in events[-1]:
            events.append(self.next())
        return events


class Server:
    def __init__(self, root, *options):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "rollfor", "-C", root, "serve", "--json", "--port", "0", *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
        self.links = json.loads(self.process.stdout.readline() or self.process.stderr.read())
        self.port = urlsplit(self.links["gm"]).port
        self.gm = Seat(self.links["gm"])
        self.players = {name: Seat(link) for name, link in self.links["players"].items()}

    def stop(self):
        """Returns what it wrote to standard error."""
        self.process.kill()
        return self.process.communicate()[1]

    def call(self, who="", action="call", **form):
        """The GM calls for a check. Returns its attempt."""
        file = who and f"characters/{who.lower()}.json"
        self.gm.do("propose", who=file)
        attempt = self.gm.attempt()
        self.gm.do(action, attempt=attempt, who=file, **form)
        return attempt
