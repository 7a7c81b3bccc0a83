import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { capitaliseDrive } from '../../../engine/workspace/paths';
import { Workspace } from '../../../engine/workspace/workspace';
import { type Files, makeProject } from '../../support/project';

function open(files: Files): Workspace {
  const cwd = makeProject(files);
  return new Workspace({ cwd }, cwd);
}

const version1 = {
  version: 1,
  ignore: ['vendor/'],
  python: { interpreter: 'python3', framework: 'pytest', testArgs: ['-q'], envFile: 'test.env' },
  budgets: {
    testSeconds: 1,
    searchSeconds: 2,
    neighbourSeconds: 3,
    experimentSeconds: 4,
    historySeconds: 8,
    suiteSeconds: 600,
    modelRuns: 5,
    modelTokens: 6,
  },
  experiments: { allowNetwork: true },
};

test.each([
  ['UTF-8', (text: string) => Buffer.from(text)],
  ['UTF-8 with a BOM and CRLF', (text: string) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
])('a settings file of version 1 opens whole, saved as %s', (_, save) => {
  const { settings, project } = open({ 'inquest.json': save(JSON.stringify(version1, null, 2)) });
  const { version, ...expected } = version1;
  expect(settings).toMatchObject({ ...expected, python: { ...expected.python, envFile: join(project, 'test.env') } });
});

test.each([
  ['{\n  "ignore": [\n}', /not valid JSON.*line 3/],
  ['{ "budgets": { "testSeconds": NaN } }', /invalid symbol at NaN on line 1/],
  ['{\n"ignore": ["a"],\n// More.\n"ignore": ["b"]\n}', /"ignore" twice, on lines 2 and 4/],
  ['{ "python": { "cwd": "a", "cwd": "b" }, "node": { "cwd": "a" } }', /"python.cwd" twice, on line 1/],
  ['{ "budget": {} }', /"budget"/],
  ['{ "python": { "testArgs": "-q" } }', /python\.testArgs/],
  ['{ "version": 2, "later": true }', /version 2.*Update Inquest/],
])('the settings %s are refused with their mistake', (text, message) => {
  expect(() => open({ 'inquest.json': text })).toThrow(message);
});

test('listing files passes over ignored ones, environments and links', () => {
  const workspace = open({
    ...Object.fromEntries(
      ['a.py', 'build/b.py', 'src/c.py', 'src/gen_d.py', 'src/gen_e.py', 'py/f.py', 'py/pyvenv.cfg'].map((name) => [
        name,
        '',
      ]),
    ),
    '.gitignore': 'build/\r\ngen_*\r\n',
    'src/.gitignore': '!gen_e.py\n',
  });
  symlinkSync(workspace.project, join(workspace.project, 'loop'), 'junction');
  const listed = workspace
    .listFiles(workspace.project, (path) => path.endsWith('.py'))
    .map((path) => workspace.relative(path));
  expect(listed).toEqual(['a.py', 'src/c.py', 'src/gen_e.py']);
  expect(workspace.owns(join(workspace.project, '..', 'outside.py'))).toBe(false);
});

test('only the drive letter of a path is capitalised', () => {
  expect(capitaliseDrive('c:\\users\\Ada\\a:b')).toBe('C:\\users\\Ada\\a:b');
});
