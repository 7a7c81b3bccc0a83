import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Command } from 'commander';
import { structured } from '../engine/agent/structured';
import { TestProject } from '../engine/features/faults/evidence/test-project';
import { withCase } from '../engine/features/faults/trials/standing-case';
import { makeScratch, removeScratch } from '../engine/process/scratch';
import { unifiedDiff } from '../engine/workspace/line-edits';
import { shippedPath } from '../engine/workspace/paths';
import { writeJsonLines } from './common/json-lines';
import { processorMilliseconds } from './common/processor-time';
import { median } from './common/statistics';
import { printTable } from './common/table';

/** In seconds. */
interface Time {
  clock: number;
  processor: number;
}

const examples = [
  'python-pytest',
  'python-unittest',
  'typescript-vitest',
  'typescript-jest',
  'javascript-jest',
  'javascript-mocha',
  'javascript-node-test',
  'typescript-node-test',
  'java-maven',
];
const warmCalls = 7;
const python = shippedPath('.cache', 'tools', process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');

export const warmTrialsCommand = new Command('warm-trials')
  .description('Time expressions and patches through `inquest mcp`, on the failing test of each example.')
  .option('--only <pattern>', 'only the examples whose name matches')
  .option('--answers <file>', "write each example's times")
  .action(async ({ only = '', answers }: { only?: string; answers?: string }) => {
    execFileSync(process.execPath, [shippedPath('scripts', 'build.mjs')], { stdio: 'inherit' });
    const rows = [];
    for (const example of examples.filter((name) => new RegExp(only).test(name))) {
      const scratch = makeScratch();
      cpSync(shippedPath('examples', example), join(scratch, example), { recursive: true });
      symlinkSync(shippedPath('.cache', 'node-runners', 'node_modules'), join(scratch, 'node_modules'), 'junction');
      const measured = await measure(join(scratch, example)).finally(() => removeScratch(scratch));
      rows.push({ example, ...measured, load: loadavg()[0] ?? 0 });
    }
    if (answers) writeJsonLines(answers, rows);
    const shown = ({ clock, processor }: Time) => `${clock.toFixed(2)} s (${processor.toFixed(2)})`;
    printTable(
      ['Example', 'The test', 'First call', 'Expression', 'Patch that fails', 'Patch that fixes', 'Load'],
      rows.map(({ example, own, times, load }) => [
        example,
        `${own.toFixed(2)} s`,
        ...times.map(shown),
        load.toFixed(1),
      ]),
    );
    console.log(
      'In brackets: the processor time of the server and all that it started, which holds on a busy machine.',
    );
  });

async function measure(root: string): Promise<{ own: number; times: Time[] }> {
  const client = new Client({ name: 'bench', version: '1' });
  const args = [shippedPath('dist', 'cli.js'), 'mcp', '--root', root, '--python', python];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  const ask = async (name: string, input: Record<string, unknown>) => {
    const answer = await client.callTool({ name: `inquest_${name}`, arguments: input }, { timeout: 600_000 });
    if (answer.isError) throw new Error(`${name} failed in ${root}: ${JSON.stringify(answer.content)}`);
    return answer.structuredContent;
  };
  const timed = async (name: string, input: Record<string, unknown>, expected: string) => {
    const [used, started] = [processorMilliseconds(), performance.now()];
    const { outcome }: { outcome?: string } = Object(await ask(name, input));
    if (outcome !== expected) throw new Error(`${name} gave ${outcome} in ${root}, and not ${expected}.`);
    return { clock: (performance.now() - started) / 1000, processor: (processorMilliseconds() - used) / 1000 };
  };
  try {
    const [failed] = structured.failures.parse(await ask('list_failing_tests', {})).failed;
    const test = { file: failed?.file ?? '', test: failed?.id };
    const fix = structured.explanation.parse(await ask('explain_failing_test', test)).suspects[0]?.fix;
    if (!fix) throw new Error(`The search found no fix in ${root}, so there is no line to ask about.`);
    const { file, startLine } = fix.edit.location;
    const text = readFileSync(join(root, file), 'utf8');
    // No two calls are alike, so nothing can be answered from memory.
    const evaluate = (count: number) =>
      timed('evaluate_expression', { ...test, at: `${file}:${startLine}`, expression: `${count} + 1` }, 'evaluated');
    const attempt = (count: number) => {
      const lines = text.split('\n');
      const edited = lines.with(startLine - 1, `${lines[startLine - 1]} ${file.endsWith('.py') ? '#' : '//'} ${count}`);
      return timed('try_patch', { ...test, patch: unifiedDiff(file, text, edited.join('\n')) }, 'still-fails');
    };
    const first = await evaluate(0);
    const [evaluations, attempts]: [Time[], Time[]] = [[], []];
    for (let count = 1; count <= warmCalls; count++) {
      evaluations.push(await evaluate(count));
      attempts.push(await attempt(count));
    }
    const fixing = await timed('try_patch', { ...test, patch: fix.diff }, 'fixes');
    return { own: await ownSeconds(root, test), times: [first, medianOf(evaluations), medianOf(attempts), fixing] };
  } finally {
    await client.close();
  }
}

const medianOf = (times: Time[]): Time => ({
  clock: median(times.map(({ clock }) => clock)),
  processor: median(times.map(({ processor }) => processor)),
});

/** As its runner counts it, in a new process with no tracing. */
function ownSeconds(cwd: string, test: { file: string; test?: string }): Promise<number> {
  const request = { cwd, ...test, overrides: { python: { interpreter: python } } };
  return withCase(request, TestProject.locate(request).workspace, {}, async ({ rig, evidence }) => {
    const { results } = await rig.runInFull(new Map(), evidence.failing, rig.testSeconds);
    return results.reduce((sum, { seconds }) => sum + seconds, 0);
  });
}
