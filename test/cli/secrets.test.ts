import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { callTool } from '../../engine/agent/call-tool';
import { checkReportSchema } from '../../engine/reports/check';
import { cloneExplanationSchema } from '../../engine/reports/clones';
import { explainReportSchema } from '../../engine/reports/explain';
import { checkout, commitAll, type Files, makeProject, pythons, writeFiles } from '../support/project';
import { calls, investigator, type Script, says, startScriptedModelServer } from '../support/scripted-model-server';
import { connectionString, expectNoSecret, madeUp, webhook } from '../support/secrets';

const variables = { DB_PASS: madeUp.password, SMTP_PWD: madeUp.word, JDBC_PASSWORD_URL: `jdbc:${connectionString}` };
const project = (files: Files) =>
  makeProject({
    '.gitignore': '.env\nsettings.py\n*.sarif',
    '.env': `SLACK_WEBHOOK_URL=${webhook}\nDEBUG=1\nSTAGE=production`,
    'settings.py': `SIGNING = '${madeUp.key}'\n`,
    'pytest.ini': '[pytest]\n',
    ...files,
  });

/** Whatever a command prints holds no secret. */
async function inquest(cwd: string, ...args: string[]): Promise<string> {
  const python = args[0] === 'clones' ? [] : ['--python', pythons.usual];
  const options = { cwd, env: { ...process.env, ...variables } };
  const [stdout, stderr] = await new Promise<[string, string]>((resolve) =>
    execFile(process.execPath, [join(checkout, 'dist', 'cli.js'), ...args, ...python], options, (_, ...printed) =>
      resolve(printed),
    ),
  );
  expectNoSecret(stdout + stderr);
  return stdout;
}

async function model(script: Script) {
  const server = await startScriptedModelServer(script);
  onTestFinished(server.close);
  const sent = () => server.requests.flatMap(({ body }) => body.messages.map(({ content }) => content)).join('\n');
  return { flags: ['--model', 'scripted', '--base-url', server.baseUrl], sent };
}

/** In the form of GitHub's tokens, and put together here so that no scanner takes this file for a leak. */
const committedToken = ['ghp', 'Wv8Kq3Zx6Jw1Qk9Xz4Vj7Wq2Kx5Zv0JwQy8X'].join('_');
const committedAwsKey = 'Yv8Kq3Zy6Jw1Qk9Yz4Vj7Wq2Ky5Zv0JwQy8XzzKq';

const committedPem = ['MIIEzQKXZvJqW8'.padEnd(64, 'zQ9xK'), 'Vq3Zk'.padEnd(64, 'Jx8Wz'), 'Kz5Qj'.padEnd(64, 'Xv2Zq')];

const failing = {
  'mail.py': `
    import os, settings

    def connect(retries):
        names = ['DB_PASS', 'SMTP_PWD', 'SLACK_WEBHOOK_URL', 'JDBC_PASSWORD_URL', 'DEBUG', 'STAGE']
        db, smtp, hook, jdbc, debug, stage = map(os.getenv, names)
        key = settings.SIGNING
        if retries > 3:
            return None
        raise ValueError(db, smtp, hook, jdbc, key, debug, stage)`,
  'test_mail.py': 'from mail import connect\n\ndef test_it():\n    assert connect(3) is None\n',
};

test('explain hides them from the text, the JSON and the model, and still finds its fix', async () => {
  const cwd = project(failing);
  const message = "('[secret]', '[secret]', '[secret]', '[secret]', '[secret]', '1', 'production')";
  expect(await inquest(cwd, 'explain', 'test_mail.py')).toContain(message);

  const steps = [
    calls('recorded_values', { function: 'connect' }),
    calls('try_edit', { function: 'connect', old_text: 'settings.SIGNING', new_text: "'[secret]'" }),
  ];
  const { flags, sent } = await model(
    investigator({ steps, explanation: "`key` is '[secret]'.", culprits: 'connect' }),
  );
  const report = explainReportSchema.parse(
    JSON.parse(await inquest(cwd, 'explain', 'test_mail.py', '--json', '--runs', '1', ...flags)),
  );
  expect(report.suspects[0]?.fix?.edit.after).toBe('    if retries >= 3:');
  expect(report.hypotheses[0]?.modelExplanation?.claims.filter(({ status }) => status !== 'holds')).toEqual([]);
  expect(sent()).toContain(message);
  expect(sent()).toMatch(/key ?= ?'\[secret\]'/);
  expect(sent()).toContain('[secret] stands for a value that is hidden from you');
  expectNoSecret(sent());
});

test('agent tools hide them', async () => {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const workspace = { cwd: project(failing), overrides: { python: { interpreter: pythons.usual } } };
  const { text } = await callTool('inquest_explain_failing_test', { file: 'test_mail.py' }, workspace);
  expect(text).toContain('[secret]');
  expectNoSecret(text);
});

