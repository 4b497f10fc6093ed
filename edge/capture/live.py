"""A live camera of any kind, as a flow of frames and outages that never blocks for long."""

import time
from collections.abc import Callable, Generator
from threading import Event, Thread

from edge.capture.outlet import CameraError, Outlet, silence
from edge.capture.settings import PI_CAMERA, CameraSettings, is_stream, shown
from edge.capture.source import Frame, Outage
from edge.errors import InputError
from edge.native import MAY_STICK

TICK_S = 0.1
HICCUP_S = 1.5
FIRST_RETRY_S, LONGEST_RETRY_S = 0.2, 3.0
RELEASE_S = 2.0
HUNG_S = 90.0

# Opens a camera and feeds the outlet until that closes, or raises CameraError.
Film = Callable[[str, CameraSettings, Outlet], None]


def watch(source: str, settings: CameraSettings, stop: Event) -> Generator[Frame | Outage]:
    outlet = Outlet()
    # The only thread there will be, so a driver that hangs for ever costs no more than this one.
    camera = Thread(
        target=_keep_filming, args=(source, settings, outlet), name=MAY_STICK, daemon=True
    )
    camera.start()
    try:
        yield from _take_frames(outlet, 1 / settings.fps, silence(shown(source)), stop)
    finally:
        outlet.close()
        camera.join(RELEASE_S)


def _take_frames(
    outlet: Outlet, interval: float, no_cause: str, stop: Event
) -> Generator[Frame | Outage]:
    start = time.monotonic()

    def now() -> float:
        return time.monotonic() - start

    due = asked = 0.0
    while not stop.wait(due - now()):
        if frame := outlet.take(TICK_S):
            frame.t = taken = now()
            # With less slack, a camera that runs at just this rate would lose every other frame.
            due = max(due + interval, frame.t + interval / 2)
            yield frame
            asked = now()
            due = max(due, taken + frame.spare_s - interval / 2)
        elif now() - max(asked, outlet.tried_at - start) > HUNG_S:
            raise InputError("the camera's driver hangs, and only a new process can free it")
        elif now() - asked > HICCUP_S or (outlet.fault and not outlet.given):
            yield Outage(now(), outlet.fault or no_cause)


def _keep_filming(source: str, settings: CameraSettings, outlet: Outlet) -> None:
    delay = FIRST_RETRY_S
    while outlet.is_open:
        given = outlet.given
        try:
            _film_for(source)(source, settings, outlet)
        except CameraError as error:
            outlet.fault = str(error)
        except Exception as error:  # whatever a driver throws, the table must go on
            cause = type(error).__name__ if is_stream(source) else repr(error)  # may quote the URL
            outlet.fault = f"{shown(source)} failed with {cause}. Check it and its settings."
        delay = FIRST_RETRY_S if outlet.given > given else min(2 * delay, LONGEST_RETRY_S)
        outlet.rest(delay)


def _film_for(source: str) -> Film:
    """Imported late, so that a small Pi holds only the one it uses."""
    if source == PI_CAMERA:
        from edge.capture.picamera import film
    elif not is_stream(source):
        from edge.capture.usb import film
    elif source.lower().startswith("http"):
        from edge.capture.mjpeg import film
    else:
        from edge.capture.rtsp import film
    return film
