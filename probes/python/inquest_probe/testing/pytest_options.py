"""Keeps a project's pytest configuration, less what would hide the tests from the probe or write a file."""

from __future__ import annotations

import ast
import os
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import pytest
from _pytest.assertion import rewrite

from ..overlay import Overlay

# Each is set only if its plugin is there.
_FORCED_OPTIONS: dict[str, object] = {
    # pytest-xdist would run the tests in other processes.
    "numprocesses": 0,
    "dist": "no",
    "distload": False,
    "tx": [],
    "looponfail": False,
    # These wait for a person, or leave tests out because of an earlier run.
    "usepdb": False,
    "trace": False,
    "lf": False,
    "stepwise": False,
    "testmon": False,
    "collectonly": False,
    "maxfail": 0,
    # These write reports into the project.
    "xmlpath": None,
    "htmlpath": None,
    "report_log": None,
    "json_report": False,
    "allure_report_dir": None,
    "log_file": os.devnull,
    "basetemp": None,
    # Reruns would hide that a test is flaky.
    "reruns": 0,
}


class OptionsPlugin:
    def __init__(self, files: list[str], seed: int) -> None:
        self._files = files
        self._seed = seed

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config, args: list[str]) -> Iterator[None]:
        # pytest-cov starts its own tracer in this very hook, and `--no-cov` is an error without it.
        options = early_config.known_args_namespace
        if hasattr(options, "no_cov"):
            options.no_cov = True
            options.cov_source = []
            args.append("--no-cov")
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Iterator[None]:
        for name, value in _FORCED_OPTIONS.items():
            if hasattr(config.option, name):
                setattr(config.option, name, value)
        if getattr(config.option, "randomly_seed", None) == "default":
            config.option.randomly_seed = self._seed
        # The user's arguments often name a whole folder of tests.
        config.args[:] = self._files
        yield


def rewrite_overlaid_tests(overlay: Overlay) -> None:
    """pytest reads test files and conftest.py itself, past the import system."""
    read_from_disk = rewrite.AssertionRewritingHook.exec_module

    def exec_module(hook: Any, module: ModuleType) -> None:
        path = str(module.__spec__ and module.__spec__.origin)
        text = overlay.load(path)
        if text is None:
            read_from_disk(hook, module)
            return
        tree = ast.parse(text, path)
        rewrite.rewrite_asserts(tree, text.encode(), path, hook.config)
        exec(compile(tree, path, "exec", dont_inherit=True), vars(module))

    rewrite.AssertionRewritingHook.exec_module = exec_module  # type: ignore[assignment]
