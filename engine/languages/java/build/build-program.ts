import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { foldersUpFrom } from '../../../workspace/paths';
import type { Toolchain } from '../jvm/toolchain';
import type { Build } from './find-build';

const names = {
  Maven: { command: 'mvn', wrapper: 'mvnw', windowsWrapper: 'mvnw.cmd' },
  Gradle: { command: 'gradle', wrapper: 'gradlew', windowsWrapper: 'gradlew.bat' },
};

/** The setting, else the project's wrapper, else the one on PATH. */
export function findBuildProgram(
  { workspace, settings, environment }: Toolchain,
  { tool, root }: Build,
): string | undefined {
  const { command, wrapper, windowsWrapper } = names[tool];
  const { PATH, Path } = environment.variables;
  const onPath = (name: string) => which.sync(name, { nothrow: true, path: PATH ?? Path }) ?? undefined;
  const setting = settings.buildTool;
  if (setting) return existsSync(setting) ? setting : onPath(setting);
  const wrappers = foldersUpFrom(workspace.project, root).map((folder) =>
    join(folder, process.platform === 'win32' ? windowsWrapper : wrapper),
  );
  return wrappers.find(existsSync) ?? onPath(command);
}

/** The one way in which a build's program is started. */
export function commandLine(program: string, args: string[], platform = process.platform) {
  if (platform === 'win32' && /\.(cmd|bat)$/i.test(program)) {
    // Node will not start a batch file. cmd reads each word from a variable, so no path becomes part of a script.
    const words = [program, ...args];
    const variables = Object.fromEntries(
      words.map((word, i) => [`INQUEST_WORD_${i}`, `"${word.replaceAll('"', '')}"`]),
    );
    const references = Object.keys(variables).map((name) => `%${name}%`);
    return { command: 'cmd.exe', args: ['/d', '/v:off', '/c', 'call', ...references], variables };
  }
  // A wrapper that came through a zip file or from Windows has lost its right to run.
  const plain = platform === 'win32' || isExecutable(program);
  return { command: plain ? program : '/bin/sh', args: plain ? args : [program, ...args], variables: {} };
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
