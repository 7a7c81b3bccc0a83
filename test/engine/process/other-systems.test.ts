import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { jdkArguments } from '../../../engine/languages/java/jvm/launch';
import { cacheHome } from '../../../engine/process/cache';
import { commandLine } from '../../../engine/process/command-line';
import { userEnvironment } from '../../../engine/workspace/user-environment';
import { Workspace } from '../../../engine/workspace/workspace';
import { makeProject } from '../../support/project';

test("a batch file's arguments on Windows never become part of a script", () => {
  const { command, args, variables } = commandLine('C:\\R&D files\\mvnw.cmd', ['-Da=b c', 'D:\\out\\'], {
    platform: 'win32',
  });
  expect(command).toMatch(/^[A-Z]:\\.*\\System32\\cmd\.exe$/);
  expect(args.join(' ')).toBe('/d /v:off /c call %INQUEST_WORD_0% %INQUEST_WORD_1% %INQUEST_WORD_2%');
  expect(Object.values(variables)).toEqual(['"C:\\R&D files\\mvnw.cmd"', '"-Da=b c"', '"D:\\out\\\\"']);
});

test.each([
  ['C:\\pyenv\\shims\\python.BAT', 'win32', false],
  ['C:\\venv\\Scripts\\python.exe', 'win32', true],
  ['/opt/odd.cmd', 'darwin', true],
] as const)('%s on %s is started directly: %s', (program, platform, isDirect) => {
  expect(commandLine(program, ['a'], { platform }).command === program).toBe(isDirect);
});

test('the cache lies where each system keeps its caches', () => {
  const elsewhere = join(homedir(), 'elsewhere');
  expect(cacheHome({}, 'darwin')).toBe(join(homedir(), 'Library', 'Caches', 'inquest'));
  expect(cacheHome({ LOCALAPPDATA: elsewhere }, 'win32')).toBe(join(elsewhere, 'inquest'));
  expect(cacheHome({ XDG_CACHE_HOME: 'relative' }, 'linux')).toBe(join(homedir(), '.cache', 'inquest'));
});

test('on Windows, an env file adds to the search path in any spelling, and does not replace it', () => {
  const cwd = makeProject({ '.env': 'Path=tools\n' });
  vi.stubEnv('PATH', 'system');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { variables } = userEnvironment(new Workspace({ cwd }, cwd), join(cwd, '.env'), [], 'win32');
  expect(Object.entries(variables).filter(([name]) => /^path$/i.test(name))).toEqual([
    ['PATH', `tools${delimiter}system`],
  ]);
});

test('on Windows, the JDK gets its arguments from a file only if they are too long for a command line', () => {
  const folder = makeProject({});
  const args = ['-cp', 'C:\\Users\\José\\a.jar'];
  expect(jdkArguments(folder, args, 'win32')).toEqual(args);
  expect(jdkArguments(folder, ['-cp', 'a.jar;'.repeat(6000)], 'win32')).toEqual([`@${join(folder, 'arguments')}`]);
});

test('every path in the settings may start from the home folder', () => {
  const java = { home: '~/jdk', buildTool: '~/mvn', classpath: ['~/a.jar'], envFile: '~/env', cwd: '~' };
  const cwd = makeProject({ 'inquest.json': JSON.stringify({ java, python: { interpreter: '~/python' } }) });
  const at = (name: string) => join(homedir(), name);
  expect(new Workspace({ cwd }, cwd).settings).toMatchObject({
    java: { home: at('jdk'), buildTool: at('mvn'), classpath: [at('a.jar')], envFile: at('env'), cwd: homedir() },
    python: { interpreter: at('python') },
  });
});

test.each([
  ['NFC', 'NFD'],
  ['NFD', 'NFC'],
])('a pattern in %s ignores a name in %s', (ofPattern, ofName) => {
  const cwd = makeProject({ 'inquest.json': JSON.stringify({ ignore: ['générés/'.normalize(ofPattern)] }) });
  expect(new Workspace({ cwd }, cwd).owns(join(cwd, 'générés'.normalize(ofName), 'a.py'))).toBe(false);
});
