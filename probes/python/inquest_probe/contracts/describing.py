"""Says how a function is called, and how the objects that it takes are made."""

from __future__ import annotations

import builtins
import contextlib
import dis
import enum
import functools
import inspect
import sys
from types import ModuleType
from typing import Any

from ..channel import Message
from .annotations import STAND_IN, class_named, name_of, type_of, type_of_default

_MOST_MAKERS = 8
_MOST_STEPS = 10
_PASSING = {
    inspect.Parameter.POSITIONAL_OR_KEYWORD: "named",
    inspect.Parameter.KEYWORD_ONLY: "keyword",
    inspect.Parameter.VAR_POSITIONAL: "rest",
}
_EXAMPLES = {
    "datetime:datetime": ["(2024, 1, 15, 9, 30)", "(2023, 12, 31)"],
    "datetime:date": ["(2024, 1, 15)", "(2023, 12, 31)"],
    "datetime:time": ["(9, 30)"],
    "datetime:timedelta": ["(days=1)", "(0)", "(days=-1)"],
    "decimal:Decimal": ["('1')", "('0')", "('-1')", "('2.5')"],
    "fractions:Fraction": ["(1)", "(0)", "(-1)", "(1, 2)"],
    "pathlib:Path": ["('example.txt')"],
    "uuid:UUID": ["(int=1)"],
}


class Undescribable(Exception):
    pass


def describe(module: ModuleType, request: Message) -> Message:
    *owners, name = request["function"].split(".")
    try:
        owner: Any = functools.reduce(getattr, owners, module)
        member = inspect.getattr_static(owner, name)
    except AttributeError as error:
        raise Undescribable("it cannot be reached from outside its module") from error
    root = {"from": module.__name__, "name": (owners or [name])[0]}
    callee: Message = {"target": request["function"], "form": "function", "imports": [root]}
    function, skipped = getattr(owner, name), 0
    if name in ("__init__", "__new__") and owners:
        callee["target"], skipped = ".".join(owners), 1
        callee["form"] = "constructor"
    elif isinstance(member, (property, functools.cached_property)):
        function, skipped = member.fget if isinstance(member, property) else member.func, 1
        callee |= {"target": name, "form": "property", "imports": []}
    elif owners and not isinstance(member, (staticmethod, classmethod, type)):
        if name.startswith("__") and not name.endswith("__"):
            raise Undescribable("it is private to its class")
        callee |= {"target": name, "form": "method", "imports": []}
        skipped = 1
    code = getattr(inspect.unwrap(function), "__code__", None)
    if (
        code
        and code.co_filename == module.__file__
        and not request["startLine"] <= code.co_firstlineno <= request["endLine"]
    ):
        raise Undescribable("a later definition takes its name")
    places = _places(function, skipped, request["hints"])
    if places is None:
        raise Undescribable("its parameters cannot be read")
    if callee["form"] in ("method", "property"):
        heirs = (each for each in owner.__subclasses__() if inspect.getattr_static(each, name) is member)
        owner = next(heirs, owner) if inspect.isabstract(owner) else owner
        if inspect.isabstract(owner):
            raise Undescribable("its class is abstract, and no subclass inherits it")
        places.insert(0, {"name": "self", "type": {"kind": "made", "name": name_of(owner)}})
    found = {each: exception_named(module, each) for each in request["exceptions"]}
    exceptions = {each: _reference(kind, module) for each, kind in found.items() if kind}
    return {**callee, "places": places, "awaits": inspect.iscoroutinefunction(function), "exceptions": exceptions}


