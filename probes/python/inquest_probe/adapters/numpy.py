from __future__ import annotations

import re
import sys
from typing import Any

from . import Parts, Sight

_ELEMENTS = (1.0, 2.0, 3.0, 0.0, -1.0, 0.5, 5.0, 1.0)
_ROWS = [(3,), (4,), (2,), (6,), (1,)]
_TABLES = [(3, 3), (2, 2), (3, 2), (3,), (4,)]
_NEEDS_TABLES = re.compile(
    r"axis|ndim|\.T\b|shape\[-?1|, *\w+ *= *\w+\.shape"
    r"|linalg\.(?!norm)|matmul|transpose|ravel|flatten|diag|trace|\w\[[^][()]*,"
)


def parts(value: Any) -> Parts | str | None:
    """A number counts as the plain one that it equals."""
    if not hasattr(type(value), "tolist"):
        return None
    if type(value).__name__ != "ndarray" and type(value.tolist()) in (bool, int, float, str):
        return repr(value.tolist())
    return type(value).__name__, [("[dtype]", str(value.dtype) if value.size else "any"), ("values", value.tolist())]


def sight(value: Any) -> Sight | None:
    numpy = sys.modules["numpy"]
    if type(value) is not numpy.ndarray:
        return None
    cells = numpy.array2string(value, threshold=24, edgeitems=3, separator=", ")
    return Sight(f"array({' × '.join(map(str, value.shape)) or 'one'} {value.dtype}: {' '.join(cells.split())})")


def with_part(value: Any, _label: str, part: Any) -> Any:
    return sys.modules["numpy"].array(part, dtype=value.dtype)[()]


def can_make(kind: type) -> bool:
    return kind.__name__ == "ndarray"


def make(_kind: type, draws: Any) -> tuple[Any, str]:
    """It has one dimension unless the code works on two, and is odd or empty only for code that thinks of that."""
    draws.as_sample()
    numpy, text = sys.modules["numpy"], draws.program.all_text
    is_table = re.match(r"[A-Z]$|mat|grid|image|img", draws.name) or _NEEDS_TABLES.search(re.sub("def .*", "", text))
    shapes = _TABLES if is_table else _ROWS
    may_be_empty = re.search(r"(?<!\.)\bempty\b|(len\(\w+\)|\.size) *(== *0|> *0|< *1|:)|not len\(", text)
    shape = draws.pick("shape", [*shapes, (0,)] if may_be_empty else shapes)
    numbers = [float(each) for each in draws.program.shared_literals if type(each) is not str][:8]
    odd = [numpy.nan, numpy.inf] if re.search(r"isnan|isinf|isfinite|nan[a-z_]+\(", text) else []
    elements = [*_ELEMENTS, *_ELEMENTS, *numbers, *odd]
    array = numpy.array([draws.any_of(str(at), elements) for at in range(int(numpy.prod(shape)))]).reshape(shape)
    if "dtype" in draws.program.all_words and not odd:
        array = array.astype(draws.pick("dtype", (float, int, *[bool] * ("bool" in text))))
    draws.construction.imports.add("import numpy as np")
    draws.world.has_numerical_inputs = True
    return array, "np.array({})".format(re.sub(r"nan|inf", r"np.\g<0>", repr(array.tolist())))
