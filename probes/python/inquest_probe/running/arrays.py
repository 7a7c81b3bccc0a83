"""Real numpy arrays, for code that uses numpy where it is installed. A stand-in would mean nothing to it."""

from __future__ import annotations

from ..channel import Message
from .slots import ARRAY

_OWN_MEMBERS = {*"shape ndim dtype T ravel reshape flatten astype tolist transpose squeeze dot argmax argmin".split()}
_MEMBERS = {*_OWN_MEMBERS, *"size sum mean min max std var copy any all cumsum argsort sort fill nonzero".split()}
_TAKE_NO_ARRAY = "zeros|ones|empty|full|eye|identity|arange|linspace|dtype|finfo|iinfo|errstate|load|save|random"
# How code gives away that a value is an array, as engine/languages/python/uses/infer-slots.ts reads it.
SIGNS: Message = {
    "value": ARRAY,
    "ownMembers": sorted(_OWN_MEMBERS),
    "members": sorted(_MEMBERS),
    "takenBy": rf"^(np|numpy)\.(?!({_TAKE_NO_ARRAY})\b)",
    "orType": "float",
}
