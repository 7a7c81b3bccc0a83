"""The first layer of containment: calls that would reach the outside are recorded, and answered with stand-ins.

Outside a run, as while a module is imported, the real function is called and the guard refuses it.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from ..adapters import every_adapter
from ..channel import Message
from ..project import is_library
from .call_roles import logged
from .classes import as_caught
from .patching import replace, when_loaded
from .plans import OBJECT
from .spelling import is_stand_in, state_of
from .state import State
from .world import World

_NONE: Message = {"kind": "none"}
_ZERO: Message = {"kind": "int", "value": 0}
_TEXT: Message = {"kind": "str", "value": "text"}
_DATABASES = "psycopg2 psycopg pymysql MySQLdb mysql.connector asyncpg oracledb pymssql duckdb"
_INSPECTIONS = "isfunction ismethod isclass ismodule isgenerator isawaitable iscoroutinefunction isgeneratorfunction"

_EFFECTS: list[tuple[str, str, str, Message]] = [
    ("process", "subprocess", "run Popen", OBJECT),
    ("process", "subprocess", "call check_call", _ZERO),
    ("process", "subprocess", "check_output", {"kind": "bytes", "value": "output"}),
    ("process", "subprocess", "getoutput", _TEXT),
    ("process", "subprocess", "getstatusoutput", {"kind": "literal", "text": "(0, 'output')"}),
    ("process", "os", "system spawnv spawnve spawnvp posix_spawn posix_spawnp", _ZERO),
    ("process", "os", "fork", {"kind": "int", "value": 4242}),
    ("process", "os", "popen", OBJECT),
    ("process", "os", "execv execve execvp execvpe startfile kill killpg", _NONE),
    ("process", "multiprocessing.context", "Process BaseContext.Pool BaseContext.Manager", OBJECT),
    ("process", "multiprocessing", "Process", OBJECT),
    ("process", "multiprocessing.process", "BaseProcess.start BaseProcess.join BaseProcess.terminate", _NONE),
    ("process", "multiprocessing.util", "spawnv_passfds", _ZERO),
    ("process", "concurrent.futures.process", "ProcessPoolExecutor", OBJECT),
    ("process", "asyncio", "create_subprocess_exec create_subprocess_shell", OBJECT),
    ("process", "webbrowser", "open open_new open_new_tab", _NONE),
    ("network", "socket", "socket create_connection create_server getaddrinfo gethostbyaddr gethostbyname_ex", OBJECT),
    ("network", "socket", "gethostbyname getfqdn", {"kind": "str", "value": "192.0.2.1"}),
    ("network", "urllib.request", "urlopen urlretrieve OpenerDirector.open", OBJECT),
    ("network", "http.client", "HTTPConnection.request HTTPConnection.getresponse", OBJECT),
    ("network", "socketserver", "BaseServer.serve_forever BaseServer.handle_request TCPServer.server_bind", _NONE),
    ("network", "smtplib", "SMTP SMTP_SSL", OBJECT),
    ("network", "ftplib", "FTP FTP_TLS", OBJECT),
    ("network", "imaplib", "IMAP4 IMAP4_SSL", OBJECT),
    ("network", "asyncio", "open_connection start_server", OBJECT),
    ("network", "requests", "request get head post put patch delete Session.request", OBJECT),
    ("network", "httpx", "Client.send AsyncClient.send", OBJECT),
    ("database", "sqlite3", "connect", OBJECT),
    ("database", "shelve", "open", OBJECT),
    ("database", "dbm", "open", OBJECT),
    ("database", "redis", "Redis.execute_command", OBJECT),
    ("database", "pymongo", "MongoClient", OBJECT),
    *(("database", module, "connect", OBJECT) for module in _DATABASES.split()),
    ("input", "builtins", "input", _TEXT),
    ("input", "getpass", "getpass", _TEXT),
    ("input", "code", "interact", _NONE),
    ("other", "builtins", "breakpoint help", _NONE),
    ("other", "signal", "alarm pause", _NONE),
]

# These stay inside the process, so they are done for real.
_HARMLESS: dict[str, Callable[..., bool]] = {
    "sqlite3.connect": lambda database="", *_, **__: database == ":memory:",
    "socket.socket": lambda *given, **named: len(given) > 3 or "fileno" in named,
    "os.kill": lambda process, *_: process == os.getpid(),
}


def contain_effects() -> None:
    for kind, module, members, answer in _EFFECTS:
        for member in members.split():
            label = member if module == "builtins" else f"{module}.{member}"
            replace(module, member, partial(_recorder, kind, label, answer, "." in member))
    for adapter in every_adapter():
        for module, member, wrap in getattr(adapter, "replacements", list)():
            replace(module, member, wrap)
    replace("contextlib", "suppress.__init__", lambda real: lambda self, *kinds: real(self, *as_caught(kinds)))
    replace("socket", "socketpair", _outside_the_run)
    replace("argparse", "ArgumentParser.parse_known_args", _with_required_arguments)
    for test in _INSPECTIONS.split():
        replace("inspect", test, partial(_asking, test))
    when_loaded("logging", _watch_logging)
    when_loaded("warnings", _watch_warnings)


def record(kind: str, label: str, answer: Message, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    assert World.current
    result = State(World.current, label, label.rpartition(".")[2], kind).call(arguments, keywords, answer)
    if kind == "input" and not isinstance(result, str):
        return str(result)
    if label == "subprocess.check_output" and isinstance(result, bytes) and {"text", "encoding"} & keywords.keys():
        return result.decode("latin-1")
    return result


def _recorder(kind: str, label: str, answer: Message, is_method: bool, real: Any) -> Any:
    def is_real(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> bool:
        return World.current is None or (label in _HARMLESS and _HARMLESS[label](*arguments, **keywords))

    def call(*arguments: Any, **keywords: Any) -> Any:
        if is_real(arguments, keywords):
            return real(*arguments, **keywords)
        return record(kind, label, answer, arguments[is_method:], keywords)

    def construct(cls: type, *arguments: Any, **keywords: Any) -> Any:
        if is_real(arguments, keywords):
            return real.__new__(cls)
        return record(kind, label, answer, arguments, keywords)

    # A class stays a class, so that it can still be a base or be tested for.
    members = {"__new__": construct, "__module__": getattr(real, "__module__", "")}
    return type(real)(real.__name__, (real,), members) if isinstance(real, type) else call


def _asking(test: str, real: Any) -> Any:
    return lambda value: state_of(value).ask(test) if is_stand_in(value) else real(value)


def _outside_the_run(real: Any) -> Any:
    """An event loop wakes itself through a pair of sockets, which Windows makes by connecting one to the other."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        world, World.current = World.current, None
        try:
            return real(*arguments, **keywords)
        finally:
            World.current = world

    return call


