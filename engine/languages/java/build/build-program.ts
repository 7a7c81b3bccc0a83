import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../../process/find-program';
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
  const onPath = (name: string) => findProgram(name, { variables: environment.variables });
  const setting = settings.buildTool;
  if (setting) return existsSync(setting) ? setting : onPath(setting);
  const wrappers = foldersUpFrom(workspace.project, root).map((folder) =>
    join(folder, process.platform === 'win32' ? windowsWrapper : wrapper),
  );
  return wrappers.find(existsSync) ?? onPath(command);
}

/** A wrapper that came through a zip file or from Windows has lost its right to run. */
export const buildCommand = (program: string, args: string[]) =>
  findProgram(program) ? { command: program, args } : { command: '/bin/sh', args: [program, ...args] };
