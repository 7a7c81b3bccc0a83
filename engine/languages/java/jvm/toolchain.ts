import { join } from 'node:path';
import type { Settings } from '../../../workspace/settings-schema';
import { type UserEnvironment, userEnvironment } from '../../../workspace/user-environment';
import type { Workspace } from '../../../workspace/workspace';
import { cachePath } from './cache';
import { findJdk, type Jdk } from './jdk';

/** What every Java process of one request runs with. */
export interface Toolchain {
  workspace: Workspace;
  settings: Settings['java'];
  jdk: Jdk;
  environment: UserEnvironment;
  signal?: AbortSignal;
}

/** Starts no process. Throws a `ProblemError` when there is no JDK. */
export function findToolchain(workspace: Workspace, signal?: AbortSignal): Toolchain {
  const settings = workspace.settings.java;
  const defaultFiles = [workspace.project, workspace.root].map((folder) => join(folder, '.env'));
  const environment = userEnvironment(workspace, settings.envFile, defaultFiles);
  const { variables } = environment;
  const jdk = findJdk(settings.home, variables);
  variables.JAVA_HOME = jdk.home;
  // Under an ASCII locale, a JVM cannot open a path with an accent.
  const locale = variables.LC_ALL || variables.LC_CTYPE || variables.LANG || 'C';
  if (/^(C|POSIX)$/.test(locale) && /[^ -~]/.test(workspace.project + cachePath())) variables.LC_ALL = 'C.UTF-8';
  return { workspace, settings, jdk, environment, signal };
}
