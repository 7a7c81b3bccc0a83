import { distance } from 'fastest-levenshtein';
import type { Slice } from '../chain/slice';
import { type ProjectWords, plainName, wordsIn } from '../evidence/project-words';
import type { TestProject } from '../evidence/test-project';
import type { FoundSlip, Trail } from '../evidence/trail-marks';

const shortestName = 4;
/** A string that is one name, or a member that is not called. */
const keyPattern = /(["'])([\p{L}_][\p{L}\d_.-]*)\1|(?<=[\w)\]]\.)[\p{L}_][\p{L}\d_]*\b(?!\()/gu;

function nearest(name: string, others: string[]): string | undefined {
  const own = plainName(name);
  const gap = (other: string) => distance(own, plainName(other));
  const isNear = (other: string) =>
    other !== name &&
    !/\d/.test(other) &&
    Math.abs(other.length - name.length) <= 3 &&
    gap(other) <= (own.length >= 8 ? 2 : 1);
  // Such a name is one of a family, or is meant to be joined to another.
  const isMarked = /^_|_$|\d/.test(name);
  return own.length < shortestName || isMarked ? undefined : others.filter(isNear).sort((a, b) => gap(a) - gap(b))[0];
}

function slip(trail: Trail, line: number, from: string, to: string, why: string): FoundSlip {
  return [trail, { kind: 'misspelt', line, text: `Line ${line} ${why}`, share: 1, mend: { from, to } }];
}

/** Keys that nothing else in the project has, although it has one that is nearly the same. */
export function lonelyKeys({ functions }: TestProject, words: ProjectWords, trails: Trail[]): FoundSlip[] {
  if (!words.isWhole) return [];
  const keys = words.keys.map(({ key }) => key);
  const isLonely = (key: string) =>
    !keys.includes(key) && wordsIn(key).some((word) => words.uses(word) === 1 && !words.isInTests(word));
  const unreadKeys = keys.filter((key) => wordsIn(key).some((word) => words.uses(word) === 0));
  const common = words.keyWords.filter((word) => words.uses(word) > 1);
  return trails.flatMap((trail) => {
    const { path } = trail.unit;
    const spans = new Set([...trail.lines.keys()].map((line) => functions.statementAt(path, line)));
    const lines = [...spans].flatMap(({ startLine, endLine }) =>
      Array.from({ length: endLine - startLine + 1 }, (_, i) => startLine + i),
    );
    return [...new Set(lines)].flatMap((line) =>
      [...functions.textAt(path, line).matchAll(keyPattern)].flatMap(([member, , quoted]): FoundSlip[] => {
        const key = quoted ?? member;
        if (!isLonely(key)) return [];
        const setting = nearest(key, keys) ?? unreadKeys.find((other) => sharesPart(key, other));
        // A library's member is often named once, and like one of the project's words.
        const twin =
          setting ??
          (quoted &&
            nearest(
              key,
              common.filter((word) => word.toLowerCase() !== key.toLowerCase()),
            ));
        return twin
          ? [slip(trail, line, key, twin, `has \`${key}\`, which is nowhere else. There is a \`${twin}\`.`)]
          : [];
      }),
    );
  });
}

function sharesPart(key: string, other: string): boolean {
  const [own = [], theirs = []] = [key, other].map((each) => each.toLowerCase().split(/[._-]/));
  return own.length > 2 && own.filter((part) => theirs.includes(part)).length >= own.length - 1;
}

/** Reads of a part that an object lacked, although it had one that is nearly the same. */
export function missedKeys({ run, distances }: Slice, trailAt: (path: string, line: number) => Trail | undefined) {
  return [...distances.keys()].flatMap(({ path, line, tick, inputs }) =>
    inputs.flatMap(({ lacking }): FoundSlip[] => {
      const trail = trailAt(path, line);
      const twin = lacking && nearest(lacking.key, [...(run.heap.at(lacking.value, tick)?.parts.keys() ?? [])]);
      if (!trail || !twin) return [];
      return [
        slip(trail, line, lacking.key, twin, `asks for \`${lacking.key}\`, and \`${lacking.owner}\` has \`${twin}\`.`),
      ];
    }),
  );
}
