"""What a missing file is likeliest to hold, by its name and by the keys that the code reads."""

from __future__ import annotations

import json
from typing import Any

from ..adapters.pandas_columns import Column, columns_in
from .world import World

_ROWS = 3


def usual_contents(world: World, path: str) -> str:
    program = world.program
    signs = {"json": {"json", "read_json"}, "csv": {"csv", "read_csv"}}
    form = next((each for each in signs if path.endswith(f".{each}")), None)
    form = form or next((each for each, words in signs.items() if words & program.all_words), None)
    if form is None:
        return "first line\nsecond line\n"
    columns = columns_in(program.all_text, program.sources)
    if not columns:
        return '{"name": "example", "value": 1}' if form == "json" else "name,value\nfirst,1\nsecond,2\n"
    rows = [{each.name: _cell(world, each, f"{path} {row}") for each in columns} for row in range(_ROWS)]
    if form == "json":
        return json.dumps(rows if "read_json" in program.all_words else rows[0])
    return "".join(",".join(map(str, cells)) + "\n" for cells in (rows[0], *(row.values() for row in rows)))


def _cell(world: World, column: Column, place: str) -> Any:
    numbers = [each for each in world.program.shared_literals if type(each) is not str]
    whole = [2, 1, 0, 5, *(int(each) + step for each in numbers for step in (0, 1))]
    pools: dict[str | None, list[Any]] = {
        "str": [*column.texts, "north", "south"],
        "date": ["2024-01-15", "2024-02-01"],
        "bool": [True, False],
        "float": [2.5, 0.125, 10.0, *numbers],
    }
    pool = pools.get(column.kind, whole)
    return pool[int(world.chance(f"{place} {column.name}") * len(pool))]
