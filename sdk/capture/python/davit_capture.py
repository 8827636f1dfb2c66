"""The Davit capture SDK for Python. Each method is the function of the same name in capture.h.

The library is found through $DAVIT_CAPTURE, beside this file, in the installation that holds this
file, or on the system's search path.
"""

from __future__ import annotations

import atexit
import ctypes
import enum
import functools
import math
import os
import sys
import threading
from collections.abc import Sequence
from ctypes import (POINTER, c_char, c_char_p, c_double, c_int, c_size_t, c_uint32, c_uint64,
                    c_void_p)
from pathlib import Path

NOW = -1.0
"""After `join`, a time that stands for the simulator's at this moment."""


class Status(enum.IntEnum):
    OK = 0
    INVALID = 1
    FULL = 2
    TIMEOUT = 3
    REFUSED = 4
    FAILED = 5


class Error(Exception):
    """Raised by opening, flushing and closing. Publishing only returns a status."""

    def __init__(self, status: Status) -> None:
        super().__init__(last_error())
        self.status = status


_ROLES = ("other", "own_ship", "life_raft", "person", "rescue_craft", "vessel", "floe",
          "launch_zone")


class _Options(ctypes.Structure):
    _fields_ = [("size", c_uint32), ("wait_ms", c_uint32), ("ring_bytes", c_uint64),
                ("backlog_bytes", c_uint64), ("spool_bytes", c_uint64),
                ("spool_folder", c_char_p), ("key_file", c_char_p)]


_D, _T = c_double, c_char_p
_ARGUMENTS: dict[str, Sequence[type]] = {
    "flush": [c_uint32], "close": [c_uint32], "begin": [_T] * 5 + [_D], "join": [_T],
    "entity": [_T, c_int, _D, _D, POINTER(_D), c_size_t],
    "state": [_D, _T] + [_D] * 5, "state_lat_lon": [_D, _T] + [_D] * 5,
    "environment": [_D] * 4, "task": [_D, _T, _T], "outcome": [_D, _T, c_int],
    "activity": [_D, _T, _T, c_char, _T], "controls": [_D] * 5, "contact": [_D, _T, _D],
    "recovered": [_D, _T], "pause": [_D, c_int], "rewind": [_D], "bookmark": [_D, _T],
    "metric": [_D, _T, _D], "custom": [_D, _T, _T], "end": [_D, c_int],
}


@functools.cache
def _library() -> ctypes.CDLL:
    name = "davit_capture.dll" if sys.platform == "win32" else "libdavit_capture.so.0"
    here = Path(__file__).resolve().parent
    nearby = (path for path in (here / name, here / "../../../lib" / name) if path.exists())
    library = ctypes.CDLL(os.environ.get("DAVIT_CAPTURE") or str(next(nearby, name)))
    for function, arguments in _ARGUMENTS.items():
        getattr(library, f"davit_{function}").argtypes = [c_void_p, *arguments]
    library.davit_open.argtypes = [_T, _T, POINTER(_Options), POINTER(c_void_p)]
    library.davit_last_error.restype = _T
    return library


def last_error() -> str:
    """Why this thread's latest unsuccessful call failed."""
    message: bytes = _library().davit_last_error()
    return message.decode(errors="replace")


def _text(text: str | None) -> bytes | None:
    return None if text is None else text.encode()


def _number(value: float | None) -> float:
    return math.nan if value is None else value


def _require(status: int) -> None:
    if status != Status.OK:
        raise Error(Status(status))


