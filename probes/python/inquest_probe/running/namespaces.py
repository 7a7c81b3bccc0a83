"""Resolves the names that the code has not bound: to a real value if there is one, else to an invented one."""

from __future__ import annotations

import ast
import builtins
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from ..show import message_of
from . import imports
from .classes import is_instance, is_subclass
from .enclosure import ModuleVariables
from .hooks import Hooks, get_attribute, has_attribute
from .identities import Identities
from .instrument import HOOKS
from .plans import OBJECT
from .registered_classes import RegisteredClasses, is_registered
from .spelling import is_stand_in, state_of
from .stand_in import make_stand_in
from .world import World


def _exit(value: Any = None, *_: Any) -> None:
    raise SystemExit(value)


_REPLACED = {"isinstance": is_instance, "issubclass": is_subclass, "hasattr": has_attribute, "getattr": get_attribute}


class _Builtins(dict[str, Any]):
    """Python looks here for any name that the globals lack."""

    resolve: Callable[[str], Any]

    def __missing__(self, name: str) -> Any:
        return self.resolve(name)


class _Module(ModuleType):
    """Holds only what the run needs. Other modules get the rest from the module as Python imported it."""

    __slots__ = ("_imported",)
    _imported: dict[str, Any]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name not in self._imported:
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return self._imported[name]


