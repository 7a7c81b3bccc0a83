import { execFile, execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { checkChanges } from '../../engine/features/changes/check-changes';
import { createOpenAiChat } from '../../engine/model/openai-chat';
import { checkReportSchema } from '../../engine/reports/check';
import { checkout, commitAll, makeProject, pythons, writeFiles } from '../support/project';
import { calls, fails, type Script, says, startScriptedModelServer } from '../support/scripted-model-server';

// No search finds the code whose digest this is.
const coupons = (gift: string, fee = 5) => `
  import hashlib

  def redeem(code: str, items: list[int]):
      if hashlib.md5(code.encode()).hexdigest().startswith("5d41402a"):
          return ${gift}
      return []

  def fee():
      return ${fee}`;

function edited(now: string): string {
  const cwd = makeProject({ 'coupons.py': coupons('sorted(items)') });
  commitAll(cwd);
  writeFiles(cwd, { 'coupons.py': now });
  return cwd;
}

async function serve(script: Script) {
  const server = await startScriptedModelServer(script);
  onTestFinished(server.close);
  return server;
}

async function check(now: string, script: Script, isAutomatic = false) {
  const { baseUrl, requests } = await serve(script);
  const request = { cwd: edited(now), paths: [], isAutomatic, overrides: { python: { interpreter: pythons.bare } } };
  const report = await checkChanges(request, { model: createOpenAiChat({ name: 'scripted', baseUrl }) });
  return { report: checkReportSchema.parse(report), requests };
}

const tries = (...given: string[]) => calls('try_inputs', { calls: given });
const harmless = coupons('sorted(list(items))');

test('a model hears what its calls did, and the one that reaches the line settles the verdict', async () => {
  const { report, requests } = await check(harmless, [tries('redeem("a", [])'), tries('redeem("hello", [2, 1])')]);
  expect(requests[0]?.body.messages[1]?.content).toContain('5*         return sorted(list(items))');
  expect(requests[1]?.body.messages.at(-1)?.content).toContain('It is inconclusive: no run reached changed line 5');
  expect(requests).toHaveLength(2);
  expect(report.functions).toMatchObject([{ verdict: 'preserved', inputs: [{ model: 'scripted' }, {}] }]);
});

test('a call that reaches the line with nothing to work on does not make a change pass for preserved', async () => {
  const { report } = await check(coupons('sorted(items, reverse=True)'), [tries('redeem("hello", [])')]);
  expect(report.functions).toMatchObject([{ verdict: 'inconclusive', reason: expect.stringContaining('[2, 3, 1]') }]);
});

test('calls that no caller could make decide nothing', async () => {
  const unfit = [
    'redeem("hello", 3)',
    'redeem("hello", []); redeem.__code__.co_code',
    'redeem("hello", [len(redeem.__code__.co_names)])',
  ];
  const { report } = await check(harmless, [tries(...unfit)]);
  expect(report.verdict).toBe('inconclusive');
  expect(report.functions[0]?.inputs?.map(({ outcome }) => outcome)).toEqual(['not-run', 'not-run', 'not-run']);
});

test.each([
  [says('It is surely preserved.'), 'proposed no input for redeem'],
  [fails(401, 'Who?'), 'asked no further'],
])('a model that is of no use leaves the verdict, and a notice: %#', async (reply, notice) => {
  const { report } = await check(harmless, [reply]);
  expect(report).toMatchObject({ outcome: 'checked', verdict: 'inconclusive' });
  expect(report.notices).toContainEqual(expect.stringContaining(notice));
});

test('an ignored file is checked when it is named, but no model sees it', async () => {
  const { baseUrl, requests } = await serve([tries()]);
  const cwd = edited(harmless);
  writeFiles(cwd, { 'inquest.json': '{"ignore": ["coupons.py"]}' });
  const request = { cwd, paths: ['coupons.py'], overrides: { python: { interpreter: pythons.bare } } };
  const { notices } = await checkChanges(request, { model: createOpenAiChat({ name: 'scripted', baseUrl }) });
  expect(notices).toContainEqual(expect.stringContaining('coupons.py, which is ignored'));
  expect(requests).toEqual([]);
});

test('a save asks no model', async () => {
  expect((await check(harmless, [tries()], true)).requests).toEqual([]);
});

test('check --base shows its witness and its marks as the model’s, and takes no quote that is made up', async () => {
  const cwd = edited(coupons('sorted(items, reverse=True)', 7));
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  execFileSync('git', [...identity, 'commit', '-qam', 'Raise the fee to 7\n\nAnd tidy up.'], { cwd });
  const marks = (first: object) =>
    calls('mark_changes', { marks: [first, { change: 2, announced: true, quote: 'raise the fee to 7' }] });
  const { baseUrl, requests } = await serve([
    tries('redeem("hello", [2, 1])'),
    marks({ change: 1, announced: true, quote: 'Sort gifts downwards' }),
    marks({ change: 1, announced: false }),
  ]);
  const flags = ['--base', 'HEAD~1', '--model', 'scripted', '--base-url', baseUrl, '--python', pythons.bare];
  const args = [join(checkout, 'dist', 'cli.js'), 'check', ...flags, '--sarif', 'out.sarif'];
  const [status, text] = await new Promise<[unknown, string]>((resolve) =>
    execFile(process.execPath, args, { cwd }, (error, stdout) => resolve([error?.code, stdout])),
  );
  expect([status, requests.length]).toEqual([1, 3]);
  expect(text).toContain('From       an input that the model scripted wrote');
  for (const shown of [text, readFileSync(join(cwd, 'out.sarif'), 'utf8')]) {
    expect(shown).toMatch(/redeem.*Not announced in any commit message, says the model scripted.*fee/s);
    expect(shown).toMatch(/Announced, says the model scripted: \\?"raise the fee to 7\\?" in [\da-f]{7}/);
  }
});
