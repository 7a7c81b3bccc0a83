"""Opens the channel, and hands over to the service that the engine's first message names."""

from __future__ import annotations

import atexit
import contextlib
import faulthandler
import importlib
import os
import sys
import traceback

from .channel import Channel
from .read_log import log_reads

_exit = os._exit


def start() -> None:
    channel = Channel.take_over_standard_streams()
    faulthandler.enable()
    request = channel.receive()
    if request is None:
        return
    log_reads()
    status = 0
    try:
        importlib.import_module(f"{__package__}.{request['service']}.service").serve(channel, request)
    except BaseException:
        traceback.print_exc()
        status = 1
    # A normal exit would wait for every thread that the user's code left running.
    with contextlib.suppress(Exception):
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
    _exit(status)
