"""What compiled code tells about itself."""

from __future__ import annotations

import ast
import copy
import dis
import sys
from hashlib import blake2b
from types import CodeType, FrameType, FunctionType
from typing import Any

# As in `inspect`, which is slow to import.
CO_VARARGS, CO_VARKEYWORDS, CO_GENERATOR, CO_COROUTINE = 4, 8, 32, 128
_SEE_LOCAL_NAMES = {"locals", "vars", "dir", "eval", "exec", "f_locals", "_getframe", "currentframe"}


def digest_of(function: ast.stmt, renamed: dict[str, str]) -> str | None:
    """Renaming locals, or fields as in `renamed`, leaves it as it is.

    None where the function may read their names, or does not compile alone.
    """
    words = {getattr(node, "id", None) or getattr(node, "attr", None) for node in ast.walk(function)}
    if words & _SEE_LOCAL_NAMES:
        return None
    function = copy.deepcopy(function) if renamed else function
    for node in ast.walk(function) if renamed else ():
        if isinstance(node, ast.Attribute):
            node.attr = renamed.get(node.attr, node.attr)
    try:
        code = compile(ast.Module([function], []), "<function>", "exec", dont_inherit=True)
    except SyntaxError:
        return None
    return blake2b(ascii(_parts_of(code)).encode(), digest_size=16).hexdigest()


def _parts_of(value: Any) -> Any:
    if not isinstance(value, CodeType):
        return hex(value) if type(value) is int else value
    counts = (value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount)
    starred = bool(value.co_flags & CO_VARARGS) + bool(value.co_flags & CO_VARKEYWORDS)
    parameters = value.co_varnames[: value.co_argcount + value.co_kwonlyargcount + starred]
    # Before 3.11, a parameter finds its cell by name.
    cells = [name if name in parameters else "" for name in value.co_cellvars]
    instructions = (value.co_code, getattr(value, "co_exceptiontable", b""), value.co_flags)
    return (value.co_name, counts, parameters, cells, instructions, value.co_names, [*map(_parts_of, value.co_consts)])


def attributes_set_by(function: Any) -> set[str]:
    instructions = dis.get_instructions(function) if type(function) is FunctionType else ()
    return {each.argval for each in instructions if each.opname == "STORE_ATTR"}


def is_loading_method(frame: FrameType) -> bool:
    """Whether the attribute that this frame is now reading will be called."""
    operation, argument = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
    if sys.version_info >= (3, 12):
        return dis.opname[operation] == "LOAD_ATTR" and argument % 2 == 1
    return dis.opname[operation] == "LOAD_METHOD"
