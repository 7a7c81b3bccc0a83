import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { type Session, writeProject } from '../harness/session';
import { clear, explain, startExplaining } from './explain-steps';

export function lifecycleScenarios(session: () => Session): void {
  /** Starts the test that never ends. Its connection closes when its process does. */
  async function startEndlessTest(): Promise<Socket> {
    const server = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const { port } = z.object({ port: z.number() }).parse(server.address());
    writeFileSync(session().path('odd földer/port.txt'), String(port));
    const connection = new Promise<Socket>((resolve) => server.once('connection', resolve));
    await startExplaining(session().workbench, 'test_endless.py', 7);
    return (await connection).on('error', () => {}).resume();
  }

  test('Cancel ends the test’s process', async () => {
    const { workbench } = session();
    const connection = await startEndlessTest();
    await workbench.view.getByRole('button', { name: 'Cancel' }).click();
    expect(await workbench.side.finished()).toBe('test_endless.py: Cancelled');
    await expect.poll(() => connection.closed).toBe(true);
  });

  test('a newer request ends the older one', async () => {
    const { workbench } = session();
    const connection = await startEndlessTest();
    await workbench.open('test_prices.py', 7);
    await workbench.command(`Inquest: ${explain}`);
    await expect.poll(() => connection.closed).toBe(true);
    await expect.poll(() => workbench.side.headline()).toBe('test_small_order: Passed');
  });

  test('the unittest example, in another root, is explained from its own folder', async () => {
    const { workbench } = session();
    await startExplaining(workbench, 'test_slots.py', 1);
    expect(await workbench.side.finished()).toMatch(/test_double_booking: Failed/);
    expect(await workbench.side.section('Ranking').innerText()).toContain('merge');
    expect(await workbench.side.section('This run').innerText()).toMatch(/unittest[\s\S]+explain tests\/test_slots.py/);
  });

  test('a plain Django project is explained with its own test command', async () => {
    const { workbench, path } = session();
    await startExplaining(workbench, path('website/blog/tests.py'), 6);
    expect(await workbench.side.finished()).toMatch(/test_published: Failed/);
    expect(await workbench.side.section('Ranking').innerText()).toContain('published');
    expect(await workbench.side.section('This run').innerText()).toMatch(
      /Django \d[\s\S]+explain blog\/tests.py --line 6/,
    );
  });

  test('a lone file with a syntax error gets a cause and a cure', async () => {
    const { workbench, path } = session();
    writeProject(path('outside'), { 'test_lone.py': 'def test_lone(:\n    pass\n' });
    await startExplaining(workbench, path('outside/test_lone.py'), 1);
    await workbench.side.finished();
    expect(await workbench.view.locator('.lead').first().innerText()).toMatch(/syntax[\s\S]+What to do: \S/i);
    expect(await workbench.side.section('This run').innerText()).toContain('inquest explain test_lone.py');
  });

  test('Doctor shows the interpreter that the editor’s settings name', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.open('prices.py');
    await workbench.command('Inquest: Doctor');
    expect(await workbench.side.finished()).toMatch(/^Doctor: (Everything was found|\d+ of \d+ missing)$/);
    expect(await workbench.view.locator('main').innerText()).toContain(process.env.INQUEST_TEST_PYTHON);
  });

  test('inquest.json is checked against its schema', async () => {
    const { workbench, path } = session();
    writeProject(path('outside'), { 'inquest.json': '{ "budgets": { "modelRuns": 99 } }' });
    await workbench.open(path('outside/inquest.json'));
    await workbench.command('Problems: Focus on Problems View');
    await workbench.page.locator('.markers-panel').getByText('maximum of 20').waitFor();
    await workbench.command('View: Toggle Panel Visibility');
  });
}
