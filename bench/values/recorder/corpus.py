"""The packages whose test suites are recorded. All have an MIT, BSD or Apache licence."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Package:
    """A source release, the folders or files of its own code, and patterns for the tests to run."""

    name: str
    version: str
    code: str
    tests: str = "tests"


# What the test suites import, with everything that those bring in.
REQUIREMENTS = (
    "pytest==8.3.5 iniconfig==2.0.0 packaging==24.2 pluggy==1.5.0 markupsafe==3.0.2 pyyaml==6.0.2 six==1.17.0 "
    "pytz==2024.2 simplejson==3.19.3 python-dateutil==2.9.0.post0 freezegun==1.5.1 whatever==0.7 wcwidth==0.2.13 "
    "typing-extensions==4.12.2 soupsieve==2.6 idna==3.10 urllib3==2.3.0 certifi==2024.12.14 blinker==1.9.0 "
    "charset-normalizer==3.4.1 ephemeral-port-reserve==1.1.4 numpy==2.2.6 pytest-mock==3.14.0 setuptools==75.8.0"
).split()

TRAINING = (
    Package("jinja2", "3.1.6", "jinja2", "tests/test_[b-z]*.py tests/test_api.py"),
    Package("boltons", "25.0.0", "boltons"),
    Package("sqlparse", "0.5.3", "sqlparse"),
    Package("tomlkit", "0.13.2", "tomlkit", "tests/test_*[!s].py tests/test_items.py"),
    Package("voluptuous", "0.15.2", "voluptuous", "voluptuous/tests/tests.py"),
    Package("tabulate", "0.9.0", "tabulate", "test/test_[iort]*.py"),
    Package("pyflakes", "3.3.2", "pyflakes", "pyflakes/test"),
    Package("pyjwt", "2.10.1", "jwt", "tests/test_api*.py tests/test_utils.py"),
    Package("humanize", "4.11.0", "humanize"),
    Package("funcy", "2.0", "funcy"),
    Package("toolz", "1.0.0", "toolz", "toolz/tests"),
    Package("cachetools", "5.5.2", "cachetools"),
    Package("werkzeug", "3.1.3", "werkzeug", "tests/test_[d-r]*.py tests/test_[t-w]*.py tests/sansio"),
    Package("tornado", "6.4.2", "tornado", "tornado/test/[elmoqw]*_test.py tornado/test/http[su]*_test.py"),
    Package("requests", "2.32.3", "requests", "tests/test_[hlsu]*.py"),
    Package("oauthlib", "3.2.2", "oauthlib"),
    Package("webob", "1.8.9", "webob", "tests/test_[abdehmru]*.py tests/test_cookies.py tests/test_static.py"),
    Package("petl", "1.7.15", "petl", "petl/test/transform petl/test/util petl/test/io/test_[cjt]*.py"),
    Package("beautifulsoup4", "4.12.3", "bs4", "bs4/tests"),
    Package("mako", "1.3.8", "mako", "test/test_*.py"),
    Package("traitlets", "5.14.3", "traitlets", "tests/config tests/test_traitlets.py tests/utils"),
    Package("gunicorn", "23.0.0", "gunicorn", "tests/test_*.py"),
    Package("patsy", "1.0.1", "patsy", "patsy/*.py"),
    Package("arrow", "1.3.0", "arrow"),
    Package("sqlalchemy", "2.0.36", "sqlalchemy", "test/orm/test_query.py test/orm/test_session.py"),
    Package("networkx", "3.4.2", "networkx", "networkx/algorithms/tests networkx/[gr]*/tests networkx/tests"),
)

# These choose the network's design and when its training stops.
VALIDATION = (
    Package("wtforms", "3.2.1", "wtforms"),
    Package("mistune", "3.1.3", "mistune"),
)

# These give the reported figures, and nothing else.
MEASURED = (
    Package("click", "8.3.2", "click"),
    Package("marshmallow", "4.1.1", "marshmallow"),
    Package("markdown", "3.8", "markdown"),
    Package("bottle", "0.13.2", "bottle.py", "test/test_[a-r]*.py test/test_s[et][cnp]*.py test/test_wsgi.py"),
    Package("tinydb", "4.8.2", "tinydb"),
    Package("pyparsing", "3.2.1", "pyparsing", "tests/test_simple_unit.py tests/test_unit.py"),
)

SPLITS = {"validation": VALIDATION, "training": TRAINING, "measured": MEASURED}
