"""Whether this process can be copied, which costs milliseconds where a new one costs a second."""

from __future__ import annotations

import os

# On macOS a copy crashes, or hangs, in any system framework that the original has used, as urllib and numpy do.
CAN_FORK = hasattr(os, "fork") and os.uname().sysname != "Darwin"
