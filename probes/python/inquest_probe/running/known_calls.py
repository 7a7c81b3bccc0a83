"""What well-known functions of the standard library say about their arguments and results."""

from __future__ import annotations

import ast
import re
from typing import TYPE_CHECKING, Any

from .arrays import takes_array
from .patterns import texts_matching
from .plans import written_value
from .selection import dotted_name
from .slots import type_name

if TYPE_CHECKING:
    from .uses import Uses

ITERABLE = "list tuple set dict str"
_PASS_ELEMENTS_ON = {"list", "tuple", "set", "frozenset", "sorted", "reversed", "iter"}
_ITERATE = {"enumerate", "zip", "any", "all", *_PASS_ELEMENTS_ON}
_TEXT_METHODS = {"split", "rsplit", "strip", "lstrip", "rstrip", "replace", "partition", "rpartition", "find"}
_MATCHERS = {"match", "fullmatch", "search", "findall", "finditer", "split", "sub", "subn"}
_KEEP_TEXT = {"lower", "upper", "strip", "lstrip", "rstrip", "casefold", "replace"}
_TAKE_A_FILE_NAME = ("mimetypes.guess_type", "os.path.splitext", "os.path.basename", "os.path.dirname", "os.path.split")

# The types of the positional arguments. The last entry stands for all that follow.
_ARGUMENTS = {
    **dict.fromkeys(("range", "chr", "hex", "bin", "oct", "random.randint", "random.randrange"), ["int"]),
    **dict.fromkeys(("abs", "divmod", "pow", "time.sleep"), ["int float"]),
    **dict.fromkeys(("int", "float"), ["int float str", "int"]),
    **dict.fromkeys(("open", "os.getenv", "urlparse", "urlsplit", "urljoin", "Path", "ord", "eval", "exec"), ["str"]),
    "round": ["float int", "int"],
    **dict.fromkeys(("np.zeros", "np.ones", "np.empty", "np.arange", "np.eye"), ["int"]),
    "dict": ["dict"],
}
_MODULE_ARGUMENTS = {"os.path": "str", "math": "float int", "base64": "bytes", "hashlib": "bytes", "textwrap": "str"}
_EXAMPLES: dict[str, list[Any]] = {
    **dict.fromkeys(("int", "float", "Decimal"), ["3", "0", "-1", "abc"]),
    **dict.fromkeys(("json.loads", "ast.literal_eval", "eval"), ['{"key": 1}', "[1, 2]", "{"]),
    **dict.fromkeys(("urlparse", "urlsplit"), ["https://example.com/path?key=value"]),
    **dict.fromkeys(_TAKE_A_FILE_NAME, ["notes.txt", "folder/data.tar.gz", ".hidden"]),
    "ord": ["a"],
}
_FORMATTED = {"d": "int", "i": "int", "x": "int", "f": "float int", "g": "float int", "e": "float int"}
_RESULTS = {
    **dict.fromkeys(("input", "getpass", "getoutput", "read", "readline", "read_text"), "str"),
    **dict.fromkeys(("check_output", "recv", "read_bytes"), "bytes"),
    **dict.fromkeys(("readlines", "fetchall", "listdir"), "list"),
    **dict.fromkeys(("system", "check_call", "getsize"), "int"),
}


