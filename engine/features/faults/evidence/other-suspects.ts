import { basename, extname } from 'node:path';
import type { TestResult } from '../../../languages/testing';
import { type ValueOrigin, valueOrigins } from '../chain/origins';
import type { Dossier } from './dossier';
import { ownName, type Unit } from './function-index';
import type { Lab } from './lab';
import type { Lead } from './leads';
import { locateTest } from './trail';

interface Evidence {
  lab: Lab;
  dossier: Dossier;
  leads: Lead[];
}

const readersFollowed = 4;
const mostValues = 6;
const mostFiles = 12;
const longestValue = 40;
const mostDataLines = 2;
const mostOffered = 3;
/** In logits. */
const behindReader = 3.5;

const wordsIn = (text: string) => new Set(text.match(/[\p{L}\d_]+/gu));

/** A lead for code or data that the ranker did not see run. It stands last until other evidence raises it. */
export function leadFor({ lab, dossier, leads }: Evidence, unit: Unit, failed: TestResult[]): Lead {
  const { path: _, topLevel: __, ...candidate } = unit;
  return {
    unit,
    candidate: { ...candidate, ochiai: 0 },
    failed,
    passed: dossier.all.filter((result) => result.status === 'passed' && reads(lab, dossier, result, unit)),
    lines: new Map(),
    branches: new Map(),
    hunks: [],
    logit: Math.min(0, ...leads.map(({ logit }) => logit)),
    probability: 0,
    signals: {
      namedByFailingLine: false,
      namedByTest: false,
      namedByMessage: false,
      testNameWords: [],
      messageWords: [],
    },
  };
}

/** Whether a test ran a line that names a value, or names it itself. */
function reads({ functions, workspace }: Lab, dossier: Dossier, result: TestResult, unit: Unit): boolean {
  const name = ownName(unit.name);
  const names = (text: string) => text.includes(name) && wordsIn(text).has(name);
  const { definition } = dossier.tests.get(result.testId) ?? {};
  if (definition && names(functions.functionAt(definition.file, definition.line)?.source ?? '')) return true;
  return (result.reached ?? []).some(
    ({ file, line, lines, topLevel }) =>
      !topLevel && workspace.owns(file) && [line, ...lines].some((each) => names(functions.textAt(file, each))),
  );
}

