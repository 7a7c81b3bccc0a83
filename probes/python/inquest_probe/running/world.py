"""Everything that one run has made up. Each value follows from the plan and its key alone, never from the order."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from hashlib import blake2b
from types import FrameType
from typing import Any

from ..channel import Message
from ..show import message_of, show
from .paths import Key
from .plans import OBJECT, constant_of, read_literal
from .program import Program
from .shared_state import SharedState
from .slots import Slots
from .spelling import snapshot
from .watch import Watch

_MOST_CHOICES = 3000
_MOST_CALLS = 10_000
_MOST_REPEATS = 50
_MOST_EVENTS = 500
_ANY_SLOT = "*"
_MEMBER = re.compile(r"\.\w+")


class Stopped(BaseException):
    """Ends a run that has used up its time. Once raised, each further statement raises it again."""


class World:
    current: World | None = None

    def __init__(self, program: Program, slots: Slots, offers: dict[str, Message], plan: Message) -> None:
        self.program = program
        self.slots = slots
        self.plan = plan
        self.pins: dict[str, Message] = plan["pins"]
        self.detailed: bool = plan["detailed"]
        self.is_described = self.detailed and not plan.get("terse")
        self.decided: dict[str, Message] = dict(plan["values"])
        self.values: dict[str, Any] = {}
        self.choices: dict[str, Message] = {}
        self.injected: list[tuple[Message, Any]] = []
        self.events: list[Message] = []
        self.missing_errors: dict[str, Any] = {}
        self.invented_errors: list[BaseException] = []
        self.stopped: str | None = None
        self.muted = self.is_heavy = self.is_ending = False
        # Why the inputs are not ones that could occur.
        self.unreal: str | None = None
        # Each notes the effects that have happened since it was last called, and that nothing announces.
        self.pending_effects: list[Callable[[], None]] = []
        # An error may then come of an array's shape, or of a guess at what a column holds.
        self.has_numerical_inputs = self.has_guessed = False
        self.is_compared = program.target is not None
        self.watch = Watch(program.module_name, program.all_words)
        self.shared = SharedState(program.words, program.changes_objects)
        self.out_of_steps = False
        self._calls_left = min(plan["steps"] // 10, _MOST_CALLS)
        self.bad_pin: Message | None = None
        self.evaluate: Callable[[str], Any] = read_literal
        self.look_up: Callable[[str], Any] = lambda name: None
        self.build: Callable[[Message, str, str], Any] = lambda plan, key, slot: None
        self._offers = offers
        self._only_shown: set[str] = set()
        self._counts: dict[str, int] = {}

    def supply(self, key: str, slot: str, default: Message | None = None, line: int | None = None) -> Any:
        """The value for something that the code asked for and lacks."""
        if key in self.values and key not in self._only_shown:
            return self.values[key]
        # A value that a `__repr__` asked for while being shown is reported once the code itself asks.
        (self._only_shown.add if self.muted else self._only_shown.discard)(key)
        line = line or self.line()
        site = self._site(key, slot, line) if self.is_described or self.pins else None
        if site and site["key"] not in self.pins and key in self.pins:
            site = {**site, "key": key}
        pin = site and self.pins.get(site["key"])
        if pin and site:
            value = self.values[key] = self._pinned(site["key"], pin)
        else:
            try:
                value = self.part(key, slot, default, line, site and site["key"])
            except Exception as error:
                self._report(site, key, None, "predicted", f"<raises {type(error).__name__}>")
                raise
        if site and (pin or not site.get("discarded")):
            self._report(site, key, value, pin["origin"] if pin else "predicted")
        return value

    def _pinned(self, key: str, pin: Message) -> Any:
        if pin["origin"] != "pinned":
            return read_literal(pin["text"])
        try:
            return self.evaluate(pin["text"].strip())
        except Exception as error:
            self.bad_pin = self.bad_pin or {"key": key, "error": f"{type(error).__name__}: {message_of(error, 200)}"}
            raise

    def _report(self, site: Message | None, key: str, value: Any, origin: str, text: str | None = None) -> None:
        if site and self.detailed and not self.muted and len(self.injected) < _MOST_EVENTS:
            self.injected.append(
                ({**site, "identity": key, "value": text or self.show(value), "origin": origin}, value)
            )

    def part(self, key: str, slot: str, default: Message | None = None, line: int | None = None, text: Any = "") -> Any:
        """A value, or a part of one, which is then not reported apart."""
        if key not in self.values:
            plan = self.choose(key, slot, default, line)
            inner = tuple(name + mark for name in (key, text) if name for mark in ".[") if self.pins else ()
            if inner and any(pin.startswith(inner) for pin in self.pins) and plan["kind"] != "instance":
                plan = OBJECT
            self.values[key] = self.build(plan, key, slot)
            if self.is_compared:
                self.watch.note_invented(key, self.values[key])
        return self.values[key]

    def choose(self, key: str, slot: str, default: Message | None = None, line: int | None = None) -> Message:
        plan = self.decided.get(key) or self.plan["slots"].get(slot) or self._draw(key, slot, default)
        self.record(key, slot, plan, line)
        return plan

    def ask(self, key: str, slot: str, options: list[Message]) -> Any:
        """Settles a question about a stand-in, for the rest of the run. The first option is the usual answer."""
        plan = self.decided.get(key)
        if plan is None:
            plan = self.plan["slots"].get(slot)
            if plan not in options and _is_recursive(key):
                plan = next(filter(_is_empty, options), None)
            if plan not in options:
                plan = options[int(self.chance(key) * len(options)) if self.plan["prefer"] == "weighted" else 0]
        self.record(key, slot, plan, None, options)
        return constant_of(plan)

    def record(
        self, key: str, slot: str, plan: Message, line: int | None, options: list[Message] | None = None
    ) -> None:
        if key not in self.choices:
            if len(self.choices) >= min(self.plan["steps"] // 25, _MOST_CHOICES):
                self.out_of_steps = True
                self.stop("it kept asking for invented values without ending")
            self.decided[key] = plan
            choice = self.choices[key] = {"key": key, "slot": slot, "value": plan, "line": line or self.line()}
            if isinstance(key, Key):
                choice["path"] = key.path
            if options is not None:
                choice["options"] = options

    def chance(self, key: str, sample: int | None = None) -> float:
        seed = self.plan["seed"] if sample is None else sample
        digest = blake2b(f"{seed} {key}".encode(errors="replace"), digest_size=6).digest()
        return int.from_bytes(digest, "big") / 2**48

    def numbered(self, key: str) -> str:
        """A key for something that gives a new value each time, such as `readline()`."""
        count = self._counts[key] = self._counts.get(key, 0) + 1
        if count > _MOST_REPEATS:
            self.stop(f"it asked for {key} {_MOST_REPEATS} times without ending")
        return key if count == 1 else f"{key}#{count}"

    def event(
        self,
        kind: str,
        target: str,
        arguments: Any = (),
        keywords: dict[str, Any] | None = None,
        held: Message | None = None,
        settles: bool = True,
    ) -> Message | None:
        """`held` is what the run has so far assigned to the stand-ins that the call is handed."""
        if settles and kind not in ("query", "set", "unset"):
            self.settle_effects()
        if self.detailed and not self.muted and len(self.events) < _MOST_EVENTS:
            named = sorted((keywords or {}).items())
            entries = [[str(label), snapshot(value)] for label, value in [*enumerate(arguments), *named]]
            given = [*(("", each) for each in arguments), *((f"{name}=", each) for name, each in named)]
            shown = ", ".join(label + self.show(each) for label, each in given) if self.is_described else "…"
            event: Message = {"kind": kind, "target": target, "arguments": entries, "text": f"{target}({shown})"}
            if held and self.is_compared:
                event["held"] = {place: snapshot(value) for place, value in held.items()}
            self.events.append({**event, "line": self.line()})
            return self.events[-1]
        return None

    def settle_effects(self) -> None:
        for settle in self.pending_effects:
            settle()

    def show(self, value: Any) -> str:
        """Whatever the user's `__repr__` does meanwhile is not part of the run."""
        muted, self.muted = self.muted, True
        try:
            return show(value)
        finally:
            self.muted = muted

    def count_call(self) -> None:
        """A call to a stand-in takes as long as many statements."""
        self._calls_left -= 1
        if self._calls_left < 0:
            self.out_of_steps = True
            self.stop("it kept making calls without ending")

    def stop(self, reason: str) -> None:
        self.stopped = self.stopped or reason
        raise Stopped

    def line(self) -> int:
        frame: FrameType | None = sys._getframe(1)
        # Reading `f_code` calls the audit hook, so the probe's own frames are told by their globals.
        while frame and (
            frame.f_globals.get("__package__") == __package__ or frame.f_code.co_filename != self.program.filename
        ):
            frame = frame.f_back
        return (frame.f_lineno or 0) if frame else 0

    def _draw(self, key: str, slot: str, default: Message | None) -> Message:
        offer = self._offers.get(slot)
        # Where the kind of value is known, as for an effect's result, the predictor has nothing to add.
        if default and (offer is None or self.plan["prefer"] != "weighted"):
            return default
        if offer is None:
            offer = self._offers.get(f"{_ANY_SLOT}{slot[slot.rfind('<') :]}") or self._offers[_ANY_SLOT]
        if _is_recursive(key) and (ending := next(filter(_is_empty, (c["value"] for c in offer["candidates"])), None)):
            return ending  # type: ignore[no-any-return]
        if self.plan["prefer"] != "weighted":
            return offer["sturdiest" if self.plan["prefer"] == "sturdiest" else "likeliest"]  # type: ignore[no-any-return]
        left = self.chance(key) * sum(each["weight"] for each in offer["candidates"])
        for each in offer["candidates"]:
            left -= each["weight"]
            if left <= 0:
                break
        return each["value"]  # type: ignore[no-any-return]

    def _site(self, key: str, slot: str, line: int) -> Message:
        """Where the code asks for the value, and its text there. Of several places on one line, the first unused."""
        known = self.slots[slot].sites if slot in self.slots else []
        sites = [
            {"key": self._text(each["span"]), "span": each["span"], "discarded": each["discarded"]}
            for each in known
            if each["program"] == self.program.number and each["span"]["startLine"] <= line <= each["span"]["endLine"]
        ]
        if not sites:
            return {"key": key, "span": {"startLine": line or 1, "endLine": line or 1}}
        sites.sort(key=lambda each: (each["span"]["endLine"], each["span"]["endColumn"]))
        exact = [each for each in sites if each["key"] == key]
        turn = self._counts[f"{slot}@{line}"] = self._counts.get(f"{slot}@{line}", -1) + 1
        site = exact[0] if exact else sites[turn % len(sites)]
        return {**site, "key": key} if site["key"].startswith(("import ", "from ")) or key.isidentifier() else site

    def _text(self, span: Message) -> str:
        lines = [
            line.encode("utf-16-le", "replace") for line in self.program.lines[span["startLine"] - 1 : span["endLine"]]
        ]
        lines[-1] = lines[-1][: (span["endColumn"] - 1) * 2]
        lines[0] = lines[0][(span["startColumn"] - 1) * 2 :]
        return " ".join(line.decode("utf-16-le", "ignore").strip() for line in lines)


def _is_recursive(key: str) -> bool:
    """As `node.left.right.left` is. An invented tree has to have leaves."""
    members = _MEMBER.findall(key.partition("(")[0].partition("?")[0]) if key.count(".") > 1 else ()
    return len(members) > 2 and len(set(members)) < len(members)


def _is_empty(plan: Message) -> bool:
    size = plan.get("length", plan.get("value", plan.get("moreKeys", plan.get("keys", True))))
    return plan["kind"] == "none" or not size
