import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout, copyExample, pythons, writeFiles } from '../support/project';
import { manual, read } from './pages';

/** In a `console` block, each `$ inquest` line is followed by what it prints. `...` stands for any text. */
const examples = manual.flatMap((page) =>
  [...read(page).matchAll(/^```console\n\$ cd examples\/(\S+)\n(.*?)^```/gms)].flatMap(([, folder = '', body = '']) =>
    body
      .split(/^\$ inquest /m)
      .slice(1)
      .map((text) => {
        const [command = '', ...lines] = text.split('\n');
        return { page, folder, command, shown: lines.join('\n') };
      }),
  ),
);

test('every command in a console block is run here', () => {
  const commands = manual.flatMap((page) => read(page).match(/^\$ (?!cd )/gm) ?? []);
  expect(examples).toHaveLength(commands.length);
  expect(examples.length).toBeGreaterThanOrEqual(5);
});

test.for(examples)('$page shows what $command prints', ({ folder, command, shown }) => {
  const cwd = copyExample(folder);
  writeFiles(cwd, { 'inquest.json': JSON.stringify({ python: { interpreter: pythons.usual } }) });
  const args = [...command.matchAll(/'([^']*)'|\S+/g)].map(([word, quoted]) => quoted ?? word);
  const env = { ...process.env, INQUEST_MODEL: '' };
  const { stdout } = spawnSync(process.execPath, [join(checkout, 'dist', 'cli.js'), ...args], {
    cwd,
    env,
    encoding: 'utf8',
  });
  let rest = stdout;
  for (const piece of shown.split(/\.\.\.\n/)) {
    expect(rest).toContain(piece);
    rest = rest.slice(rest.indexOf(piece) + piece.length);
  }
});
