import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { clip } from '../../../reports/clip';
import { isInside } from '../../../workspace/paths';
import type { Workspace } from '../../../workspace/workspace';
import { isSurvey } from '../../survey-mark';
import type { TestFailure } from '../../testing';
import type { ReadTree } from '../parse';
import type { Thrown } from './passes';
import { placesIn } from './stack-places';

export interface Reading {
  workspace: Workspace;
  cwd: string;
  /** The files that were loaded, in order, each with the number of lines put above its own. */
  shifts: ReadonlyMap<string, number>;
  textOf(path: string): string;
  readTree: ReadTree;
}

const maxMessageLength = 2000;
const runnerTimeout = /^(thrown: ")?(Exceeded timeout of|Timeout of \d+ms exceeded|(Test|Hook) timed out)/i;
const compilerError = /SyntaxError|TSError|Transform ?(failed|Error)|PARSE_ERROR|Parse failure|error TS\d+|invalid JS/;
const notFound = 'Cannot find (?:module|package)|Failed to resolve import|Failed to load url|Could not resolve';
/** A name in quotes may hold spaces. */
const missingModule = new RegExp(String.raw`(?:${notFound}) (?:(['"])(.+?)\1(?!\w)|([^'"\s]+))`);

/** The frames in the user's own files, outermost first. */
export function ownFrames({ workspace, shifts }: Reading, stack: string): TestFailure['stack'] {
  return placesIn(stack)
    .filter(({ file }) => shifts.has(file) && isInside(file, workspace.root))
    .map(({ name, file, line }) => ({
      name: name.replace(/^(Object|Module|Context|TestContext|Function)\.| \[as .*/g, '') || '<anonymous>',
      file,
      line: Math.max(1, line - (shifts.get(file) ?? 0)),
    }))
    .reverse();
}

export function readFailure(reading: Reading, thrown: Thrown): TestFailure {
  const { phase, name, assertion } = thrown;
  const stack = ownFrames(reading, thrown.stack);
  // A summary shows the first line alone, and Node puts the values that differ on a later one.
  let message = stripVTControlCharacters(thrown.message)
    .trim()
    .replace(/^(.*:)\n\n(?=.*$)/, '$1 ')
    .replace(/^(.*strictly equal:)\n\+ actual - expected\n\n\+ (.*)\n- (.*)(\n *\^)?$/, '$1 $2 !== $3');
  const last = stack.at(-1);
  // Node quotes the failed check by its column, which our counters have moved.
  if (last && /^(The expression evaluated to a falsy value|false == true$)/.test(message)) {
    const check = reading.textOf(last.file).split('\n')[last.line - 1];
    // `assert.equal(false, true)` has the same words, and there they are right.
    if (!check?.includes('.equal(')) message = `The expression evaluated to a falsy value: ${check?.trim()}`;
  }
  const timedOut = name === 'Timeout' || runnerTimeout.test(message);
  const failure: TestFailure = {
    phase,
    stack,
    type: timedOut ? 'Timeout' : name,
    message: isSurvey(message) ? message : clip(message, maxMessageLength),
    kind: timedOut ? 'timeout' : assertion ? 'assertion' : 'exception',
  };
  if (/new snapshot was not written|was not written\. The update flag/i.test(message)) {
    failure.testFault = 'Its snapshot has not been written yet, and Inquest writes none. Run the test once yourself.';
  }
  if (phase !== 'import') return failure;
  const missing = missingModuleIn(message);
  if (missing) return { ...failure, missingModule: missing };
  return {
    ...failure,
    syntaxError: compilerError.test(`${name} ${message}`) ? locateError(reading, message) : undefined,
  };
}

/** Each compiler words its errors in its own way, and Node names no place for one in an ES module. */
function locateError({ cwd, shifts, textOf, readTree }: Reading, message: string): TestFailure['syntaxError'] {
  const [firstLine = ''] = message.split('\n');
  const reason = /TS\d+: .*|(?<=ERROR: |\[PARSE_ERROR\] (Error: )?).*/.exec(message)?.[0] ?? firstLine;
  const brief = reason.replace(/^.*\.[cm]?[jt]sx?: | \(\d+:\d+\):?$|\.$/g, '');
  const place = /(?:^|[\s[])(\S[^\n[]*?\.[cm]?[jt]sx?)(?::|\(|: .*\()(\d+)[:,]\d+/m.exec(message);
  const named = place?.[1] && resolve(cwd, place[1].trim());
  if (named && existsSync(named))
    return { file: named, line: Number(place[2]) - (shifts.get(named) ?? 0), message: brief };
  for (const file of [...shifts.keys()].reverse()) {
    const line = readTree(textOf(file), (root) => {
      let node = root;
      for (
        let inner = root.hasError ? root : undefined;
        inner;
        inner = inner.children.find(({ hasError }) => hasError)
      ) {
        node = inner;
      }
      return root.hasError ? node.startPosition.row + 1 : undefined;
    });
    if (line) return { file, line, message: brief };
  }
  return undefined;
}

export function missingModuleIn(message: string): string | undefined {
  const [, , quoted, bare] = missingModule.exec(message) ?? [];
  return quoted ?? bare;
}

export const isPath = (specifier: string): boolean => /^([./]|[A-Z]:)/.test(specifier);
