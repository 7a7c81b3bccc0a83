"""Python loads this as it starts, in a process that a traced test has begun. It must parse on any Python."""

import os
import sys


def _follow():  # type: () -> None  # noqa: ANN202
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != here]
    own = sys.modules.pop("sitecustomize")
    try:
        # The one that this stands in front of.
        __import__("sitecustomize")
    except ImportError:
        sys.modules["sitecustomize"] = own
    if sys.version_info < (3, 9):  # noqa: UP036
        return
    writes_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, os.path.dirname(here))
    from inquest_probe.testing.children import trace_this_child

    del sys.path[0]
    sys.dont_write_bytecode = writes_bytecode
    trace_this_child()


_follow()
