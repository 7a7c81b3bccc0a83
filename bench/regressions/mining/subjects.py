"""The packages that cases are mined from."""

from dataclasses import dataclass

PYTEST = "pytest==8.3.5"


@dataclass(frozen=True)
class Subject:
    """A package, the range of its releases to mine, and how to run its tests."""

    name: str
    module: str
    oldest: str
    newest: str
    tests: tuple[str, ...] = ("tests",)
    requirements: tuple[str, ...] = ()
    # The folders whose functions may be reverted, where not the whole module.
    folders: tuple[str, ...] = ()


@dataclass(frozen=True)
class CaseSet:
    """The subjects of one manifest, and the caps that keep any of them from dominating it."""

    subjects: tuple[Subject, ...]
    per_package: int
    per_release: int


_SYMPY = ("sympy/combinatorics", "sympy/logic", "sympy/ntheory", "sympy/sets")

MEASURED = (
    Subject("toolz", "toolz", "0.9.0", "1.2.0", ("toolz",)),
    Subject("more-itertools", "more_itertools", "8.0.0", "11.2.1"),
    Subject("boltons", "boltons", "20.0.0", "26.2.0"),
    Subject("marshmallow", "marshmallow", "3.14.0", "4.4.0", requirements=("simplejson", "pytz")),
    Subject("click", "click", "8.0.0", "8.5.1"),
    Subject("sympy", "sympy", "1.9", "1.14.0", _SYMPY, ("mpmath==1.3.0", "hypothesis"), _SYMPY),
)

TRAINING = (
    Subject("sqlparse", "sqlparse", "0.3.0", "0.5.3"),
    Subject("jinja2", "jinja2", "3.0.0", "3.1.6", requirements=("markupsafe", "trio")),
    Subject("mistune", "mistune", "2.0.0", "3.1.3"),
    Subject("markdown", "markdown", "3.3", "3.8", requirements=("pyyaml",)),
    Subject("funcy", "funcy", "1.10", "2.0", requirements=("whatever",)),
    Subject("voluptuous", "voluptuous", "0.11.5", "0.15.2", ("voluptuous/tests/tests.py",)),
    Subject("humanize", "humanize", "3.0.0", "4.11.0", requirements=("freezegun",)),
    Subject("tabulate", "tabulate", "0.8.3", "0.9.0", ("test",), ("wcwidth",)),
    Subject("parso", "parso", "0.5.0", "0.8.4", ("test",)),
    Subject("pyflakes", "pyflakes", "2.2.0", "3.3.2", ("pyflakes/test",)),
    Subject("cerberus", "cerberus", "1.2", "1.3.7", ("cerberus/tests",), ("setuptools==75.8.0",)),
    Subject("bleach", "bleach", "3.3.0", "6.2.0", requirements=("webencodings", "six", "tinycss2")),
    Subject("wtforms", "wtforms", "2.3", "3.2.1", requirements=("markupsafe", "email-validator")),
    Subject("pyjwt", "jwt", "2.0.0", "2.10.1"),
    Subject("cachetools", "cachetools", "4.0.0", "6.0.0"),
)

CASE_SETS = {
    "python": CaseSet(MEASURED, per_package=12, per_release=4),
    "python-training": CaseSet(TRAINING, per_package=14, per_release=6),
}
