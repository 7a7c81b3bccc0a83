import type { TestResult } from '../../../languages/testing';
import { valueOrigins } from '../chain/origins';
import { ownName, type Unit } from './function-index';
import type { GatheredEvidence } from './gathered-evidence';
import { type ProjectWords, plainName, wordsIn } from './project-words';
import type { TestProject } from './test-project';
import { locateTest } from './trail';
import type { Trail } from './trail-marks';

/** A constant, a field or a line of data that the failing tests may have read. */
export interface ValueTrail extends Trail {
  /** The function that names it on the most suspect line. None for a value that only the test or its failure names. */
  reading?: { reader: Trail; line: number };
  /** The failure was seen to depend on it, or on something of its name. */
  isFollowed: boolean;
  isOrigin: boolean;
  isData: boolean;
  /** What the code calls it. */
  key: string;
}

interface Reading {
  text: string;
  reading?: ValueTrail['reading'];
  suspicion: number;
}

const mostReaders = 40;
const mostValues = 60;
const longestValue = 40;
/** Outside any function, as far as indentation tells. It spares most files a parse. */
const assignedName = /(?<=^(?: {0,4}|\t)(?:[\w<>[\],.]+ +){0,6})\w+(?=(?: *:[^=\n]+)? *=(?!=)|: .*\| None$)/gm;

/** The values whose names stand in what the failing tests ran, or in another such value. */
export function followValues(
  project: TestProject,
  evidence: GatheredEvidence,
  words: ProjectWords,
  trails: Trail[],
): ValueTrail[] {
  const { functions } = project;
  // Code has a value's own name, while a settings file may spell its key in another style.
  const [byExactName, byName] = [new Map<string, Reading>(), new Map<string, Reading>()];
  const note = (reading: Reading) => {
    for (const name of namesIn(reading.text)) {
      if (!byExactName.has(name)) byExactName.set(name, reading);
      if (!byName.has(plainName(name))) byName.set(plainName(name), reading);
    }
  };
  readingsOf(project, evidence, trails).forEach(note);

  const found = new Map<Unit, { key: string; from?: Reading }>();
  const isUsed = (path: string) => trails.some(({ unit }) => unit.path === path) || words.isNamed(path);
  const mayDefine = (path: string) =>
    isUsed(path) && (project.workspace.read(path)?.match(assignedName) ?? []).some((name) => byExactName.has(name));
  const isNamed = (name: string) => byExactName.has(ownName(name));
  for (let round = 0; round < 2; round++) {
    const fresh = words.code
      .filter(mayDefine)
      .flatMap((path) => functions.valuesIn(path, isNamed))
      .filter((unit) => !found.has(unit));
    for (const unit of fresh) {
      const from = byExactName.get(ownName(unit.name));
      found.set(unit, { key: ownName(unit.name), from });
      if (from) note({ ...from, text: unit.source });
    }
  }
  for (const { path, line, key } of words.keys) {
    const from = byName.get(plainName(key)) ?? byName.get(plainName(ownName(key)));
    const unit = functions.unitAt(path, line);
    if (from && from.suspicion > (found.get(unit)?.from?.suspicion ?? -1)) found.set(unit, { key, from });
  }
  const origins = valueOrigins(evidence)
    .filter(({ path }) => words.code.includes(path))
    .map(({ path, span }) => functions.unitAt(path, span.startLine));
  for (const unit of origins) if (!found.has(unit)) found.set(unit, { key: ownName(unit.name) });

  const followed = followedNames(evidence);
  const passing = evidence.all.filter(({ status }) => status === 'passed');
  return [...found]
    .filter(([unit]) => holdsValue(project, unit) && !trails.some((trail) => trail.unit === unit))
    .sort(([, a], [, b]) => (b.from?.suspicion ?? 0) - (a.from?.suspicion ?? 0))
    .slice(0, mostValues)
    .map(([unit, { key, from }]) => ({
      unit,
      key,
      reading: from?.reading,
      failed: from?.reading?.reader.failed ?? evidence.failing,
      passed: passing.filter(
        (result) => from?.reading?.reader.passed.includes(result) || reads(project, evidence, result, unit),
      ),
      lines: new Map(),
      branches: new Map(),
      hunks: [],
      isData: !functions.isCode(unit.path),
      isOrigin: origins.includes(unit),
      isFollowed: origins.includes(unit) || followed.has(plainName(key)) || followed.has(plainName(ownName(key))),
    }));
}

