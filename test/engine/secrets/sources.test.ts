import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { explainReportSchema } from '../../../engine/reports/explain';
import { gatherSecrets } from '../../../engine/secrets/gather';
import { hideInReport } from '../../../engine/secrets/hide-in-report';
import { withoutSecrets } from '../../../engine/secrets/without-secrets';
import { ProblemError } from '../../../engine/workspace/problem-error';
import { type Files, makeProject, writeFiles } from '../../support/project';
import { expectNoSecret, madeUp } from '../../support/secrets';

afterEach(vi.unstubAllEnvs);
const { word, key } = madeUp;
const secretsOf = (files: Files) => gatherSecrets({ cwd: makeProject(files) }, []);

test.each([
  ['settings.py', `"""It's local."""\nDATABASES = {'default': {'other_name': '${word}'}}  # it's mine`],
  ['config/local.ts', `// It's mine.\nexport default { "other_name": \`${word}\` };`],
  ['Local.java', `class Local { static String other_name = "${word}"; }`],
  ['local.json', `{ /* mine */ "other_name": ["${word}"] }`],
  ['local.yml', `other_name:\n  - a: ${word} # mine\n---\nb: [`],
  ['local.properties', `other_name : ${word.slice(0, 4)}\\\n  ${word.slice(4)}`],
  ['local.toml', `[other_name]\na = '${word}'`],
  ['local.ini', `[a]\nother_name: ${word}`],
  ['local.xml', `<other_name>${word}</other_name>`],
  ['.private/token', `${word}\n`],
  ['.netrc', `machine example.com\nlogin ada\npassword ${word}`],
  ['config.local', `other_name: ${word}`],
  ['login.txt', `ada\n${word}\n`],
  ['cited.yml', `# Read by app.py:12\nother_name: ${word}`],
])('a value of %s is hidden only if git ignores the file, and its name never', async (file, text) => {
  const shown = `other_name ${word}`;
  expect((await secretsOf({ [file]: text })).hide(shown)).toBe(shown);
  expect((await secretsOf({ [file]: text, '.gitignore': file.split('/')[0] ?? '' })).hide(shown)).toBe(
    'other_name [secret]',
  );
});

test.each(['.env', '.env.local', 'deploy/live.env', '.envrc', '../.env'])('%s counts, ignored or not', async (file) => {
  expect((await secretsOf({ [file]: `export ANY="${word}"` })).hide(word)).toBe('[secret]');
});

test("a nested project's env file counts under any name, and so does its unsaved text", async () => {
  const cwd = makeProject({ 'api/inquest.json': '{"node": {"envFile": "vars"}}', 'api/vars': `A=${word}` });
  const secrets = await gatherSecrets({ cwd, unsaved: { [join(cwd, 'api', 'vars')]: `A=${key}` } }, []);
  expect(secrets.hide(`${word} ${key}`)).toBe('[secret] [secret]');
});

test("a value with a # is hidden whole, as Python's dotenv reads it", async () => {
  expect((await secretsOf({ '.env': `A=ab#${word} # a comment` })).hide(`ab#${word} a comment`)).toBe(
    '[secret] a comment',
  );
});

test('of a crowded ignored folder only keys count, and it does not crowd the settings out', async () => {
  const library = Array.from({ length: 1100 }, (_, at) => [
    `lib/a${at}.js`,
    `throw new Error('not a number', '${key}')`,
  ]);
  const files = { ...Object.fromEntries(library), '.gitignore': 'lib\nlocal.py', 'a/b/local.py': `A = '${word}'` };
  expect((await secretsOf(files)).hide(`not a number ${key} ${word}`)).toBe('not a number [secret] [secret]');
});

test('a weak password is hidden, and a setting of the same shape is not', async () => {
  const secrets = await secretsOf({ '.env': 'DB_PASS=tiger\nPGPASSWORD=48213\nTHEME=light\nASK_PASSWORD=true' });
  expect(secrets.hide('tiger 48213 light true')).toBe('[secret] [secret] light true');
});

test('a key in a short ignored table is hidden, and its other cells are not', async () => {
  const secrets = await secretsOf({ '.gitignore': '*.csv', 'keys.csv': `User name,Access key\ndeployer,${key}\n` });
  expect(secrets.hide(`Access key, deployer, ${key}`)).toBe('Access key, deployer, [secret]');
});

test.each([
  ['junit.xml', '<failure message="division by zero">shop.py:5: ZeroDivisionError</failure>'],
  ['results.json', JSON.stringify({ message: 'division by zero', stack: 'at ratio (/shop/ratio.test.ts:5:3)' })],
  ['errors.json', JSON.stringify(['division by zero', 'File "shop.py", line 5, in ratio'])],
  ['.vscode/settings.json', '{ "words": ["division"] }'],
])('an ignored %s does not hide the failure that it tells of', async (file, text) => {
  const secrets = await secretsOf({ '.gitignore': file.split('/')[0] ?? '', [file]: text });
  expect(secrets.hide('division by zero')).toBe('division by zero');
});

