"""Starts the probe. This file alone must parse on any Python, so that an old one can say that it is too old."""

import os
import sys

TOO_OLD_STATUS = 86

if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036
        sys.stderr.write("Python " + sys.version.split()[0] + "\n")
        sys.exit(TOO_OLD_STATUS)

    # Python leaves the script's folder off the path under PYTHONSAFEPATH.
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [here] + [entry for entry in sys.path if os.path.realpath(entry) != os.path.realpath(here)]
    from inquest_probe.start import start

    del sys.path[0]
    start()
