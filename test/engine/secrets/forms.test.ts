import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isPlain } from '../../../engine/secrets/plain-values';
import { PublicText } from '../../../engine/secrets/public-text';
import { secretsIn } from '../../../engine/secrets/secret';
import { Secrets } from '../../../engine/secrets/secrets';
import { connectionString, expectNoSecret, madeUp, webhook } from '../../support/secrets';

const secretsOf = (...values: string[]) => new Secrets(values.flatMap((each) => secretsIn(each, { isVariable: true })));
const { password, word, key, inAddress, hook } = madeUp;
const secrets = secretsOf(password, word, key, connectionString, webhook);

test.each([
  '1',
  'true',
  'production',
  'INFO',
  '8080',
  '300000',
  '0.25',
  '30s',
  '3.12.1',
  '127.0.0.1:5432',
  'en_US.UTF-8',
  'Europe/Paris',
  'eu-west-1',
  'test.db',
  'db.internal',
  '/var/log/shop.log',
  'C:\\Users\\Ada\\shop',
  './data',

  'http://localhost:3000',
  'https://api.example.com/v1',
  'redis://cache:6379/0',
  'sqlite:///shop.db',
  'localhost,127.0.0.1',
])('%s is plain', (value) => expect(isPlain(value)).toBe(true));

test.each([
  password,
  word,
  key,
  connectionString,
  webhook,
  'hunter2',
  '1234ab',
  'correct horse battery',
  'one.small.step',
  'https://hooks.example.com/t/abcde/fghij',
  '48291736',
  `/${key}`,
  'https://example.com/?pass=swordfish',
  'https://swordfish@example.com',
  `https://${hook}.example.com`,
])('%s is not', (value) => expect(secretsOf(value).hide(`<${value}>`)).toBe('<[secret]>'));

test.each([
  ['JSON', JSON.stringify(password), '"[secret]"'],
  ['JSON within JSON', JSON.stringify(JSON.stringify(password)), '"\\"[secret]\\""'],
  ["Node's inspect", inspect({ password }), "{ password: '[secret]' }"],
  ['a URL', `?p=${encodeURIComponent(password)}&q=1`, '?p=[secret]&q=1'],
  ['upper case', word.toUpperCase(), '[secret]'],
  ['a sentence', `The password ${word} was refused.`, 'The password [secret] was refused.'],
  ['the password of a connection string', `password='${inAddress}'`, "password='[secret]'"],
  ["a webhook's last step", `POST /services/${hook}`, 'POST /services/[secret]'],
  ['pytest', `assert '${key.slice(0, 12)}...${key.slice(-13)}' == 'x'`, "assert '[secret]...[secret]' == 'x'"],
  ['unittest', `'${key.slice(0, 5)}[31 chars]${key.slice(-5)}' != 'x'`, "'[secret][31 chars][secret]' != 'x'"],
  ['JUnit 4', `but was:<...${key.slice(20, 30)}[${key.slice(30)}]>`, 'but was:<...[secret]]>'],
  ['Node', `'${key.slice(0, 2)}'... 39 more characters`, "'[secret]'... 39 more characters"],
  ['a cut connection string', `'${connectionString.slice(0, 20)}…'`, "'[secret]…'"],
  ['an array of characters', `[${[...key.slice(0, 5)].join(', ')}, …]`, '[[secret], …]'],
  ['wrapped lines', `+ ${key.slice(0, 20)}\n+ ${key.slice(20)}\n+ end`, '+ [secret]\n+ [secret]\n+ end'],
  [
    "pytest's diff",
    `Skipping 39 identical leading characters in diff\n- ${key.slice(-2)}/a\n+ ${key.slice(-2)}/b`,
    'Skipping 39 identical leading characters in diff\n- [secret]/a\n+ [secret]/b',
  ],
])('a secret is hidden in %s', (_, text, hidden) => expect(secrets.hide(text)).toBe(hidden));

test('letters outside ASCII are found in every escape', () => {
  const forms = [
    'p\\u00e4ssw\\u00f6rter',
    'p\\xc3\\xa4ssw\\xc3\\xb6rter',
    'p\\xe4ssw\\xf6rter',
    'p%C3%A4ssw%C3%B6rter',
  ];
  for (const form of forms) expect(secretsOf('pässwörter').hide(form)).toBe('[secret]');
});

