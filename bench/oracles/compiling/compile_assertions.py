"""Prints a line for each assertion on standard input that does not compile, or uses a name that is not in scope."""

import ast
import builtins
import json
import symtable
import sys
import tokenize

GIVEN = {"self", "result", "pytest", "asyncio", *dir(builtins)}


def problem_of(assertion: str, known: set[str]) -> str:
    try:
        tree = ast.parse(assertion)
        compile(tree, "assertion", "exec")
    except SyntaxError as error:
        return str(error)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    unknown = {each.id for each in names} - {each.id for each in names if isinstance(each.ctx, ast.Store)} - known
    return f"unknown names {sorted(unknown)}" if unknown else ""


for file in json.load(sys.stdin):
    with tokenize.open(file["path"]) as source:
        module_names = set(symtable.symtable(source.read(), file["path"], "exec").get_identifiers())
    for check in file["checks"]:
        if problem := problem_of(check["assertion"], GIVEN | module_names | set(check["names"])):
            print(f"{file['path']}: {problem}: {check['assertion']!r}")
