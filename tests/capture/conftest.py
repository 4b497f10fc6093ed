import time
from threading import Event

import pytest

from edge.capture import live
from edge.capture.settings import CameraSettings
from edge.capture.source import Frame, Outage


class Watcher:
    def __init__(self, source, settings):
        self.stop, self.seen = Event(), []
        self.flow = live.watch(source, settings, self.stop)

    def until(self, is_awaited):
        deadline = time.monotonic() + 60
        for item in self.flow:
            self.seen.append(item)
            if is_awaited(item):
                return item
            assert time.monotonic() < deadline, item
        pytest.fail("the source ended")

    def frame(self, shade=None):
        def is_awaited(item):
            return isinstance(item, Frame) and (
                shade is None or abs(item.picture.mean() - shade) < 3
            )

        return self.until(is_awaited)

    def outage(self, cause):
        return self.until(lambda item: isinstance(item, Outage) and cause in item.message)

    @property
    def outages(self):
        return [item for item in self.seen if isinstance(item, Outage)]


@pytest.fixture
def watching(monkeypatch):
    """Watches a live source, with the waits cut short."""
    monkeypatch.setattr(live, "HICCUP_S", 0.3)
    monkeypatch.setattr(live, "FIRST_RETRY_S", 0.02)
    monkeypatch.setattr(live, "LONGEST_RETRY_S", 0.05)
    monkeypatch.setattr(live, "RELEASE_S", 30)
    watchers = []

    def start(source, **settings):
        watchers.append(Watcher(source, CameraSettings(**settings)))
        return watchers[-1]

    yield start
    for watcher in watchers:
        watcher.flow.close()
        times = [item.t for item in watcher.seen]
        assert times == sorted(times)