def recipes_for(name: str) -> Message:
    kind = None if name == STAND_IN else class_named(name)
    if kind is None or getattr(kind, "_is_protocol", False):
        return {"makers": [_stand_in()], "steps": []}
    reference = _reference(kind)
    source, imports = reference["source"], reference["imports"]

    def maker(opening: str, closing: str = "", parameters: list[Message] | None = None) -> Message:
        # What `*args` may hold is anyone's guess, and an object can be made without it.
        given = [each | {"optional": True} if each.get("passing") == "rest" else each for each in parameters or []]
        return {"id": opening, "open": opening, "close": closing, "parameters": given, "imports": imports}

    if issubclass(kind, enum.Enum):
        return {"makers": [maker(f"{source}.{each}") for each in list(kind.__members__)[:_MOST_MAKERS]], "steps": []}
    if examples := _EXAMPLES.get(f"{kind.__module__.partition('.')[0]}:{kind.__name__}"):
        return {"makers": [maker(source + each) for each in examples], "steps": []}
    if inspect.isabstract(kind):
        concrete = [each for each in kind.__subclasses__() if "<" not in each.__qualname__]
        return recipes_for(name_of(concrete[0])) if concrete else {"makers": [_stand_in()], "steps": []}
    makers, steps = [], []
    places = _places(kind, 0, {})
    if places is not None or kind.__init__ is object.__init__:
        makers.append(maker(f"{source}(", ")", places))
    for label, member in vars(kind).items():
        if label.startswith("_"):
            continue
        if isinstance(member, classmethod) and _returns(member.__func__) in (kind.__name__, "Self"):
            makers.append(maker(f"{source}.{label}(", ")", _places(getattr(kind, label), 0, {})))
        elif inspect.isfunction(member) and _changes_its_receiver(member):
            steps.append({**maker(f".{label}(", ")", _places(member, 1, {})), "imports": []})
    return {"makers": makers[:_MOST_MAKERS], "steps": steps[:_MOST_STEPS]}


def exception_named(module: ModuleType, name: str) -> type[BaseException] | None:
    """Docs often name an exception that their module does not import, or give its full path."""
    first, *rest = name.split(".")
    for root in (vars(module).get(first), vars(builtins).get(first), sys.modules.get(first)):
        with contextlib.suppress(AttributeError):
            found = functools.reduce(getattr, rest, root)
            if isinstance(found, type) and issubclass(found, BaseException):
                return found
    pending: list[type[BaseException]] = [Exception]
    for each in pending:
        pending += each.__subclasses__()
    package = module.__name__.partition(".")[0]
    namesakes = {each for each in pending if each.__name__ == name.rpartition(".")[2]}
    namesakes = {each for each in namesakes if each.__module__.partition(".")[0] == package} or namesakes
    return namesakes.pop() if len(namesakes) == 1 else None


def _stand_in() -> Message:
    imports = [{"from": "unittest.mock", "name": "MagicMock"}]
    return {"id": STAND_IN, "open": "MagicMock()", "close": "", "parameters": [], "imports": imports, "standIn": True}


def _reference(kind: type, near: ModuleType | None = None) -> Message:
    top = kind.__qualname__.partition(".")[0]
    if kind.__module__ == "builtins":
        return {"source": top, "imports": []}
    home = kind.__module__
    # A class is imported from the shortest public path that has it.
    for name in (home.partition(".")[0], *([near.__name__] if near and "._" in home else [])):
        if getattr(sys.modules.get(name), top, None) is kind:
            home = name
            break
    return {"source": kind.__qualname__, "imports": [{"from": home, "name": top}]}


def _places(function: Any, skipped: int, hints: dict[str, str]) -> list[Message] | None:
    try:
        parameters = list(inspect.signature(function).parameters.values())[skipped:]
    except (TypeError, ValueError):
        return None
    scope = vars(sys.modules.get(getattr(function, "__module__", ""), builtins))
    return [_place(each, scope, hints.get(each.name)) for each in parameters if each.kind != each.VAR_KEYWORD]


def _place(parameter: inspect.Parameter, scope: dict[str, Any], hint: str | None) -> Message:
    is_declared, has_default = parameter.annotation is not parameter.empty, parameter.default is not parameter.empty
    kind = type_of(parameter.annotation if is_declared else hint, scope) if is_declared or hint else {"kind": "unknown"}
    guessed = not is_declared or kind["kind"] == "unknown"
    if kind["kind"] == "unknown" and has_default:
        kind = type_of_default(parameter.default)
    if parameter.kind == parameter.VAR_POSITIONAL:
        kind = {"kind": "sequence", "form": "list", "element": kind}
    place = {"name": parameter.name, "type": kind, "optional": has_default, "guessed": guessed}
    place["nullable"] = parameter.default is None or not is_declared
    return place | ({"passing": _PASSING[parameter.kind]} if parameter.kind in _PASSING else {})


def _returns(function: Any) -> str:
    annotation = getattr(function, "__annotations__", {}).get("return", "")
    return str(getattr(annotation, "__name__", annotation)).strip("'\"")


def _changes_its_receiver(function: Any) -> bool:
    """A method that only returns an answer is of no use in setting an object up."""
    if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
        return False
    stores = any(each.opname in ("STORE_ATTR", "STORE_SUBSCR") for each in dis.get_instructions(function))
    return stores or bool({"append", "add", "extend", "insert", "update", "heappush"} & set(function.__code__.co_names))