test('a word is not found in a longer name that spells it otherwise', async () => {
  const secrets = await secretsOf({ '.env': 'ON_FAULT=assertion' });
  expect(secrets.hide('AssertionError ASSERTION adaassertion')).toBe('AssertionError [secret] ada[secret]');
});

test('what git ignores for this user alone counts', async () => {
  const home = makeProject({ 'git/ignore': 'mine.json' });
  vi.stubEnv('XDG_CONFIG_HOME', home);
  vi.stubEnv('HOME', home);
  const secrets = await secretsOf({ '.git/info/exclude': 'a.py', 'a.py': `A = '${word}'`, 'mine.json': `["${key}"]` });
  expect(secrets.hide(`${word} ${key}`)).toBe('[secret] [secret]');
});

test("a worktree has its repository's excludes", async () => {
  const folder = makeProject({
    'main/.git/info/exclude': 'mine.py',
    'main/.git/worktrees/side/commondir': '../..\n',
    'side/.git': 'gitdir: ../main/.git/worktrees/side\n',
    'side/mine.py': `A = '${word}'`,
  });
  expect((await gatherSecrets({ cwd: join(folder, 'side') }, [])).hide(word)).toBe('[secret]');
});

test('settings at the top of an ignored folder count, however much lies beneath', async () => {
  const uploads = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`instance/uploads/${at}.txt`, 'greeting']));
  const secrets = await secretsOf({ ...uploads, '.gitignore': 'instance', 'instance/config.py': `A = '${word}'` });
  expect(secrets.hide(`greeting ${word}`)).toBe('greeting [secret]');
});

test('the project that holds the file counts, wherever the command is run', async () => {
  const project = makeProject({ 'pyproject.toml': '', '.env': `A=${word}`, 'src/a.py': '' });
  expect((await gatherSecrets({ cwd: makeProject({}) }, [join(project, 'src/a.py')])).hide(word)).toBe('[secret]');
});

test("build output, packages, data and a scratch file's own texts are no secrets", async () => {
  const cwd = makeProject({
    '.gitignore': 'dist\nnode_modules\ndata.json\nscratch.py',
    'dist/a.js': 'throw new Error("one thing")',
    'node_modules/a/a.js': 'throw new Error("another thing")',
    'data.json': JSON.stringify([...Array.from({ length: 400 }, (_, at) => `customer ${at}`), key]),
    'scratch.py': `PASS = '${word}'\nprint('good morning')`,
  });
  const shown = 'one thing, another thing, customer 7, good morning';
  const secrets = await gatherSecrets({ cwd }, ['scratch.py']);
  expect(secrets.hide(`${shown}, ${key}, ${word}`)).toBe(`${shown}, [secret], [secret]`);
});

test("the machine's description, the project's path and the words of its source stay readable", async () => {
  const cwd = makeProject({ 'a.py': `if mode == "wholesale": pay(*[...b], "${key}")` }, 'build7f3a9c21');
  const variables = {
    USER: 'adalovelace',
    TERM: 'xterm-256color',
    BUILD: 'build7f3a9c21',
    MODE: 'wholesale',
    KEY: key,
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const secrets = await gatherSecrets({ cwd }, []);
  const shown = `adalovelace xterm-256color ${cwd} wholesale [...b] ${process.env.PATH} ${process.env.HOME}`;
  expect(secrets.hide(`${shown} ${key}`)).toBe(`${shown} [secret]`);
});

test('tags, paths and edits stay exact, whatever the environment holds', async () => {
  vi.stubEnv('A', 'mutation');
  vi.stubEnv('B', key);
  const location = { file: `${key}.py`, startLine: 1, endLine: 1 };
  const edit = { location, before: `a = '${key}'`, after: `b = '${key}'` };
  const fix = {
    source: 'mutation' as const,
    description: 'mutation',
    edit,
    diff: edit.after,
    testsFixed: [],
    neighboursPassed: 0,
  };
  const schema = explainReportSchema.shape.suspects.element.shape.fix;
  expect(hideInReport(fix, schema, await secretsOf({}))).toEqual({
    ...fix,
    description: '[secret]',
    diff: "b = '[secret]'",
  });
});

test('progress, reports on the way and errors are hidden too', async () => {
  const cwd = makeProject({});
  writeFiles(cwd, { '.env': `A=${key}` });
  const told: unknown[] = [];
  const outlets = { onProgress: (text: string) => told.push(text), onReport: (text: string) => told.push(text) };
  for (const error of [new Error(key), new ProblemError('code', key, key)]) {
    await withoutSecrets({ request: { cwd }, paths: [], schema: z.string() }, outlets, async (guarded) => {
      guarded.onProgress(key);
      guarded.onReport(key);
      throw error;
    }).catch(({ message, stack, problem }) => told.push([message, stack, problem]));
  }
  expect(told).toHaveLength(6);
  expectNoSecret(told);
});
