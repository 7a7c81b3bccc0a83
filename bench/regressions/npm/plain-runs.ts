import * as z from 'zod';
import { runProgram } from '../../../engine/process/run-program';
import type { Runner } from './subjects';

export interface Outcome {
  /** Its titles, joined by ` > `. */
  test: string;
  status: string;
  assertion: boolean;
}

const commands: Record<Runner, string[]> = {
  node: ['--test'],
  vitest: ['node_modules/vitest/vitest.mjs', 'run'],
};
const reporters: Record<Runner, string> = { node: '--test-reporter=tap', vitest: '--reporter=json' };
const mostSeconds: Record<Runner, number> = { node: 20, vitest: 300 };

const testSchema = z.object({
  ancestorTitles: z.array(z.string()),
  title: z.string(),
  status: z.string(),
  failureMessages: z.array(z.string()).nullish(),
});
const reportSchema = z.object({ testResults: z.array(z.object({ assertionResults: z.array(testSchema) })) });

export const plainRun = (runner: Runner, file: string): string[] => [process.execPath, ...commands[runner], file];

/** Runs a test file without Inquest. A run that hangs or crashes has no outcomes. */
export async function outcomesOf(runner: Runner, cwd: string, file: string): Promise<Outcome[]> {
  const args = [...commands[runner], reporters[runner], file];
  const { stdout, status } = await runProgram({ command: process.execPath, args, cwd, seconds: mostSeconds[runner] });
  const text = stdout.toString();
  if (status === null) return [];
  if (runner === 'node') return readTap(text);
  const json = /^\{"num.*/m.exec(text)?.[0];
  return (json ? reportSchema.parse(JSON.parse(json)).testResults : [])
    .flatMap(({ assertionResults }) => assertionResults)
    .map(({ ancestorTitles, title, status, failureMessages }) => ({
      test: [...ancestorTitles, title].join(' > '),
      status,
      assertion: /^AssertionError|expect\(/.test(failureMessages?.[0]?.split('\n')[0] ?? ''),
    }));
}

function readTap(text: string): Outcome[] {
  const titles: string[] = [];
  const outcomes: Outcome[] = [];
  for (const line of text.split('\n')) {
    const [, indent = '', kind, title = ''] = /^( *)(# Subtest:|ok \d+ -|not ok \d+ -) (.*)/.exec(line) ?? [];
    const last = outcomes.at(-1);
    if (kind === '# Subtest:') titles.splice(indent.length / 4, titles.length, title.replace(/\\([#\\])/g, '$1'));
    else if (kind) {
      const test = titles.slice(0, indent.length / 4 + 1).join(' > ');
      outcomes.push({ test, status: kind.startsWith('ok') ? 'passed' : 'failed', assertion: false });
    } else if (last && /^ *code: 'ERR_ASSERTION'/.test(line)) last.assertion = true;
  }
  return outcomes;
}
