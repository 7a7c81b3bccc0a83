import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { dismissOracle, restoreOracles } from '../../../../../engine/features/oracles/dismissals';
import { suggestOracles } from '../../../../../engine/features/oracles/suggest-oracles';
import { copyExample, makeProject, writeFiles } from '../../../../support/project';

const store = '.inquest/dismissed-assertions.json';
const oraclesIn = async (cwd: string) =>
  (await suggestOracles({ cwd, paths: ['loans.py'] })).functions.flatMap(({ name, oracles }) =>
    oracles.map(({ key, expression }) => ({ cwd, file: 'loans.py', function: name, expression, key })),
  );

describe('dismissing an assertion', () => {
  it('lasts when the function moves, until it is restored', async () => {
    const cwd = copyExample('assertions/python');
    const [first, ...rest] = await oraclesIn(cwd);
    if (!first) throw new Error('The example has no assertion.');
    await dismissOracle(first);
    await dismissOracle(first);
    const { cwd: _, ...entry } = first;
    expect(JSON.parse(readFileSync(join(cwd, store), 'utf8'))).toEqual({ version: 1, dismissed: [entry] });

    writeFiles(cwd, { 'loans.py': `RATE = 20\n\n${readFileSync(join(cwd, 'loans.py'), 'utf8')}` });
    expect(await oraclesIn(cwd)).toEqual(rest);
    expect(await restoreOracles({ cwd, file: 'other.py' })).toBe(0);
    expect(await restoreOracles({ cwd, file: 'loans.py' })).toBe(1);
    expect(await oraclesIn(cwd)).toEqual([first, ...rest]);
  });

  it("lasts when a parameter's type is written otherwise", async () => {
    const typed = (type: string) => `/**\n * @param {${type}} name\n * @returns {number} The size, never negative.\n */
      export function sizeOf(name) { return name.length; }`;
    const cwd = makeProject({ 'size.js': typed('string') });
    const listed = async () => (await suggestOracles({ cwd, paths: ['size.js'] })).functions;
    const [{ key, expression } = expect.unreachable()] = (await listed()).flatMap(({ oracles }) => oracles);
    await dismissOracle({ cwd, file: 'size.js', function: 'sizeOf', expression, key });
    writeFiles(cwd, { 'size.js': typed('(string|Buffer)') });
    expect(await listed()).toEqual([]);
    await restoreOracles({ cwd, file: 'size.js' });
    expect(await listed()).toHaveLength(1);
  });

  it('holds on a system that stores an accent apart from its letter', async () => {
    const cwd = copyExample('assertions/python');
    const [first = expect.unreachable(), ...rest] = await oraclesIn(cwd);
    await dismissOracle({ ...first, file: 'prêts.py' });
    const apart = 'prêts.py'.normalize('NFD');
    writeFiles(cwd, { [apart]: readFileSync(join(cwd, 'loans.py')) });
    const { functions } = await suggestOracles({ cwd, paths: [apart] });
    expect(functions.flatMap(({ oracles }) => oracles)).toHaveLength(rest.length);
  });

  it('reports a damaged store, goes on suggesting, and does not overwrite it', async () => {
    const cwd = copyExample('assertions/python');
    const before = await oraclesIn(cwd);
    writeFiles(cwd, { [store]: '{"version": 1, "dismissed": [' });
    expect(await oraclesIn(cwd)).toEqual(before);
    expect((await suggestOracles({ cwd, paths: ['.'] })).notices).toEqual([expect.stringContaining(store)]);
    await expect(Promise.all(before.slice(0, 1).map(dismissOracle))).rejects.toThrow('Inquest has left it as it is.');
    expect(readFileSync(join(cwd, store), 'utf8')).toBe('{"version": 1, "dismissed": [');
  });
});
