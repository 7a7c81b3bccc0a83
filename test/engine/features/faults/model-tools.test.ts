import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createOpenAiChat } from '../../../../engine/model/openai-chat';
import { explain, namesOf } from '../../../support/explain';
import { type Files, makeProject } from '../../../support/project';
import {
  calls,
  investigator,
  type ScriptedReply,
  startScriptedModelServer,
} from '../../../support/scripted-model-server';
import { expectNoSecret, madeUp } from '../../../support/secrets';

const shop = {
  'pytest.ini': '[pytest]\n',
  'units.py': "UNIT = 'lb'\n",
  'words.py': "PREFIX = 'Mass'\n",
  'label.py': `
    from units import UNIT
    from words import PREFIX

    def amount(grams):
        return str(grams // 1000)

    def label(grams):
        return f'{PREFIX}: {amount(grams)} {UNIT}'`,
  'test_label.py': `
    from label import amount, label

    def test_label():
        assert label(2000) == 'Weight: 2 kg'

    def test_amount():
        assert amount(3000) == '3'

    def test_unit():
        from units import UNIT
        assert len(UNIT) == 2`,
};

async function investigate(cwd: string, steps: ScriptedReply[], culprits = 'label') {
  const server = await startScriptedModelServer(investigator({ steps, explanation: 'It is wrong.', culprits }));
  onTestFinished(server.close);
  const model = createOpenAiChat({ name: 'scripted', baseUrl: server.baseUrl });
  const report = await explain(cwd, 'test_label.py::test_label', { model, budgets: { modelRuns: 1 } });
  const sent = server.requests.map(({ body }) => body.messages);
  const answers = sent.flat().filter(({ role }) => role === 'tool');
  return { report, sent, answers: [...new Set(answers.map(({ content }) => content))] };
}

const patch = (...edits: [file: string, from: string, to: string][]) =>
  calls('try_patch', { edits: edits.map(([file, old_text, new_text]) => ({ file, old_text, new_text })) });
const evaluate = (expression: string, line = 8) => calls('evaluate', { expression, file: 'label.py', line });

test('a model evaluates an expression, and its patch of two constants is confirmed where the others are not', async () => {
  const cwd = makeProject(shop);
  const { report, answers } = await investigate(cwd, [
    evaluate('(UNIT, grams + 1)'),
    patch(['units.py', "'lb'", "'kg'"]),
    patch(['test_label.py', 'Weight: 2 kg', 'Mass: 2 lb']),
    patch(['label.py', "return f'{PREFIX}: {amount(grams)} {UNIT}'", "return 'Weight: 2 kg'"]),
    patch(
      ['units.py', "'lb'", "'kg'"],
      ['words.py', 'Mass', 'Weight'],
      ['label.py', 'grams // 1000', 'grams // 999 % 3'],
    ),
    patch(['units.py', "'lb'", "'kg'"], ['words.py', 'Mass', 'Weight']),
  ]);
  expect(answers).toEqual(
    [
      "('lb', 2001)",
      'Mass: 2 kg',
      'belongs to the tests',
      'special-case',
      'test_amount passed before',
      'confirmed',
    ].map((part) => expect.stringContaining(part)),
  );
  expect(report.suspects[0]).toMatchObject({
    name: 'UNIT',
    confirmed: true,
    fix: { source: 'model', edit: { after: "UNIT = 'kg'" }, otherEdits: [{ after: "PREFIX = 'Weight'" }] },
  });
  expect(report.suspects[0]?.fix?.diff).toMatch(/units\.py.*words\.py/s);
});

test('votes that no experiment bears out do not displace the first suspect', async () => {
  const cwd = makeProject(shop);
  const orders = [];
  for (const culprit of ['label', 'amount']) orders.push(namesOf((await investigate(cwd, [], culprit)).report));
  expect(orders.map(([first]) => first)).toEqual(['label', 'label']);
  const functions = orders.map((order) => order.filter((name) => /^[a-z]/.test(name)));
  expect(functions).toEqual([
    ['label', 'amount'],
    ['label', 'amount'],
  ]);
  expect(orders[1]?.[1]).toBe('amount');
});

test('a suspect in a file that only this clone ignores stays from the model', async () => {
  const cwd = makeProject({
    ...shop,
    '.git/info/exclude': 'local.py\n',
    'local.py': 'def confidential(grams):\n    return grams // 1000\n',
    'label.py':
      'import local\namount = str\ndef label(grams):\n    return next(iter(vars(local)[name](grams) for name in dir(local)[-1:]))\n',
  });
  const { report, sent } = await investigate(cwd, []);
  expect(namesOf(report)).toContain('confidential');
  expect(JSON.stringify(sent)).toContain('label.py');
  expect(JSON.stringify(sent)).not.toContain('confidential');
});

test('no tool gets a secret to the model, whole or in pieces', async () => {
  const pem = ['MIIEzQKXZvJqW8'.padEnd(64, 'zQ9xK'), 'Vq3Zk'.padEnd(64, 'Jx8Wz'), 'Kz5Qj'.padEnd(64, 'Xv2Zq')];
  const armour = (word: string) => `-----${word} RSA ${'PRIVATE'} KEY-----`;
  const files: Files = {
    ...shop,
    '.gitignore': 'settings.py\n',
    '.git/info/exclude': 'local.py\n',
    'local.py': 'DEBUG = True\n',
    '.env': `DB_PASS=${madeUp.word}\n`,
    'settings.py': `SIGNING = '${madeUp.key}'\n`,
    'keys.py': ['KEY = """', armour('BEGIN'), ...pem, armour('END'), '"""'].join('\n'),
    'label.py': `
      import settings

      def amount(grams):
          return str(grams)

      def label(grams):
          key = settings.SIGNING
          return amount(grams)`,
  };
  const cwd = makeProject(files);
  symlinkSync(join(cwd, 'settings.py'), join(cwd, 'linked.py'));
  const { answers, sent } = await investigate(cwd, [
    calls('read_file', { file: 'keys.py', from_line: 4 }),
    ...['settings.py', '.env', 'linked.py', 'local.py'].map((file) => calls('read_file', { file })),
    calls('search_code', { text: 'Vq3Zk' }),
    evaluate('key'),
    evaluate('key[::-1]'),
    evaluate("open('.env').read()[::-1]"),
    patch(['label.py', 'return amount(grams)', 'return key[::-1]']),
  ]);
  expect(answers).toEqual(
    [
      '4  [secret]',
      ...Array(4).fill('no source file that you may read'),
      'No source file holds',
      "'[secret]'",
      'key holds a secret',
      'may not read the environment or files',
      'still-fails: The test still fails.\n',
    ].map((part) => expect.stringContaining(part)),
  );
  // The model's own turns hold its guess.
  const told = sent
    .flat()
    .filter(({ role }) => role !== 'assistant')
    .map(({ content }) => content.replace('holds Vq3Zk.', ''));
  expectNoSecret(told, [madeUp.key, madeUp.word, ...pem]);
});