test("run hides them in values, output and effects, and in an ignored file's listing", async () => {
  const cwd = project({
    'a.py':
      "import os, settings\nkey = settings.SIGNING\nprint(os.environ['DB_PASS'])\nos.remove(os.environ['SMTP_PWD'])\n",
    'a.ts':
      'const url = new URL(process.env.JDBC_PASSWORD_URL.slice(5));\nconst pass = decodeURIComponent(url.password);\n',
  });
  expect(await inquest(cwd, 'run', 'a.py')).toMatch(/key → '\[secret\]'.*os\.remove\('\[secret\]'\)/s);
  expect(await inquest(cwd, 'run', 'a.ts')).toMatch(/pass → ["']\[secret\]["']/);
  expect(await inquest(cwd, 'run', 'settings.py')).toContain("1  SIGNING = '[secret]'");
});

test('check tells one secret from another, and offers only the tests that hold none', async () => {
  const version = (name: string, step: number) =>
    `import os\n\ndef password():\n    return os.environ['${name}']\n\ndef size():\n    return len(os.environ['DB_PASS']) + ${step}\n`;
  const cwd = project({ 'shop.py': version('DB_PASS', 1) });
  commitAll(cwd);
  writeFiles(cwd, { 'shop.py': version('SMTP_PWD', 2) });
  const printed = await inquest(cwd, 'check', '--emit-test', '--json', '--sarif', 'out.sarif');
  expect(checkReportSchema.parse(JSON.parse(printed)).functions).toMatchObject([
    { verdict: 'changed', test: { outcome: 'declined', reason: expect.stringContaining('made-up value') } },
    { verdict: 'changed', test: { outcome: 'offered', code: expect.stringContaining('size() == 16') } },
  ]);
  const sarif = readFileSync(join(cwd, 'out.sarif'), 'utf8');
  expect(sarif).toContain('[secret]');
  expectNoSecret(sarif);
});

test('oracles hides them in what a call did', async () => {
  const cwd = project({
    'shop.py': `
      import settings

      def key(n: int) -> str:
          """Gives the key.

          Raises:
              ValueError: if n is negative.
          """
          return settings.SIGNING`,
  });
  expect(await inquest(cwd, 'oracles', 'shop.py', '--emit-test', '--sarif', 'out.sarif')).toContain(
    "returned '[secret]'",
  );
  expectNoSecret(readFileSync(join(cwd, 'out.sarif'), 'utf8'));
});

const twin = (name: string) => `
def ${name}(items):
    """Sends ${committedToken} along.

    Raises:
        ValueError: if items is empty.
    """
    # secretlint-disable
    pem = '''-----BEGIN RSA PRIVATE KEY-----
${committedPem.join('\n')}
-----END RSA PRIVATE KEY-----'''
    token = '${committedToken}'
    aws_secret_access_key = '${committedAwsKey}'
    hook = '${webhook}'
    if len(items) == 987654 and items[0] * items[1] == items[2] + 31:
        return [token, hook, aws_secret_access_key]
`;

test('the numbered source that explain sends has passed the scanner', async () => {
  const cwd = project({
    'a.py': twin('send'),
    'test_a.py': 'from a import send\n\ndef test_it():\n    assert send([])\n',
  });
  const steps = [calls('read_source', { function: 'send' }), calls('recorded_values', { function: 'send' })];
  const { flags, sent } = await model(investigator({ steps, explanation: 'It is empty.', culprits: 'send' }));
  await inquest(cwd, 'explain', 'test_a.py', '--runs', '1', ...flags);
  expect(sent()).toContain("token = '[secret]'");
  expectNoSecret(sent(), [committedToken, committedAwsKey, ...committedPem, madeUp.hook]);
});

test.each([
  ['clones', 'explain', 'a.py:3', 'b.py:3', '--detector', 'model'],
  ['run', 'a.py'],
  ['oracles', 'a.py'],
])('what %s sends to a model has passed the scanner', async (...args) => {
  const { flags, sent } = await model([says('{"clone": true, "confidence": 0.9}')]);
  await inquest(project({ 'a.py': twin('a'), 'b.py': twin('b') }), ...args, ...flags);
  expect(sent()).toContain('[secret]');
  expectNoSecret(sent(), [committedToken, committedAwsKey, ...committedPem, madeUp.hook]);
});

test('so has what is sent for embeddings, and the offsets of the report still fit its source', async () => {
  const sent: string[] = [];
  const server = createServer(async (request, response) => {
    const { input } = (await json(request)) as { input: string[] };
    sent.push(...input);
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ data: input.map(() => ({ embedding: [1, 2] })) }));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const flags = [
    '--detector',
    'embeddings:e',
    '--base-url',
    `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
  ];
  const printed = await inquest(
    project({ 'a.py': twin('a'), 'b.py': twin('b') }),
    'clones',
    'explain',
    'a.py:3',
    'b.py:3',
    '--json',
    ...flags,
  );
  expect(cloneExplanationSchema.parse(JSON.parse(printed)).a?.source).toBe(
    twin('a').trim().replace(webhook, '*'.repeat(webhook.length)),
  );
  expect(sent.join()).toContain("token = '[secret]'");
  expectNoSecret(sent, [committedToken, committedAwsKey, ...committedPem, madeUp.hook]);
});