test('basic authentication does not give a password away', () => {
  for (const user of ['a', 'ab', 'abc']) {
    expect(secrets.hide(`Basic ${btoa(`${user}:${password}`)}`)).toMatch(/^Basic \w{2,7}\[secret\]\w?=*$/);
  }
});

test.each([
  'Server=db;User Id=shop;Password=swordfish;',
  'jdbc:mysql://db/shop?user=shop&password=swordfish',
  'jdbc:oracle:thin:shop/swordfish@db:1521:shop',
  'host=db password=swordfish',
  '{"user": "shop", "pass": "swordfish"}',
  '-Xmx1g -Dpass=swordfish',
  'shop:swordfish',
])('the password is hidden apart from %s', (value) => {
  expect(secretsOf(value).hide('shop at db gave swordfish')).toBe('shop at db gave [secret]');
});

test('wherever a secret is cut, none of it shows', () => {
  for (const secret of [password, word, key, connectionString]) {
    for (let at = 1; at < secret.length; at++) {
      expect(secrets.hide(`'${secret.slice(0, at)}…`)).toBe("'[secret]…");
      expect(secrets.hide(`'…${secret.slice(at)}'`)).toBe("'…[secret]'");
    }
  }
});

test('a dotted name that is cut short is not taken for the start of a secret', () => {
  const values = ['dateOfLaunch77x', 'Dk29fjq0Zp', 'timber4Wolves9'];
  const source = new PublicText([], ['clock.py'], () => ['step = datetime.timedelta(days=1)']);
  const own = new Secrets(
    values.flatMap((each) => secretsIn(each, { isVariable: true })),
    source,
  );
  for (const name of ['datetime.datetime', 'decimal.Decimal', 'datetime.timedelta']) {
    for (let at = name.indexOf('.') + 1; at < name.length; at++) {
      for (const cut of ['…', '...'])
        expect(own.hide(`[${name.slice(0, at)}${cut}`)).toBe(`[${name.slice(0, at)}${cut}`);
    }
  }
  expect(own.hide('datetime.dateO…')).toBe('datetime.[secret]…');
  expect(own.hide('datetime.timb…')).toBe('datetime.[secret]…');
});

test('a secret that is cut after a dot stays hidden', () => {
  for (const secret of [password, word, key]) {
    for (let at = 1; at < secret.length; at++) {
      expect(secrets.hide(`jobs.${secret.slice(0, at)}…`)).toBe('jobs.[secret]…');
      expect(secrets.hide(`${secret}.${secret.slice(0, at)}…`)).toMatch(/^\[secret\](\.\[secret\])?…$/);
    }
  }
});

test('any generated password is hidden as it is, in JSON and in a URL', () => {
  const passwords = fc.string({ unit: 'grapheme-ascii', minLength: 12, maxLength: 40 }).map((each) => `q${each}Z`);
  fc.assert(
    fc.property(passwords, (value) => {
      const own = secretsOf(value);
      for (const form of [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value)]) {
        expect(own.hide(`<${form}>`)).toBe('<[secret]>');
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('text that only resembles a secret is left alone', () => {
  const own = secretsOf(
    connectionString,
    webhook,
    'test_12345678_password_Kq',
    '{"a": "swordfish"}',
    'hunter',
    'on-python-3.15-and-up',
    'Fix the password for all who forgot it',
  );
  const text =
    'Running the test on [1, 2, 3, 4, 5, 6, 7, 8], {…} and hunters: the password for postgresql at db.internal:5432 ' +
    'is at https://example.com/services, on Python 3.11';
  expect(own.hide(text)).toBe(text);
});

test('hiding can keep offsets true', () => {
  const hidden = secrets.hideKeepingLength(`a = '${key}'\nb = 1`);
  expect(hidden).toBe(`a = '${'*'.repeat(key.length)}'\nb = 1`);
  expectNoSecret(hidden);
});

test('the token of an authorisation header is hidden by itself', () => {
  expect(secretsOf('Bearer marmaladesky').hide("token='marmaladesky'")).toBe("token='[secret]'");
});
