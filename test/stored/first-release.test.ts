// The files in first-release/ were written by the build of 3a1d4c2, most from examples/. Never write them anew.
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dismissalFormat as dismissedClones } from '../../engine/features/clones/labels/dismissals';
import { labelFormat } from '../../engine/features/clones/labels/label-store';
import { dismissalFormat as dismissedAssertions } from '../../engine/features/oracles/dismissals';
import { decodeTensor } from '../../engine/learned/tensor';
import { parseWeightFile } from '../../engine/learned/weight-file';
import { checkReportSchema } from '../../engine/reports/check';
import { cloneAuditReportSchema } from '../../engine/reports/clone-audit';
import { cloneLabelsReportSchema } from '../../engine/reports/clone-labels';
import { cloneExplanationSchema, clonesReportSchema } from '../../engine/reports/clones';
import { explainReportSchema } from '../../engine/reports/explain';
import { oraclesReportSchema } from '../../engine/reports/oracles';
import { runReportSchema } from '../../engine/reports/run';
import { ProjectStore, type StoreFormat } from '../../engine/workspace/project-store';
import { Workspace } from '../../engine/workspace/workspace';
import { checkout, copyExample, makeProject, snapshot } from '../support/project';

const fixture = (...parts: string[]) => join(import.meta.dirname, 'first-release', ...parts);
const stored = (...parts: string[]) => JSON.parse(readFileSync(fixture(...parts), 'utf8'));

function withStore(example: string): string {
  const cwd = copyExample(example);
  cpSync(fixture('store'), join(cwd, '.inquest'), { recursive: true });
  return cwd;
}

function report(cwd: string, ...args: string[]): unknown {
  const command = [join(checkout, 'dist', 'cli.js'), ...args, '--json'];
  const env = { ...process.env, INQUEST_MODEL: '' };
  return JSON.parse(spawnSync(process.execPath, command, { cwd, env, encoding: 'utf8' }).stdout);
}

test('every setting of inquest.json still counts', () => {
  const cwd = makeProject({ 'inquest.json': readFileSync(fixture('inquest.json')) });
  const { settings, project } = new Workspace({ cwd }, cwd);
  const { ignore, python, node, java, budgets, experiments } = stored('inquest.json');
  const paths = { envFile: join(project, 'test.env'), cwd: join(project, 'src') };
  expect(settings).toMatchObject({
    ignore,
    python: { ...python, ...paths },
    node: { ...node, ...paths },
    java: { ...java, ...paths, home: join(project, 'jdk'), classpath: [join(project, 'lib', 'a.jar')] },
    budgets,
    experiments,
  });
});

test.for<StoreFormat<object>>([labelFormat, dismissedClones, dismissedAssertions])(
  '$file opens with every field',
  (format) => {
    const cwd = withStore('clones');
    const { version, ...entries } = stored('store', format.file);
    expect(new ProjectStore(new Workspace({ cwd }, cwd), format).read()).toEqual(entries);
  },
);

test('labels still lie on the same code, and a dismissed group stays out of a scan', () => {
  const cwd = withStore('clones');
  const before = snapshot(cwd);
  expect(report(cwd, 'clones', 'labels')).toMatchObject(stored('reports', 'clones-labels.json'));
  const { groups, dismissed } = clonesReportSchema.parse(report(cwd, 'clones'));
  const names = groups.flatMap(({ members }) => members.map(({ name }) => name));
  expect(names.sort()).toEqual(['Pallet.isValid', 'Parcel.isValid', 'invoice_total', 'quote_total']);
  expect(dismissed).toBe(1);
  expect(snapshot(cwd)).toEqual(before);
});

test('a dismissed assertion stays out', () => {
  const namesIn = (cwd: string) =>
    oraclesReportSchema.parse(report(cwd, 'oracles', 'loans.py')).functions.map(({ name }) => name);
  expect(namesIn(copyExample('assertions/python'))).toContain('average_loan');
  expect(namesIn(withStore('assertions/python'))).toEqual(['late_fee']);
});

test.for([
  { name: 'explain', schema: explainReportSchema },
  { name: 'run', schema: runReportSchema },
  { name: 'check', schema: checkReportSchema },
  { name: 'oracles', schema: oraclesReportSchema },
  { name: 'clones', schema: clonesReportSchema },
  { name: 'clones-explain', schema: cloneExplanationSchema },
  { name: 'clones-labels', schema: cloneLabelsReportSchema },
  { name: 'clones-audit', schema: cloneAuditReportSchema },
])('a report of $name opens with every field', ({ name, schema }) => {
  expect(schema.parse(stored('reports', `${name}.json`))).toMatchObject(stored('reports', `${name}.json`));
});

test.for(['clones', 'faults', 'faults-live', 'faults-close'])('the weights of %s open with every number', (name) => {
  const written = stored('weights', `${name}.json`);
  const file = parseWeightFile(written);
  expect(file).toEqual(written);
  for (const [key, tensor] of Object.entries(file.tensors)) {
    expect([...decodeTensor(tensor).values]).toEqual(written.tensors[key].values);
  }
});

// The networks' own files take megabytes, so that build wrote a sine in their form.
test('quantised weights open to within half a step', () => {
  const values = Object.values(parseWeightFile(stored('weights', 'quantised.json')).tensors).flatMap((each) => [
    ...decodeTensor(each).values,
  ]);
  expect(values).toHaveLength(5000);
  expect(Math.max(...values.map((value, at) => Math.abs(value - Math.sin(at))))).toBeLessThanOrEqual(0.5 / 127);
});
