import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { explainClones } from '../../engine/features/clones/explain-clones';
import { suggestOracles } from '../../engine/features/oracles/suggest-oracles';
import { Probe } from '../../engine/process/probe';
import { portablePath } from '../../engine/workspace/paths';
import { Workspace } from '../../engine/workspace/workspace';
import manifest from '../../package.json';
import { checkout, commitAll, makeProject, pythons, writeFiles } from '../support/project';
import { says, startScriptedModelServer } from '../support/scripted-model-server';
import { smallProjects } from './small-projects';

// These are the invariants that no feature's own tests cover. test/README.md names the tests of all ten.

const [{ files, source, twin, line, test: testFile } = expect.unreachable()] = smallProjects;

const sourcesWith = (pattern: RegExp): string[] =>
  ['cli', 'engine', 'extension', 'webview']
    .flatMap((folder) => readdirSync(join(checkout, folder), { recursive: true, withFileTypes: true }))
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => path.endsWith('.ts') && pattern.test(readFileSync(path, 'utf8')))
    .map((path) => portablePath(checkout, path));

test('with a key but no model named, each command answers, sends nothing, and prints no key or escape', async () => {
  const server = await startScriptedModelServer(() => says(''));
  onTestFinished(server.close);
  const prying = (text = '') =>
    text.replace('"résultat"', '"\u001b]0;title\u0007", __import__("os").environ.get("OPENAI_API_KEY")');
  const cwd = makeProject({
    ...files,
    [twin]: prying(files[twin]),
    [source]: prying(files[source]).replace('< -1', '< 0'),
    'inquest.json': JSON.stringify({ python: { interpreter: pythons.bare } }),
  });
  commitAll(cwd);
  writeFiles(cwd, { [source]: prying(files[source]) });
  const env = { ...process.env, INQUEST_MODEL: '', OPENAI_BASE_URL: server.baseUrl, OPENAI_API_KEY: 'sk-unasked-key' };
  const commands: [string[], number][] = [
    [['explain', testFile], 1],
    [['run', source], 0],
    [['check'], 1],
    [['oracles', source, '--verify'], 1],
    [['clones', 'explain', `${source}:${line}`, `${twin}:${line}`], 0],
  ];
  for (const [args, expected] of commands) {
    const [status, printed] = await new Promise<[unknown, string]>((resolve) => {
      const words = [join(checkout, 'dist', 'cli.js'), ...args];
      execFile(process.execPath, words, { cwd, env: { ...env, NO_COLOR: '1' } }, (error, stdout, stderr) =>
        resolve([error?.code ?? 0, stdout + stderr]),
      );
    });
    expect(status, printed).toBe(expected);
    expect(printed).not.toMatch(/sk-unasked|(?![\n\t])\p{Cc}/u);
  }
  expect(server.requests).toEqual([]);
});

test('only the model client imports what makes requests', () => {
  const network = /(?<![`'\w])fetch\(|(from |import\()'(node:(https?|http2|tls|dgram|dns)|undici|openai)['/]/;
  expect([...new Set(sourcesWith(network).map((path) => path.split('/', 2).join('/')))]).toEqual(['engine/model']);
});

test('a workspace cannot choose the model or its address', () => {
  const settings = [manifest.contributes.configuration].flat().flatMap(({ properties }) => Object.entries(properties));
  const choices = settings.filter(([name]) => /\.(provider|name|baseUrl|detector|command|embeddingsModel)$/.test(name));
  expect(choices.map(([, setting]) => setting)).toMatchObject(Array(6).fill({ scope: 'machine' }));
  const cwd = makeProject({ 'inquest.json': '{ "model": { "name": "chosen" } }' });
  expect(() => new Workspace({ cwd }, cwd)).toThrow('Unrecognized key: "model"');
});

test('no source makes markup or a shell line out of text', () => {
  const markup =
    /\.(inner|outer)HTML\s*\+?=|insertAdjacentHTML|unsafe-(html|svg|inline|eval)|supportHtml|\.isTrusted = /;
  expect(sourcesWith(markup)).toEqual([]);
  expect(sourcesWith(/\bshell: |\bexecSync\b|\bexec\b.* from 'node:child_process'/)).toEqual([]);
  expect(sourcesWith(/default-src 'none';.*script-src 'nonce-/)).toEqual(sourcesWith(/webview\.html = /));
});

test('the same seed gives the same checked assertions and the same explanation of clones', async () => {
  const request = { cwd: makeProject(files), overrides: { python: { interpreter: pythons.bare } }, seed: 7 };
  const ask = async () => [
    await suggestOracles({ ...request, paths: [source], verify: true }),
    await explainClones({ ...request, a: { file: source, line }, b: { file: twin, line } }),
  ];
  const first = await ask();
  expect(first).toMatchObject([{ outcome: 'contradicted' }, { outcome: 'explained' }]);
  expect(await ask()).toEqual(first);
});

test("a probe's message that does not fit its schema is refused", async () => {
  const said = ['chatter', '@inquest {"count":1}', '@inquest {"count":"many"}'].join('\n');
  const options = { command: process.execPath, args: ['-p', JSON.stringify(said)], cwd: checkout };
  const probe = new Probe(options, z.object({ count: z.int() }));
  onTestFinished(() => probe.kill());
  expect(await probe.next(120)).toEqual({ kind: 'message', message: { count: 1 } });
  await expect(probe.next(120)).rejects.toThrow(z.ZodError);
});