class Capture:
    """One station's link to a hub. Use it in a `with`, or call `close`. Any thread may call it.

    A program that runs faster than real time sets `wait_s`, and then loses nothing.
    """

    def __init__(self, station: str | None, endpoint: str | None = None, *, wait_s: float = 0,
                 spool_folder: str | None = None, key_file: str | None = None) -> None:
        self._handle = c_void_p()
        # A call must not be under way while another thread frees the handle.
        self._lock = threading.Lock()
        options = _Options(size=ctypes.sizeof(_Options), wait_ms=round(wait_s * 1000),
                           spool_folder=_text(spool_folder), key_file=_text(key_file))
        _require(_library().davit_open(_text(endpoint), _text(station), options, self._handle))
        # A script that never closes would otherwise end with its last messages still in memory.
        atexit.register(self.close)

    def __enter__(self) -> Capture:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, function: str, *arguments: object) -> Status:
        with self._lock:
            return Status(getattr(_library(), function)(self._handle, *arguments))

    def flush(self, timeout_s: float = 5) -> None:
        """Waits until all that was published is on the hub's disk. Other threads' calls wait."""
        _require(self._call("davit_flush", round(timeout_s * 1000)))

    def close(self, timeout_s: float = 5) -> None:
        with self._lock:
            handle, self._handle = self._handle, c_void_p()
        atexit.unregister(self.close)
        if handle:
            _require(_library().davit_close(handle, round(timeout_s * 1000)))

    def begin(self, exercise: str, trainee: str | None, scenario: str | None, kind: str,
              started: str | None = None, duration_s: float | None = None) -> Status:
        texts = map(_text, (exercise, trainee, scenario, kind, started))
        return self._call("davit_begin", *texts, _number(duration_s))

    def join(self, exercise: str | None = None) -> Status:
        return self._call("davit_join", _text(exercise))

    def entity(self, id: str, role: str, length_m: float | None = None,
               beam_m: float | None = None,
               outline: Sequence[tuple[float, float]] = ()) -> Status:
        """`outline` is (forward_m, starboard_m) pairs."""
        if role not in _ROLES:
            raise ValueError(f"the role must be one of {', '.join(_ROLES)}")
        numbers = [number for forward, starboard in outline for number in (forward, starboard)]
        corners = (_D * len(numbers))(*numbers)
        return self._call("davit_entity", _text(id), _ROLES.index(role), _number(length_m),
                          _number(beam_m), corners, len(outline))

    def state(self, t: float, id: str, north_m: float, east_m: float,
              heading_deg: float | None = None, north_mps: float | None = None,
              east_mps: float | None = None) -> Status:
        return self._call("davit_state", t, _text(id), north_m, east_m, _number(heading_deg),
                          _number(north_mps), _number(east_mps))

    def state_lat_lon(self, t: float, id: str, lat_deg: float, lon_deg: float,
                      heading_deg: float | None = None, north_mps: float | None = None,
                      east_mps: float | None = None) -> Status:
        return self._call("davit_state_lat_lon", t, _text(id), lat_deg, lon_deg,
                          _number(heading_deg), _number(north_mps), _number(east_mps))

    def environment(self, t: float, wind_from_deg: float | None = None,
                    wind_mps: float | None = None, wave_height_m: float | None = None) -> Status:
        values = map(_number, (wind_from_deg, wind_mps, wave_height_m))
        return self._call("davit_environment", t, *values)

    def task(self, t: float, task: str, target: str) -> Status:
        return self._call("davit_task", t, _text(task), _text(target))

    def outcome(self, t: float, task: str, passed: bool) -> Status:
        return self._call("davit_outcome", t, _text(task), bool(passed))

    def activity(self, t: float, source: str, to: str, aspect: str,
                 output: str | None = None) -> Status:
        return self._call("davit_activity", t, *map(_text, (source, to, aspect, output)))

    def controls(self, t: float, throttle: float | None = None, rudder_deg: float | None = None,
                 bow_thruster: float | None = None, stern_thruster: float | None = None) -> Status:
        values = map(_number, (throttle, rudder_deg, bow_thruster, stern_thruster))
        return self._call("davit_controls", t, *values)

    def contact(self, t: float, id: str, closing_mps: float | None = None) -> Status:
        return self._call("davit_contact", t, _text(id), _number(closing_mps))

    def recovered(self, t: float, id: str) -> Status:
        return self._call("davit_recovered", t, _text(id))

    def pause(self, t: float, paused: bool) -> Status:
        return self._call("davit_pause", t, bool(paused))

    def rewind(self, t: float) -> Status:
        return self._call("davit_rewind", t)

    def bookmark(self, t: float, text: str | None = None) -> Status:
        return self._call("davit_bookmark", t, _text(text))

    def metric(self, t: float, name: str, value: float) -> Status:
        return self._call("davit_metric", t, _text(name), value)

    def custom(self, t: float, topic: str, data: str | None = None) -> Status:
        return self._call("davit_custom", t, _text(topic), _text(data))

    def end(self, t: float, aborted: bool = False) -> Status:
        return self._call("davit_end", t, bool(aborted))
