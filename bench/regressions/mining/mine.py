"""Mine a manifest of regressions: `mine.py SET CACHE_DIR [PACKAGE…]`.

Release pairs are taken newest first, and their changed functions in seeded order, until a cap is met.
"""

import argparse
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

from manifest import Case, read_manifest, write_manifest
from release_pair import ReleasePair
from releases import FetchError, list_versions, pin_requirements
from subjects import CASE_SETS, PYTEST, CaseSet, Subject

_TRIALS_PER_RELEASE = 25
# A crash usually names the faulty function in its traceback, so crashes must not make up most cases.
_ERROR_SHARE = 0.4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=CASE_SETS)
    parser.add_argument("cache", type=Path)
    parser.add_argument("packages", nargs="*", help="mine these again and keep the other packages' cases")
    options = parser.parse_args()
    case_set, cache = CASE_SETS[options.set], options.cache.resolve()
    subjects = {subject.name: subject for subject in case_set.subjects}
    if unknown := set(options.packages) - set(subjects):
        parser.error(f"{', '.join(sorted(unknown))} is not in this set. Choose from {', '.join(subjects)}.")
    path = Path(__file__).resolve().parent.parent / "cases" / f"{options.set}.jsonl"
    for name in options.packages or subjects:
        mined = mine_package(cache, subjects[name], case_set)
        kept = [case for case in read_manifest(path) if case.package != name] if path.exists() else []
        write_manifest(path, sorted(kept + mined, key=lambda case: case.id))
        shutil.rmtree(cache / "mining" / name, ignore_errors=True)
        _log(f"{name}: {len(mined)} cases, {sum(case.is_assertion for case in mined)} by assertion")


def mine_package(cache: Path, subject: Subject, caps: CaseSet) -> list[Case]:
    cases: list[Case] = []
    spare_errors: list[tuple[ReleasePair, Case]] = []
    per_release: Counter[str] = Counter()

    def is_new(file: str, function: str) -> bool:
        return all((Path(case.file).name, case.function) != (Path(file).name, function) for case in cases)

    def has_room(version: str) -> bool:
        return len(cases) < caps.per_package and per_release[version] < caps.per_release

    def keep_if_repeatable(pair: ReleasePair, case: Case) -> None:
        if pair.is_repeatable(case):
            cases.append(case)
            per_release[case.new_version] += 1
            _log(f"  {case.id} {case.function} {case.exception}")

    for version, pair in _release_pairs(cache, subject):
        _log(f"{subject.name} {version}: {len(pair.changes)} changed functions")
        reached = (change for change in pair.changes if is_new(*change) and pair.tests_reaching(change[1]))
        for change in islice(reached, _TRIALS_PER_RELEASE):
            if (case := pair.find_case(*change)) is None:
                continue
            errors = sum(not other.is_assertion for other in cases)
            if case.is_assertion or errors < round(_ERROR_SHARE * caps.per_package):
                keep_if_repeatable(pair, case)
            else:
                spare_errors.append((pair, case))
            if not has_room(version):
                break
        if len(cases) == caps.per_package:
            break
    for pair, case in spare_errors:
        if has_room(case.new_version) and is_new(case.file, case.function):
            keep_if_repeatable(pair, case)
    return cases


def _release_pairs(cache: Path, subject: Subject) -> Iterator[tuple[str, ReleasePair]]:
    requirements = pin_requirements(cache, [PYTEST, *subject.requirements])
    for new, old in pairwise(list_versions(subject.name, subject.oldest, subject.newest)):
        try:
            yield new, ReleasePair(cache, subject, (old, new), requirements)
        except FetchError as error:
            _log(f"{subject.name} {new} is left out: {error}")


def _log(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
