import { expect, onTestFinished, test } from 'vitest';
import { RunnerPool } from '../../../../engine/experiments/runner-pool';
import { explainPath } from '../../../../engine/features/faults/explain-path';
import { nodeProject } from '../../../support/node-projects';
import { writeFiles } from '../../../support/project';

const source = (factor: number) => `export function double(n) {\n  return n * ${factor};\n}\n`;
const configuration = (name: string) => `export default { test: { env: { STARTED: '${name} ' + process.pid } } };\n`;

test('Vitest stays loaded across an edit of the code, which it sees, but not of its configuration', async () => {
  const pool = new RunnerPool();
  onTestFinished(() => pool.close());
  const cwd = nodeProject(
    { type: 'module', scripts: { test: 'vitest' } },
    {
      'vitest.config.js': configuration('first'),
      'double.js': source(3),
      'double.test.js': `
        import { test } from 'vitest';
        import { double } from './double.js';

        test('doubles', () => {
          if (double(5) !== 10) throw new Error(double(5) + ' under ' + process.env.STARTED);
        });
      `,
    },
  );
  const overrides = { budgets: { experimentSeconds: 0, neighbourSeconds: 0 } };
  const ask = () => explainPath({ cwd, file: 'double.test.js', overrides }, { pool });
  const cold = (await ask()).failure?.message;
  expect(cold).toMatch(/^15 under first \d+$/);
  writeFiles(cwd, { 'double.js': source(40) });
  expect((await ask()).failure?.message).toBe(cold?.replace('15', '200'));
  writeFiles(cwd, { 'vitest.config.js': configuration('second') });
  expect((await ask()).failure?.message).toMatch(/^200 under second/);
  writeFiles(cwd, { 'double.js': source(2) });
  expect((await ask()).outcome).toBe('passed');
});
