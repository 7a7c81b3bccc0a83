import { type ParserPlugin, parse } from '@babel/parser';
import type * as t from '@babel/types';
import { walk } from './ast';

export interface Source {
  path: string;
  text: string;
  tree: t.Program;
  comments: t.Comment[];
  isTypeScript: boolean;
  /** Its code runs in strict mode. */
  isStrict: boolean;
}

export class Rejection extends Error {
  constructor(
    message: string,
    readonly line: number | null,
    readonly reason: 'syntax' | 'no-function' = 'syntax',
  ) {
    super(message);
  }
}

/** What is wrong only for want of the code around a fragment. */
const outOfContext = /^(IllegalBreakContinue|InvalidPrivateFieldResolution|ModuleExportUndefined|UnexpectedNewTarget)$/;
const mostKept = 8;
const kept = new Map<string, Source>();

export const isTypeScriptPath = (path: string): boolean => /\.[cm]?tsx?$/i.test(path);

/** Throws a `Rejection` for text that is not valid. */
export function parseSource(path: string, text: string, isFragment = false): Source {
  const key = `${path}\0${isFragment}\0${text}`;
  const source = kept.get(key) ?? parseAnew(path, text, isFragment);
  kept.delete(key);
  kept.set(key, source);
  for (const oldest of [...kept.keys()].slice(0, -mostKept)) kept.delete(oldest);
  return source;
}

function parseAnew(path: string, text: string, isFragment: boolean): Source {
  const isTypeScript = isTypeScriptPath(path);
  const plugins: ParserPlugin[] = ['decorators-legacy', 'decoratorAutoAccessors', 'deprecatedImportAssert'];
  if (isTypeScript) plugins.push(['typescript', { dts: /\.d\.[cm]?ts$/.test(path) }]);
  if (!/\.[cm]?ts$/.test(path)) plugins.push('jsx');
  let failure: unknown;
  try {
    const file = parse(text, {
      plugins,
      sourceType: 'unambiguous',
      errorRecovery: true,
      attachComment: false,
      allowReturnOutsideFunction: true,
      allowAwaitOutsideFunction: true,
      allowUndeclaredExports: true,
      allowSuperOutsideMethod: isFragment,
      allowYieldOutsideFunction: isFragment,
    });
    failure = file.errors?.find(({ reasonCode }) => !(isFragment && outOfContext.test(reasonCode)));
    if (!failure) {
      const tree = file.program;
      walk(tree, () => true);
      const isModule = /\.m[jt]s$/.test(path) || tree.body.some(({ type }) => /^(Import|Export)/.test(type));
      const isStrict = isModule || isTypeScript || tree.directives.some(({ value }) => value.value === 'use strict');
      return { path, text, tree, comments: file.comments ?? [], isTypeScript, isStrict };
    }
  } catch (error) {
    failure = error;
  }
  if (failure instanceof RangeError) throw new Rejection('the code is nested too deeply to be read', null);
  const { message, loc } = failure as Error & { loc?: { line: number } };
  throw new Rejection(message.replace(/\.? \(\d+:\d+\)$/, ''), loc?.line ?? null);
}
