"""Loads programs and runs plans for them, until the engine has no more to ask.

This process never runs the user's code. A copy of it loads the project's imports, and a copy of that does the runs,
until one of them may have changed something shared. The engine waits for each answer before it asks again, so the
copies can take turns on one channel. Without `fork`, the process ends instead and the engine starts another.
"""

from __future__ import annotations

import gc
import importlib
import mmap
import os
import shutil
import sys

from .. import read_log
from ..adapters import every_adapter
from ..channel import Channel, Message
from ..containment.guard import Guard
from ..forking import CAN_FORK
from ..overlay import Overlay
from ..project import Project
from . import imports
from .arrays import SIGNS
from .clock import VirtualTime
from .effects import contain_effects
from .files import Files
from .limits import limit_memory
from .outside_state import invent_environment
from .plans import read_literal
from .program import NoSuchFunction, Program
from .real_kinds import library_kind
from .run import Run
from .slots import TYPES, Slots
from .spelling import INHERITED
from .versions import ModuleVersions
from .workers import in_copy
from .world import World


def serve(channel: Channel, request: Message) -> None:
    service = _Service(channel, request)
    channel.send({"event": "hello", "version": sys.version.split()[0], "reusable": CAN_FORK})
    while (message := channel.receive()) is not None:
        if message["command"] == "load":
            service.load(message)
        elif message["command"] == "compile":
            service.check_syntax(message["text"])
        elif message["command"] == "offer":
            service.serve_runs(message)
            if not CAN_FORK:
                return


