"""A clock and a source of randomness that every run with the same plan sees alike."""

from __future__ import annotations

import _thread
import datetime
import gc
import os
import random
import sys
import time
from functools import partial
from typing import Any

from .patching import replace, when_loaded
from .world import World

_THREAD_SECONDS = 0.2
_START = 1_705_311_000.0
_OTHER_ZONES = ("WEST+8", "EAST-13")
_OWN_ZONE, _putenv, _unsetenv = os.environ.get("TZ"), os.putenv, os.unsetenv


class VirtualTime:
    def __init__(self) -> None:
        self._passed = 0.0
        self._reads = 0
        self._zone: str | None = None
        self._random = random.Random(0)
        for name, origin in (("time", _START), ("monotonic", 1e3), ("perf_counter", 1e3), ("process_time", 1.0)):
            replace("time", name, partial(self._reader, origin, float))
            replace("time", f"{name}_ns", partial(self._reader, origin, lambda seconds: int(seconds * 1e9)))
        for name in ("localtime", "gmtime", "ctime"):
            replace("time", name, lambda real: lambda at=None: real(time.time() if at is None else at))
        replace("time", "strftime", lambda real: lambda form, at=None: real(form, at or time.localtime()))
        replace("time", "sleep", lambda _: partial(self._sleep, "time.sleep"))
        replace("asyncio", "sleep", self._asynchronous_sleep)
        replace("selectors", "DefaultSelector.select", self._skipping_waits)
        replace("asyncio.windows_events", "IocpProactor.select", self._skipping_waits)
        replace("os", "urandom", lambda real: partial(self._random_bytes, real))
        replace("random", "_urandom", lambda real: partial(self._random_bytes, real))
        replace("random", "Random.seed", self._seeder)
        # Memory that was never filled holds whatever an earlier run left there.
        when_loaded("numpy", lambda module: vars(module).update(empty=module.zeros, empty_like=module.zeros_like))
        when_loaded("numpy.random", lambda module: module.seed(0))
        _set_native_method(datetime.datetime, "now", lambda cls, tz=None: cls.fromtimestamp(time.time(), tz))
        _set_native_method(datetime.date, "today", lambda cls: cls.fromtimestamp(time.time()))
        in_utc = datetime.timezone.utc
        _set_native_method(datetime.datetime, "utcnow", lambda cls: cls.now(in_utc).replace(tzinfo=None))

    def restart(self, seed: int, elsewhen: int, seconds_later: float) -> None:
        self._passed, self._reads = seconds_later, 0
        seed += 2 * elsewhen
        self._enter_zone(_OTHER_ZONES[elsewhen % 2] if elsewhen > 1 else None)
        self._random.seed(seed + 1)
        random.seed(seed)
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(seed % 2**32)

    def _enter_zone(self, zone: str | None) -> None:
        """What is observed must hold in any zone. None is this machine's."""
        if zone != self._zone and hasattr(time, "tzset"):
            self._zone, name = zone, zone or _OWN_ZONE
            if name is None:
                _unsetenv("TZ")
            else:
                _putenv("TZ", name)
            time.tzset()

    def _reader(self, origin: float, convert: Any, real: Any) -> Any:
        return partial(self._read, origin, convert, real)

    def _read(self, origin: float, convert: Any, real: Any) -> Any:
        if World.current is None:
            return real()
        # The steps grow, so that a loop which waits for the clock ends.
        self._reads += 1
        self._passed += World.current.plan["clockStep"] * self._reads
        return convert(origin + self._passed)

    def _sleep(self, label: str, seconds: Any, passes: bool = True) -> None:
        if World.current:
            World.current.count_call()
            World.current.event("sleep", label, (seconds,))
            self._passed += float(seconds) * passes

    def _asynchronous_sleep(self, real: Any) -> Any:
        async def sleep(delay: Any, result: Any = None) -> Any:
            has_loop = sys.modules["asyncio"]._get_running_loop() is not None
            self._sleep("asyncio.sleep", delay, passes=not has_loop)
            return await real(float(delay) if has_loop and World.current else 0, result)

        return sleep

    def _skipping_waits(self, real: Any) -> Any:
        """An event loop with nothing to do jumps to its next timer, so that tasks wake in their true order."""

        def select(selector: Any, timeout: float | None = None) -> Any:
            if World.current is None or not timeout:
                return real(selector, timeout)
            ready = real(selector, min(timeout, _THREAD_SECONDS) if _thread._count() else 0)
            self._passed += 0 if ready else timeout
            return ready

        return select

    def _random_bytes(self, real: Any, count: int) -> Any:
        return self._random.randbytes(count) if World.current else real(count)

    def _seeder(self, real: Any) -> Any:
        def seed(generator: Any, a: Any = None, version: int = 2) -> None:
            real(generator, self._random.getrandbits(64) if a is None else a, version)

        return seed


def _set_native_method(kind: type, name: str, function: Any) -> None:
    """A subclass in its place would differ in `repr` and `type`, so the native class's own table is changed."""
    (table,) = gc.get_referents(kind.__dict__)
    table[name] = classmethod(function)
