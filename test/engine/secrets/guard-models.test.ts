import { expect, test } from 'vitest';
import { guardEmbeddings } from '../../../engine/secrets/guard-models';
import { Secrets } from '../../../engine/secrets/secrets';
import { expectNoSecret } from '../../support/secrets';

async function sent(...texts: string[]): Promise<string[]> {
  const seen: string[] = [];
  const embed = async (given: readonly string[]) => given.map((text) => [seen.push(text)]);
  await guardEmbeddings({ name: 'e', embed }, new Secrets([])).embed(texts, new AbortController().signal, () => {});
  return seen;
}

const body = ['MIIEzQKXZvJqW8'.padEnd(64, 'zQ9xK'), 'Vq3Zk'.padEnd(64, 'Jx8+z'), 'Kz5Qj'.padEnd(64, 'Xv2/q')];
const pem = ['-----BEGIN RSA PRIVATE KEY-----', ...body, '-----END RSA PRIVATE KEY-----'];

test.each([
  ['an indented block', pem.map((line) => `    ${line}`).join('\n')],
  ['a repr', JSON.stringify(pem.join('\n'))],
  ['joined literals', pem.map((line, at) => `${at + 8}*     "${line}\\n" +`).join('\n')],
  ['added lines', pem.map((line) => `+${line}`).join('\n')],
  ['removed lines', pem.map((line) => `-${line}`).join('\n')],
])('a private key is found in %s', async (_, text) => {
  const [seen] = await sent(`before\n${text}\nafter`);
  expect(seen).toMatch(/^before\n.*\[secret\].*\nafter$/s);
  expectNoSecret(seen, body);
});

test('a token that one text holds whole is hidden where another has cut it', async () => {
  const token = ['ghp', 'Wv8Kq3Zx6Jw1Qk9Xz4Vj7Wq2Kx5Zv0JwQy8X'].join('_');
  expect(await sent(`'${token.slice(0, 12)}...${token.slice(-3)}'`, `a = '${token}'`)).toEqual([
    "'[secret]...[secret]'",
    "a = '[secret]'",
  ]);
});

test('ordinary code is sent as it is', async () => {
  const code = "def connect(password, token):\n    return f'postgres://{user}:{password}@localhost/shop', [...token]";
  expect(await sent(code)).toEqual([code]);
});
