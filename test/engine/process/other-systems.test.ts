import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cacheHome } from '../../../engine/process/cache';
import { commandLine } from '../../../engine/process/command-line';

test("a batch file's arguments on Windows never become part of a script", () => {
  const { command, args, variables } = commandLine('C:\\R&D files\\mvnw.cmd', ['-Da=b c', 'D:\\out\\'], 'win32');
  expect(command).toMatch(/^[A-Z]:\\.*\\System32\\cmd\.exe$/);
  expect(args.join(' ')).toBe('/d /v:off /c call %INQUEST_WORD_0% %INQUEST_WORD_1% %INQUEST_WORD_2%');
  expect(Object.values(variables)).toEqual(['"C:\\R&D files\\mvnw.cmd"', '"-Da=b c"', '"D:\\out\\\\"']);
});

test.each([
  ['C:\\pyenv\\shims\\python.BAT', 'win32', false],
  ['C:\\venv\\Scripts\\python.exe', 'win32', true],
  ['/opt/odd.cmd', 'darwin', true],
] as const)('%s on %s is started directly: %s', (program, platform, isDirect) => {
  expect(commandLine(program, ['a'], platform).command === program).toBe(isDirect);
});

test('the cache lies where each system keeps its caches', () => {
  const elsewhere = join(homedir(), 'elsewhere');
  expect(cacheHome({}, 'darwin')).toBe(join(homedir(), 'Library', 'Caches', 'inquest'));
  expect(cacheHome({ LOCALAPPDATA: elsewhere }, 'win32')).toBe(join(elsewhere, 'inquest'));
  expect(cacheHome({ XDG_CACHE_HOME: 'relative' }, 'linux')).toBe(join(homedir(), '.cache', 'inquest'));
});