/** A field with no value of its own, or an object made of other names alone, has nothing to get wrong. */
function holdsValue({ functions }: TestProject, { path, topLevel, location, source }: Unit): boolean {
  if (!topLevel || location.endLine - location.startLine >= longestValue) return false;
  return !functions.isCode(path) || /=[\s\S]*(["'`]|\b(\d|[Tt]rue\b|[Ff]alse\b)|\)\s*\.)|\| None\s*$/.test(source);
}

function namesIn(text: string): string[] {
  const dotted = text.match(/(?<=["'])[\p{L}\d_.-]+(?=["'])/gu) ?? [];
  const plain = wordsIn(text).flatMap((word) => [
    word,
    word.replace(/^(?:get|is)(\p{Lu})/u, (_, first: string) => first.toLowerCase()),
  ]);
  return [...dotted, ...plain];
}

/** The most suspect first. */
function readingsOf(project: TestProject, evidence: GatheredEvidence, trails: Trail[]): Reading[] {
  const { functions } = project;
  const readers = trails.length <= mostReaders ? trails : trails.filter(({ inSlice }) => inSlice).slice(0, mostReaders);
  const readings: Reading[] = readers.flatMap((reader) => {
    const { path, location } = reader.unit;
    const header: Reading = {
      text: functions.textAt(path, location.startLine),
      reading: { reader, line: location.startLine },
      suspicion: 0,
    };
    const run = [...reader.lines].map(([line, { failed, passed }]): Reading => {
      const { startLine, endLine } = functions.statementAt(path, line);
      const suspicion = Number(reader.inSlice?.lines.has(line) ?? false) + failed / (failed + passed + 1);
      // A statement that names many values, as one that loads the settings does, says little of each.
      const text = functions.textAt(path, startLine, Math.min(endLine, startLine + longestValue));
      return { text, reading: { reader, line }, suspicion: suspicion / Math.sqrt(1 + endLine - startLine) };
    });
    return [header, ...run];
  });
  const [primary] = evidence.failing;
  const { unit, statement } = (primary && locateTest(project, evidence, primary)) ?? {};
  const check = unit && statement ? functions.textAt(unit.path, statement.startLine, statement.endLine) : '';
  readings.push({ text: `${check}\n${primary?.failure.message ?? ''}\n${seenAtFailure(evidence)}`, suspicion: 0 });
  return readings.sort((a, b) => b.suspicion - a.suspicion);
}

/** What the failing statement had before it, such as the body of a response that refuses a field. */
function seenAtFailure({ failing, slices }: GatheredEvidence): string {
  const slice = failing.map((failed) => slices.get(failed)).find(Boolean);
  const step = slice?.root.step;
  return [...(step?.before.values() ?? [])].map((value) => slice?.run.heap.show(value, step?.start ?? 0)).join('\n');
}

function followedNames({ failing, slices }: GatheredEvidence): Set<string> {
  const causes = failing.flatMap((failed) => [...(slices.get(failed)?.distances.keys() ?? [])]);
  return new Set(
    causes.flatMap(({ focus, inputs }) =>
      namesIn([...focus, ...inputs.map(({ text }) => text)].join(' ')).map(plainName),
    ),
  );
}

/** Whether a test ran a line that names a value, or names it itself. */
export function reads(
  { functions, workspace }: TestProject,
  evidence: GatheredEvidence,
  result: TestResult,
  unit: Unit,
): boolean {
  const name = ownName(unit.name);
  const names = (text: string) => text.includes(name) && wordsIn(text).includes(name);
  const { definition } = evidence.tests.get(result.testId) ?? {};
  if (definition && names(functions.functionAt(definition.file, definition.line)?.source ?? '')) return true;
  return (result.reached ?? []).some(
    ({ file, line, lines, topLevel }) =>
      !topLevel && workspace.owns(file) && [line, ...lines].some((each) => names(functions.textAt(file, each))),
  );
}