def _with_required_arguments(real: Any) -> Any:
    """A fragment has no command line, so it is given the least one that its parser accepts."""

    def parse(parser: Any, args: Any = None, namespace: Any = None) -> Any:
        if args is None and World.current and World.current.plan["inject"]:
            args = []
            for action in (each for each in parser._actions if each.required and each.nargs != "*"):
                word = (
                    str(next(iter(action.choices)))
                    if action.choices
                    else "2"
                    if action.type in (int, float)
                    else action.dest
                )
                args += [*action.option_strings[:1], *[word] * (action.nargs if isinstance(action.nargs, int) else 1)]
            plan = {"kind": "literal", "text": repr(args)}
            args = World.current.supply("sys.argv[1:]", "<command line>", plan) if args else args
        return real(parser, args, namespace)

    return parse


def _watch_logging(logging: Any) -> None:
    """A message counts as an event whatever the logger's level is."""

    def watched(level: str, real: Any) -> Any:
        def log(logger: Any, *arguments: Any, **keywords: Any) -> None:
            if World.current and not _is_chatter(logger):
                name = str(logging.getLevelName(arguments[0])).lower() if level == "log" else level
                World.current.event("log", f"logging.{name}", logged(arguments[level == "log" :]))
            real(logger, *arguments, **{"stacklevel": 2, **keywords})

        return log

    for level in ("debug", "info", "warning", "error", "critical", "log"):
        setattr(logging.Logger, level, watched(level, getattr(logging.Logger, level)))


def _is_chatter(logger: Any) -> bool:
    """What a library tells its own logger, as asyncio does of its selector, is no doing of the user's code."""
    frame: Any = sys._getframe(2)
    while frame.f_back and frame.f_globals.get("__name__") in ("logging", __name__):
        frame = frame.f_back
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return package == str(logger.name).partition(".")[0] and is_library(frame.f_code.co_filename)


def _with_blame(real: Any) -> Any:
    """Notes which caller a warning points at. Frames of the file itself do not count, so a helper may be extracted."""

    def warn(message: Any, category: Any = None, stacklevel: Any = 1, *given: Any, **named: Any) -> Any:
        level, world = stacklevel if type(stacklevel) is int else 1, World.current
        frame: Any = sys._getframe(1)
        if world and world.is_compared and frame.f_code.co_filename == world.program.filename:
            beyond = level
            while frame and frame.f_code.co_filename == world.program.filename:
                beyond, frame = beyond - 1, frame.f_back
            if beyond > 0:
                world.event("log", "warnings.warn", (), {"stacklevel": beyond + 1})
        return real(message, category, level + 1, *given, **named)

    return warn


def _watch_warnings(warnings: Any) -> None:
    """Without the file and line, which would differ between two versions of the code."""
    warnings.showwarning = lambda message, category, *_, **__: print(f"{category.__name__}: {message}", file=sys.stderr)
    warnings.warn = _with_blame(warnings.warn)
    warnings.simplefilter("always")
    for category in (SyntaxWarning, ResourceWarning):
        warnings.simplefilter("ignore", category)
    warnings.filterwarnings("ignore", "invalid escape|coroutine .* was never awaited|This process .* multi-threaded")
