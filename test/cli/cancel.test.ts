import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { checkout, makeProject } from '../support/project';

test.each(['SIGINT', 'SIGTERM'] as const)('%s ends a command that is too busy to hear it', async (signal) => {
  // Work that never ends, in the place where the commands run.
  const cwd = makeProject({
    'busy.cjs': `
      if (!require('node:worker_threads').isMainThread) {
        require('node:fs').writeSync(1, 'busy');
        for (;;);
      }
    `,
  });
  const args = ['--require', join(cwd, 'busy.cjs'), join(checkout, 'dist', 'cli.js'), 'check'];
  const command = spawn(process.execPath, args, { cwd });
  onTestFinished(() => void command.kill('SIGKILL'));
  let said = '';
  command.stderr.on('data', (text) => {
    said += text;
  });
  await once(command.stdout, 'data');
  command.kill(signal);
  expect(await once(command, 'close')).toEqual([2, null]);
  expect(said).toBe('Cancelled.\n');
});
