import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { TextDocument } from 'vscode';
import { BaselineStore } from '../../extension/changes/baseline-store';
import { Checker } from '../../extension/changes/checker';
import { Verdicts } from '../../extension/changes/verdicts';
import { EngineClient } from '../../extension/worker/engine-client';
import type { SandboxConsent } from '../../extension/workspace/sandbox-consent';
import { canWatchLeftovers, watchLeftovers, workerScript } from '../support/leftovers';
import { makeProject, pythons } from '../support/project';
import { showDocument } from './editor-events';

vi.mock('vscode', async () => (await import('./editor-events')).editor);
vi.mock('../../extension/capabilities', () => ({
  getsVerdict: () => true,
  languageNameOf: (path: string) => (path.endsWith('.py') ? 'Python' : undefined),
}));
vi.mock('../../extension/workspace/workspace-request', () => ({
  workspaceRequest: async (cwd: string) => ({ cwd, overrides: { python: { interpreter: pythons.bare } } }),
}));

/** The real scheduler and engine, with a.py in sight and a checkpoint that holds `baseline`. */
async function openWindow(cwd: string, baseline: string) {
  const path = join(cwd, 'a.py');
  const [engine, store] = [new EngineClient(workerScript, () => {}), new BaselineStore(undefined, () => {})];
  await store.update({ choice: { kind: 'checkpoint', checkpoint: { texts: { [path]: baseline }, commits: {} } } });
  const verdicts = new Verdicts(new Checker(engine, store), store, { answer: true } as SandboxConsent);
  const close = () => {
    verdicts.dispose();
    return engine.stop();
  };
  onTestFinished(close);
  const document = showDocument(path);
  const standing = () => verdicts.standingOf(document as unknown as TextDocument);
  const reach = (wanted: RegExp) =>
    expect.poll(() => standing().kind, { timeout: 120_000, interval: 5 }).toMatch(wanted);
  return { engine, verdicts, document, standing, reach, close };
}

test.runIf(canWatchLeftovers)('200 rapid saves never show a stale verdict, and leave nothing behind', async () => {
  const textOf = (save: number) => `def f():\n    return ${save}\n`;
  const [cwd, watch] = [makeProject({}), watchLeftovers()];
  const { verdicts, document, standing, reach, close } = await openWindow(cwd, textOf(0));
  let save = 0;
  const shown: [number, string | undefined][] = [];
  verdicts.onDidChange(() => {
    const now = standing();
    if (now.kind === 'done') shown.push([save, now.report.functions[0]?.witness?.difference.new]);
  });
  while (save < 200) {
    document.save(textOf(++save));
    expect(standing().kind).toBe('unchecked');
    // Most saves fall within the pause before a check, and the others at ever later moments of one.
    if (save % 50 === 0) await reach(/done/);
    else if (save % 10 === 0) await reach(/checking|done/).then(() => pause(save));
  }
  expect(shown.length).toBeGreaterThanOrEqual(4);
  expect(shown).toEqual(shown.map(([save]) => [save, String(save)]));
  await close();
  await watch.expectNone();
});

test('a verdict is not shown if a file that it imports was saved while it was being reached', async () => {
  const cwd = makeProject({ 'rates.py': 'RATE = 2\n' });
  const { engine, document, standing, reach } = await openWindow(cwd, 'import rates\ndef f():\n    return 2\n');
  const rates = showDocument(join(cwd, 'rates.py'));
  const run = engine.run.bind(engine);
  vi.spyOn(engine, 'run').mockImplementationOnce(async (...job) => {
    const outcome = await run(...job);
    expect(outcome).toMatchObject({ report: { verdict: 'preserved' } });
    rates.save('RATE = 3\n');
    await pause(500);
    return outcome;
  });
  document.save('import rates\ndef f():\n    return rates.RATE\n');
  await reach(/done/);
  expect(standing()).toMatchObject({ report: { verdict: 'changed' } });
});
