"""Real numpy arrays, for code that uses numpy where it is installed. A stand-in would mean nothing to it."""

from __future__ import annotations

from . import imports
from .slots import ARRAY, Slots

_OWN_MEMBERS = {*"shape ndim dtype T ravel reshape flatten astype tolist transpose squeeze dot argmax argmin".split()}
_MEMBERS = {*_OWN_MEMBERS, *"size sum mean min max std var copy any all cumsum argsort sort fill nonzero".split()}
_TAKE_NO_ARRAY = {*"zeros ones empty full eye identity arange linspace dtype finfo iinfo errstate load save".split()}


def takes_array(function: str) -> bool:
    module, _, name = function.partition(".")
    return module in ("np", "numpy") and name not in _TAKE_NO_ARRAY and not name.startswith("random.")


def declare_arrays(slots: Slots) -> None:
    """Whatever is given to numpy, or has members that only an array has, is an array."""
    if not any(slot.meets_numpy for slot in slots.values()) or not imports.exists("numpy"):
        return
    for name, slot in list(slots.items()):
        if (slot.meets_numpy or slot.members & _OWN_MEMBERS) and slot.members <= _MEMBERS and not slot.declared:
            slots.add([name], "declared", [{"value": ARRAY}, {"type": "float"} if "float" in slot.fits else None])