class Namespaces:
    def __init__(self, world: World, marks: Any) -> None:
        self._world = world
        self._program = program = world.program
        self.notices: list[str] = []
        self.met_missing_name = self._is_evaluating = False
        self._started: set[ast.stmt] = set()
        self._invented: set[tuple[int, str]] = set()
        self._identities = Identities(world.values, world.plan.get("elsewhen", 0))
        real = sys.modules.get(program.module_name)
        self._imported: dict[str, Any] = vars(real) if getattr(real, "__file__", None) == program.filename else {}
        self._registered = RegisteredClasses(
            sys.modules.get(program.module_name), program.redefined_classes, program.root_name
        )
        self.restore = self._registered.undo.close
        self.hooks = Hooks(world, marks, self._import_all)
        self.module = _Module(program.module_name if program.target is not None else "__main__")
        self.module._imported = self._imported
        self.module.__file__, self.module.__package__ = program.filename, program.package
        self.globals = self._prepare(vars(self.module), self._module_value, set(program.surroundings.module))
        self.hooks.module_variables = ModuleVariables(self.globals)
        self.fragment = self.globals
        if program.surroundings.functions:
            hidden = program.surroundings.local_names | set(program.surroundings.module)
            self.fragment = self._prepare(dict(self.globals), self._local_value, hidden)

    def look_up(self, dotted: str) -> Any:
        first, *members = dotted.split(".")
        value = self.fragment[first] if first in self.fragment else self.fragment["__builtins__"][first]
        for member in members:
            value = getattr(value, member)
        return value

    def evaluate(self, text: str, variables: dict[str, Any] | None = None) -> Any:
        """Only what the code itself lacks is invented for it, so a word without its quotes is an error."""
        self._is_evaluating = True
        try:
            return eval(compile(text, "<pin>", "eval"), self.fragment | variables if variables else self.fragment)
        finally:
            self._is_evaluating = False

    def _prepare(self, variables: dict[str, Any], resolve: Callable[[str], Any], hidden: set[str]) -> dict[str, Any]:
        names = _Builtins(vars(builtins), exit=_exit, quit=_exit, __import__=self._import, **{HOOKS: self.hooks})
        names["__build_class__"] = self._registered.build_class
        names["inquest_fault"] = self._world.plan.get("fault", 0)
        if self._world.plan["inject"]:
            names.update(_REPLACED)
        # Native code would follow the number as a pointer.
        if self._world.is_compared and "ctypes" not in self._program.words:
            names["id"] = self._identities.id
        for name in hidden | self._program.shadowed_builtins | self._world.pins.keys():
            names.pop(name, None)
        names.resolve = resolve
        variables["__builtins__"] = names
        return variables

    def _local_value(self, name: str) -> Any:
        surroundings = self._program.surroundings
        if name not in surroundings.local_names:
            return self.globals[name] if name in self.globals else self.globals["__builtins__"][name]
        if not self._is_pinned(name) and self._define(surroundings.local.get(name, []), self.fragment, name):
            return self.fragment[name]
        return self._invent(name, self.fragment)

    def _module_value(self, name: str) -> Any:
        world, surroundings = self._world, self._program.surroundings
        if not self._is_pinned(name):
            if self._define(surroundings.module.get(name) or surroundings.star_imports, self.globals, name):
                return self.globals[name]
            if name in vars(builtins) and name not in self._program.shadowed_builtins:
                return vars(builtins)[name]
            if self._program.has_lost(name):
                raise KeyError(name)
            members = world.slots[name].members if name in world.slots else set()
            if world.plan["inject"] and (found := imports.standard_value(name, members)):
                self._world.shared.note_use(found[0])
                world.watch.note_globals({name: found[1]}, [name])
                return self.globals.setdefault(name, found[1])
        return self._invent(name, self.globals)

    def _is_pinned(self, name: str) -> bool:
        return self._world.pins.get(name, {}).get("origin") == "pinned"

    def _invent(self, name: str, variables: dict[str, Any]) -> Any:
        is_stray = self._is_evaluating and name not in self._world.slots
        if is_stray or not self._world.plan["inject"] or (id(variables), name) in self._invented:
            self.met_missing_name = True
            # A name that is asked for a second time has been deleted.
            raise KeyError(name)
        value = variables[name] = self._world.supply(name, name)
        self._invented.add((id(variables), name))
        if self._world.is_compared:
            self._world.watch.note_globals(variables, [name])
        return value

    def _define(self, statements: list[ast.stmt], variables: dict[str, Any], name: str) -> bool:
        for node in statements:
            if node not in self._started and node in self._program.definitions:
                self._started.add(node)
                kept = {key: value for key, value in variables.items() if key != name}
                events = len(self._world.events)
                try:
                    exec(self._program.definitions[node], variables)
                except Exception as error:
                    self._replace_failed(name, variables, node, error)
                finally:
                    variables.update(kept)
                if self._world.is_compared:
                    # This would have happened on import, and so is no part of what the function does.
                    del self._world.events[events:]
                    self._world.watch.note_globals(variables, variables.keys() - kept.keys())
        return name in variables

    def _replace_failed(self, name: str, variables: dict[str, Any], node: ast.stmt, error: Exception) -> None:
        """A statement may work only once, as one that registers a name does."""
        if variables is self.globals and name in self._imported and self._may_reuse(self._imported[name], node):
            variables[name] = self._imported[name]
            return
        cause = f"{type(error).__name__}: {message_of(error, 100)}"
        self.notices.append(f"{name} is invented, because line {node.lineno} raised {cause}.")
        variables.pop(name, None)

    def _may_reuse(self, imported: Any, node: ast.stmt) -> bool:
        """Two versions can share only what a framework keeps, such as a table, and only if they write it alike."""
        program = self._program
        if program.asserts or not self._world.is_compared:
            return True
        statement = "\n".join(program.lines[node.lineno - 1 : node.end_lineno])
        return is_registered(type(imported)) and program.file_texts.count(statement) == 2

    def _import(self, name: str, scope: Any = None, _: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if type(name) is not str:
            raise TypeError(f"__import__() argument 1 must be str, not {type(name).__name__}")
        world, members = self._world, fromlist or ()
        is_users = sys._getframe(1).f_code.co_filename == self._program.filename
        # Native code imports through the builtins of whichever frame called it, and passes a list.
        if not world.plan["inject"] or not is_users or isinstance(fromlist, list):
            world.shared.note_use(name)
            return builtins.__import__(name, scope, None, members, level)
        full_name = imports.absolute_name(name, level, self._program.package)
        top = name.partition(".")[0]
        module = imports.load(full_name, members) if full_name else None
        if module is None:
            package = world.supply(top or "package", top or "package", OBJECT)
            for part in name.split(".")[1:] if members else ():
                if is_stand_in(package):
                    key = f"{state_of(package).path}.{part}"
                    package = world.values.setdefault(key, make_stand_in(world, key, f".{part}"))
            return package if is_stand_in(package) else make_stand_in(world, name, top)
        self._world.shared.note_use(module.__name__)
        # What a standard module lacks is a real mistake, and Python raises for it.
        if all(hasattr(module, each) for each in members if each != "*") or (not level and imports.is_standard(top)):
            return module if members else sys.modules[top]
        partial = ModuleType(name)
        for each in members:
            found = getattr(module, each) if hasattr(module, each) else world.supply(f"{name}.{each}", f".{each}")
            setattr(partial, each, found)
        return partial

    def _import_all(self, variables: dict[str, Any], name: str, level: int) -> None:
        module = self._import_for_star(name, level)
        public = [each for each in vars(module) if not each.startswith("_")] if module else []
        variables.update((each, getattr(module, each)) for each in getattr(module, "__all__", public))

    def _import_for_star(self, name: str, level: int) -> ModuleType | None:
        full_name = imports.absolute_name(name, level, self._program.package)
        module = imports.load(full_name, ["*"]) if full_name else None
        if module:
            self._world.shared.note_use(module.__name__)
        elif not self._world.plan["inject"]:
            raise ModuleNotFoundError(f"No module named {name!r}")
        return module
