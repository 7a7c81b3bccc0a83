"""Does work in a copy of this process, so that nothing it changes, and no crash, reaches the next piece of work."""

from __future__ import annotations

import os
import signal
import traceback
from collections.abc import Callable

from ..channel import Message

# The user's code gets stand-ins for some of these.
_fork, _exit = getattr(os, "fork", None), os._exit
_FIRST_STATUS = 201
_REASONS = ("finished", "spent")


def in_copy(work: Callable[[], str]) -> Message | str:
    """Returns what the work returned, `finished` or `spent`, or else says how the copy died."""
    assert _fork
    child = _fork()
    if child == 0:
        status = 1
        try:
            status = _FIRST_STATUS + _REASONS.index(work())
        except BaseException:
            traceback.print_exc()
        finally:
            _exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if 0 <= status - _FIRST_STATUS < len(_REASONS):
        return _REASONS[status - _FIRST_STATUS]
    if status == -signal.SIGPROF:
        return {"outcome": "timed-out", "detail": "it was stuck in native code"}
    cause = f"was ended by {signal.Signals(-status).name}" if status < 0 else f"ended with status {status}"
    return {"outcome": "crashed", "detail": f"the interpreter {cause}"}
