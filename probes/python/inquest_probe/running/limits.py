"""Limits on time and memory, for what the count of steps does not see."""

from __future__ import annotations

import contextlib
import signal
import sys
from collections.abc import Iterator
from time import monotonic, process_time

if sys.platform != "win32":
    import resource

_TICK_SECONDS = 0.1
_IDLE_TICKS = 5
_IDLE_CPU_SECONDS = 0.0005
_NATIVE_GRACE_SECONDS = 1.0
_MEMORY_BYTES = 512 * 1024 * 1024


class OutOfTime(BaseException):
    pass


class Clock:
    def __init__(self, seconds: float, may_wait: bool) -> None:
        self.expired: str | None = None
        self._seconds = seconds
        self._may_wait = may_wait
        self._started = monotonic()
        self._first_cpu = self._last_cpu = process_time()
        self._idle = 0
        self._peak = _peak_memory()

    def tick(self, *_: object) -> None:
        """Time is counted on the processor, so that a busy machine changes no outcome."""
        cpu = process_time()
        self._idle = self._idle + 1 if cpu - self._last_cpu < _IDLE_CPU_SECONDS else 0
        self._last_cpu = cpu
        if self._may_wait:
            self.expired = "it took too long" if monotonic() - self._started > self._seconds else None
        elif _peak_memory() - self._peak > _MEMORY_BYTES:
            raise MemoryError
        elif cpu - self._first_cpu > self._seconds:
            self.expired = f"it was still running after {self._seconds:g} s"
        elif self._idle >= _IDLE_TICKS:
            self.expired = "it was waiting for something that never came"
        if self.expired:
            raise OutOfTime


@contextlib.contextmanager
def time_limit(seconds: float, *, may_wait: bool = True) -> Iterator[Clock]:
    """Where there are no timers, the engine's own deadline ends the process."""
    clock = Clock(seconds, may_wait)
    timed = hasattr(signal, "setitimer")
    if timed:
        signal.signal(signal.SIGALRM, clock.tick)
        signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS)
        # Native code that never returns is out of a handler's reach. This signal has none, so it ends the process.
        signal.setitimer(signal.ITIMER_PROF, seconds + _NATIVE_GRACE_SECONDS)
    try:
        yield clock
    except OutOfTime:
        pass
    finally:
        if timed:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.setitimer(signal.ITIMER_PROF, 0)


def limit_memory() -> None:
    """Only Linux enforces this. Elsewhere the clock's ticks watch the size."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError, ValueError), open("/proc/self/statm") as sizes:
            limit = int(sizes.read().split()[0]) * resource.getpagesize() + _MEMORY_BYTES
            resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
    if sys.platform != "win32":
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss if sys.platform == "darwin" else 0