/** The constants and fields that the leading suspects, or the test itself, read on lines that ran. */
export function valuesRead(evidence: Evidence): Lead[] {
  const { lab, dossier, leads } = evidence;
  const { workspace, functions, language } = lab;
  const [primary] = dossier.failing;
  const test = primary && locateTest(lab, dossier, primary);
  const readings: { path: string; text: string; reader?: Lead; line: number }[] = leads
    .filter(({ unit }) => !unit.topLevel)
    .slice(0, readersFollowed)
    .flatMap((reader) => {
      const { path, location } = reader.unit;
      return [location.startLine, ...reader.lines.keys()].map((line) => {
        const { startLine, endLine } =
          line === location.startLine ? { startLine: line, endLine: line } : functions.statementAt(path, line);
        return { path, reader, line, text: functions.textAt(path, startLine, endLine) };
      });
    });
  if (test?.unit && test.statement) {
    const { startLine, endLine } = test.statement;
    readings.push({
      path: test.unit.path,
      line: startLine,
      text: functions.textAt(test.unit.path, startLine, endLine),
    });
  }
  // A file that holds only values runs no line during a test, so it is known by being named where they are read.
  const own = [...new Set(readings.map(({ path }) => path))];
  const named = wordsIn(own.map((path) => workspace.read(path) ?? '').join('\n'));
  const isNamed = (path: string) =>
    language.extensions.includes(extname(path)) && named.has(basename(path, extname(path)));
  const reached = leads.map(({ unit }) => unit.path).filter((path) => functions.isCode(path));
  const words = wordsIn(readings.map(({ text }) => text).join('\n'));
  const mayDefine = (path: string) =>
    [...(workspace.read(path) ?? '').matchAll(/^(?: {0,4}|\t)(?:[\w<>[\],.]+ +)*?(\w+)(?: *:[^=\n]+)? *=(?!=)/gm)].some(
      ([, name = '']) => words.has(name),
    );
  const values = [...new Set([...own, ...reached, ...workspace.listFiles(workspace.project, isNamed)])]
    .filter((path) => !lab.supportsTests(path) && workspace.owns(path) && mayDefine(path))
    .slice(0, mostFiles)
    .flatMap((path) => functions.valuesIn(path, (name) => words.has(ownName(name))))
    .filter(({ location }) => location.endLine - location.startLine < longestValue);
  const failures = dossier.all.filter(({ status }) => status === 'failed');
  // The slice also knows of those that only another value names, or that a function far down the ranking reads.
  const sources = valueOrigins(lab, dossier).filter(
    ({ kind, path }) => kind !== 'default' && workspace.owns(path) && !lab.supportsTests(path),
  );
  const origins = sources
    .map(({ path, startLine }) => functions.unitAt(path, startLine))
    .filter(({ topLevel, location }) => topLevel && location.endLine - location.startLine < longestValue);
  const read = [...new Set([...values, ...origins])]
    .filter((unit) => !leads.some((lead) => lead.unit === unit))
    .map((unit) => ({ unit, at: readings.findIndex(({ text }) => wordsIn(text).has(ownName(unit.name))) }))
    .sort((a, b) => Number(a.at < 0) - Number(b.at < 0) || a.at - b.at)
    .slice(0, mostValues)
    .map(({ unit, at }) => {
      const { reader, line = 0 } = readings[at] ?? {};
      const failed = failures.filter((result) => reader?.failed.includes(result) || reads(lab, dossier, result, unit));
      if (failed.length === 0) failed.push(...dossier.failing);
      return {
        ...leadFor(evidence, unit, failed),
        readBy: reader && { reader, line },
        isOrigin: origins.includes(unit),
      };
    });
  const data = sources.flatMap((origin) => {
    const unit = functions.unitAt(origin.path, origin.startLine);
    const holder = [...read, ...leads].find((lead) => lead.unit === unit);
    if (!holder) return [];
    const readBy = unit.topLevel ? holder.readBy : { reader: holder, line: origin.startLine };
    return linesOfData(lab, origin).map((line) => ({
      ...leadFor(evidence, line, holder.failed),
      passed: holder.passed,
      readBy,
      isOrigin: true,
    }));
  });
  return [...new Map(data.map((lead) => [lead.unit, lead])).values(), ...read];
}

/** The lines of a data file that hold the key, or else the value, that a failure was seen to depend on. */
function linesOfData({ workspace, functions, testing }: Lab, { dataFile, name, value = '' }: ValueOrigin): Unit[] {
  const isMeant = (path: string) => basename(path) === basename(dataFile ?? '') && testing.canOverlay(path);
  const [path, namesake] = dataFile ? workspace.listFiles(workspace.project, isMeant) : [];
  if (!path || namesake) return [];
  const lines = (workspace.read(path) ?? '').split('\n');
  const key = [...wordsIn(name)].slice(1).at(-1);
  const literal = /^(?:\w+\()?['"]?([^'"()]+)['"]?\)?$/.exec(value)?.[1];
  const holding = (isWanted: (text: string) => boolean) =>
    lines.flatMap((text, row) => (isWanted(text) ? row + 1 : []));
  const found = [
    holding((text) => key !== undefined && wordsIn(text).has(key)),
    holding((text) => literal !== undefined && text.includes(literal)),
  ].find(({ length }) => length > 0 && length <= mostDataLines);
  return (found ?? []).map((line) => functions.unitAt(path, line));
}

/** Lists the values that the failure's chain starts from, well behind the code that reads them. */
export function offerOrigins(leads: Lead[], values: Lead[]): void {
  for (const lead of values.filter(({ isOrigin }) => isOrigin).slice(0, mostOffered)) {
    if (leads.some(({ unit }) => unit === lead.unit)) continue;
    leads.push({ ...lead, logit: (lead.readBy?.reader ?? lead).logit - behindReader });
  }
}