class _Service:
    def __init__(self, channel: Channel, request: Message) -> None:
        self._channel = channel
        # Unlike a test, a fragment has no business starting a process even inside an OS sandbox.
        self._guard = Guard(request, allows_processes=False)
        self._scratch = scratch = self._guard.scratch
        imports.refused = self._guard.refused
        self._path = list(sys.path)
        sys.argv[:] = ["fragment.py"]
        # Threads that a library starts on import would not survive a fork.
        os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MPLBACKEND="agg", MPLCONFIGDIR=scratch)
        INHERITED.update(os.environ)
        importlib.import_module("warnings")
        self._overlay = Overlay()
        self._time = VirtualTime()
        self._files = Files(scratch, self._guard.is_scratch)
        invent_environment()
        contain_effects()

    def load(self, request: Message) -> None:
        self._request = request
        self._programs: list[Program] = []
        try:
            for number, source in enumerate(request["programs"]):
                self._programs.append(Program(source, number, self._programs[0] if number else None))
        except NoSuchFunction as error:
            return self._reject("no-function", str(error), None)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return self._reject_syntax(error)
        notices = [notice for program in self._programs for notice in program.notices]
        outlines = [program.describe() for program in self._programs]
        members = {name for program in self._programs for name in program.members if not name.startswith("__")}
        sketches = {
            "programs": [program.sketch for program in self._programs],
            "members": {
                name: [each for each, kind in TYPES.items() if hasattr(kind, name) and kind is not bool]
                for name in members
            },
            "libraries": [SIGNS]
            if any(program.words & {"np", "numpy"} for program in self._programs) and imports.exists("numpy")
            else [],
        }
        loaded = {"programs": outlines, "slots": [], "notices": notices, "sketches": sketches}
        self._channel.send({"event": "loaded", **loaded})
        return self._load_standard_modules()

    def _note_real_values(self) -> None:
        """Their packages are loaded with the program's own imports."""
        last = self._programs[-1]
        kinds = [library_kind(self._slots, last, name) for name in list(self._slots)]
        modules = [each.rpartition(".")[0] for each in kinds if each]
        signs = {word for adapter in every_adapter() for word in getattr(adapter, "MODEL_WORDS", ())}
        # A module that defines models is imported for real, since others refer to those.
        modules += [last.module_name] if signs & last.all_words else []
        for program in self._programs:
            program.imports += [(name, 0, []) for name in dict.fromkeys(modules)]

    def check_syntax(self, text: str) -> None:
        self._programs = []
        try:
            compile(text, "<file>", "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return self._reject_syntax(error)
        return self._channel.send({"event": "loaded", "programs": [], "slots": [], "notices": []})

    def _reject_syntax(self, error: Exception) -> None:
        if isinstance(error, (RecursionError, MemoryError)):
            return self._reject("syntax", "the code is nested too deeply to be read", None)
        return self._reject("syntax", getattr(error, "msg", None) or str(error), getattr(error, "lineno", None))

    def serve_runs(self, offer: Message) -> None:
        self._offers, self._slots = offer["slots"], Slots(offer["hints"])
        self._note_real_values()
        self._load_standard_modules()
        for name, slot in self._slots.items():
            imports.standard_value(name, slot.members)
        self._marks = mmap.mmap(-1, 1 + max(program.mark_count for program in self._programs))
        self._guard.enter_copy()
        imports.unusable.clear()
        imports.held_back.clear()
        imports.unusable.update((name, f"importing {name} ended the interpreter") for name in offer["avoid"])
        # The project's own files come before an installed copy of them, and after the standard library.
        at = next((at for at, each in enumerate(self._path) if each.endswith("-packages")), len(self._path))
        own = self._request["importFolders"] + [program.folder for program in self._programs]
        sys.path[:] = self._path[:at] + own + self._path[at:]
        sys.path_importer_cache.clear()
        has_texts = self._request["overlay"] or self._earlier_texts()
        if CAN_FORK and (has_texts or self._present_imports(self._programs)):
            ending = in_copy(self._import_and_serve)
            if not isinstance(ending, str):
                self._channel.send({"event": "lost", **ending, "completed": []})
        else:
            self._import_and_serve()
        sys.path[:] = self._path

    def _reject(self, reason: str, message: str, line: int | None) -> None:
        rejection = {"reason": reason, "message": message, "line": line, "program": len(self._programs)}
        self._channel.send({"event": "rejected", **rejection})

    def _earlier_texts(self) -> dict[str, str]:
        """The other files that the baseline has differently. Without any, the file's own earlier text is not needed."""
        first = self._request["programs"][0]
        texts: dict[str, str] = first.get("neighbours") or {}
        return texts if texts.keys() - {first["path"]} else {}

    def _present_imports(self, programs: list[Program]) -> list[tuple[str, list[str]]]:
        others = [each for each in self._imports(programs) if not imports.is_standard(each[0].partition(".")[0])]
        return [each for each in others if imports.exists(each[0])]

    def _imports(self, programs: list[Program]) -> list[tuple[str, list[str]]]:
        found = (
            (imports.absolute_name(name, level, program.package), members)
            for program in programs
            for name, level, members in program.imports
        )
        return [(name, members) for name, members in found if name]

    def _load_standard_modules(self) -> None:
        """They stay loaded for later programs. This happens while the engine chooses values."""
        for name, members in self._imports(self._programs):
            if imports.is_standard(name.partition(".")[0]):
                imports.load(name, members)

    def _preload(self, programs: list[Program]) -> None:
        for name, members in self._present_imports(programs):
            imports.preload(name, members, lambda each: self._channel.send({"event": "importing", "name": each}))

    def _import_and_serve(self) -> str:
        project = Project(self._request["importFolders"][0])
        self._versions = ModuleVersions(self._overlay, project, self._request["overlay"])
        first, earlier = self._programs[0], self._earlier_texts()
        packages = {name.partition(".")[0] for name, _ in self._present_imports(self._programs)}
        for adapter in every_adapter() if packages else ():
            imports.with_adapter(adapter, "prepare", first.filename, packages)
        self._preload(self._programs)
        is_redefined = bool(first.redefined_classes) and first.module_name in sys.modules
        if is_redefined:
            source = self._request["programs"][0]
            earlier = {**earlier, first.filename: source.get("wholeText") or source["text"]}

        def load_first() -> None:
            self._preload([first])
            if is_redefined:
                imports.load(first.module_name)

        if self._versions.load_old(earlier, "" if is_redefined else first.filename, load_first):
            first.redefined_classes = set()
        for is_old in (True, False) if packages else ():
            self._versions.use(old=is_old)
            for adapter in every_adapter():
                imports.with_adapter(adapter, "warm")
        self._channel.send({"event": "ready", "unusable": list(imports.unusable.values())})
        while CAN_FORK:
            ending = in_copy(self._answer_requests)
            self._empty_scratch()
            if ending == "finished":
                return "finished"
            if not isinstance(ending, str):
                completed = [number for number, mark in enumerate(self._marks[:]) if mark]
                self._channel.send({"event": "lost", **ending, "completed": completed})
        return self._answer_requests()

    def _answer_requests(self) -> str:
        # A collection would otherwise copy every page that this process shares with its parent.
        gc.freeze()
        limit_memory()
        self._is_soiled = False
        while (request := self._channel.receive()) is not None and request["command"] != "unload":
            if request["command"] == "check":
                self._channel.send({"event": "checked", "valid": [_is_literal(each) for each in request["texts"]]})
            plans = request.get("plans", ())
            for at, plan in enumerate(plans, 1):
                if self._run(plan, at == len(plans)):
                    return "spent"
        self._channel.send({"event": "unloaded"})
        return "finished"

    def _run(self, plan: Message, is_last: bool) -> bool:
        """Says whether the run may have left something behind."""
        self._marks[:] = bytes(len(self._marks))
        self._guard.refused.clear()
        self._files.forget()
        self._time.restart(plan["seed"], plan.get("elsewhen", 0), plan.get("secondsLater", 0))
        self._versions.use(old=plan["program"] == 0)
        world = World(self._programs[plan["program"]], self._slots, self._offers, plan)
        observation = Run(world, self._marks).observe()
        observation["refused"] = self._guard.refused
        self._is_soiled |= world.shared.was_touched()
        spent = self._is_soiled and (is_last or world.shared.is_broken or not plan.get("batched"))
        # The folder's name differs each time, and would make equal runs read differently.
        copy = self._guard.copy
        aliases = ({copy.path: copy.root} if copy else {}) | {self._scratch: "<scratch>"}
        self._channel.send({"event": "observed", "observation": observation, "spent": spent}, aliases)
        return spent

    def _empty_scratch(self) -> None:
        for entry in os.listdir(self._scratch):
            path = os.path.join(self._scratch, entry)
            if path == read_log.LOG or not self._guard.is_scratch(path):
                continue
            if os.path.isdir(path) and not os.path.islink(path):
                shutil.rmtree(path, ignore_errors=True)
            else:
                os.remove(path)


def _is_literal(text: str) -> bool:
    try:
        read_literal(text)
    except ValueError:
        return False
    return True