def note_call(uses: Uses, call: ast.Call, arguments: list[list[str]], results: list[str]) -> list[str]:
    """Returns the slots that the call's value may come from."""
    slots, name = uses.slots, dotted_name(call.func) or ""
    method = call.func.attr if isinstance(call.func, ast.Attribute) else ""
    first = arguments[0] if arguments else []
    slots.suggest(results, _RESULTS.get(method or name))
    slots.add(results if name == "input" else [], "declared", [{"type": "str"}])
    for slot in results if (method or name).lstrip("_").startswith(("to_", "as_")) else ():
        slots[slot].is_converted = True
    if uses.aliases.get(name) == [f"<defined {name}>"]:
        return results
    types = _ARGUMENTS.get(name) or [_MODULE_ARGUMENTS.get(name.rpartition(".")[0], "")]
    for position, each in enumerate(arguments if types[0] else ()):
        slots.need(each, types[min(position, len(types) - 1)])
    for slot in first if takes_array(name) else ():
        slots[slot].meets_numpy = True
    _note_pattern(uses, call, arguments)
    slots.offer(first, _EXAMPLES.get(name, []))
    if name in ("int", "float"):
        return [f"{each}<number>" for each in first] or results
    if name == "len":
        slots.need(first, ITERABLE + " bytes")
        return [f"{each}<size>" for each in first]
    if name == "isinstance" and len(arguments) == 2:
        for each in getattr(call.args[1], "elts", [call.args[1]]):
            kind, dotted = type_name(each), dotted_name(each)
            slots.need([f".{each.attr}" if isinstance(each, ast.Attribute) else dotted] if dotted else [], "")
            slots.suggest(first, kind)
            slots.add(first, "tested", [kind] if kind else [])
            slots.add(first, "values", [{"kind": "instance", "type": dotted}] if dotted and not kind else [])
    elif name in ("getattr", "hasattr", "setattr") and len(arguments) > 1:
        slots.need(arguments[1], "str")
        slots.need(first, "")
        (attribute,) = written_value(call.args[1]) or (None,)
        return uses.site([f".{attribute}"], call, "attribute", attribute) if isinstance(attribute, str) else results
    elif name in ("sum", "min", "max") and len(arguments) == 1:
        slots.need(first, "list tuple set")
        slots.suggest(uses.comprehended.get(call.args[0], []), "int")
        slots.need([] if call.keywords else [f"{each}[]" for each in first], "int float")
    elif name in _ITERATE:
        slots.need([slot for each in arguments[: None if name == "zip" else 1] for slot in each], ITERABLE)
        return first if name in _PASS_ELEMENTS_ON else results
    elif name == "next":
        slots.need(first, "")
        return uses.site([f"{each}[]" for each in first], call, "return", name)
    elif name in ("cast", "typing.cast", "t.cast") and len(arguments) == 2:
        return arguments[1]
    elif name.startswith("re."):
        slots.need([slot for each in arguments[: 3 if method == "sub" else 2] for slot in each], "str")
    elif isinstance(call.func, ast.Attribute):
        return _note_method(uses, call, call.func, first) + results
    return results


def note_format(uses: Uses, form: str, right: ast.expr) -> list[str]:
    """What the `%` operator needs of its values."""
    forms = re.findall(r"%[-+ #0-9.]*([a-zA-Z])", form.replace("%%", ""))
    for at, each in enumerate(right.elts if isinstance(right, ast.Tuple) else [right]):
        values = uses.read(each)
        if types := _FORMATTED.get("".join(forms[at : at + 1])):
            uses.slots.need(values if len(forms) == 1 or each is not right else [], types)
    return []


def _note_pattern(uses: Uses, call: ast.Call, arguments: list[list[str]]) -> None:
    """As in `re.match(pattern, text)`, or `PATTERN.match(text)` where the file compiles it."""
    if not isinstance(call.func, ast.Attribute) or call.func.attr not in _MATCHERS or not call.args:
        return
    owner = dotted_name(call.func.value) or ""
    source: Any = call if owner == "re" else uses.literals.get(owner, call.func.value)
    if isinstance(source, ast.Call) and source.args and (dotted_name(source.func) or "").startswith("re."):
        (pattern,) = written_value(uses.literals.get(dotted_name(source.args[0]) or "", source.args[0])) or (None,)
        at = (owner == "re") + call.func.attr.startswith("sub")
        if isinstance(pattern, str) and at < len(arguments):
            uses.slots.offer(arguments[at], texts_matching(pattern))


def _note_method(uses: Uses, call: ast.Call, method: ast.Attribute, first: list[str]) -> list[str]:
    slots, owners = uses.slots, uses.owners_of(method)
    (text,) = (written_value(call.args[0]) if call.args else None) or (None,)
    if method.attr == "join" and (kind := uses.kind_of(method.value)) in ("str", "bytes"):
        slots.need(first, "list tuple")
        slots.need([f"{each}[]" for each in first], kind or "")
    elif method.attr in ("startswith", "endswith"):
        slots.need(first, "str")
        texts = [each for each in (text if isinstance(text, tuple) else [text]) if isinstance(each, str)]
        slots.offer(owners, [each + "abc" if method.attr == "startswith" else "abc" + each for each in texts])
    elif method.attr in _TEXT_METHODS:
        slots.suggest(first, "str")
        slots.offer(owners, [text.join(each) for each in ("ab", "12", "123")] if isinstance(text, str) and text else [])
    elif method.attr in ("isdigit", "isnumeric", "isdecimal", "isupper", "isspace"):
        slots.offer(owners, ["12", "AB", " "])
    elif method.attr in ("pop", "setdefault") and isinstance(text, str):
        slots.need(owners, "dict")
        return uses.item(owners, call.args[0], call)
    elif method.attr in ("pop", "popleft"):
        return [f"{owner}[]" for owner in owners]
    return owners if method.attr in _KEEP_TEXT else []
