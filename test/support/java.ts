import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { fetchLibraries } from '../../engine/languages/java/build/libraries';
import { describeProject } from '../../engine/languages/java/build/project';
import { java } from '../../engine/languages/java/java';
import { findToolchain } from '../../engine/languages/java/jvm/toolchain';
import { createJavaRunner } from '../../engine/languages/java/testing/test-runner';
import type { TestRunner } from '../../engine/languages/testing';
import type { SettingsLayer } from '../../engine/workspace/settings-schema';
import { Workspace } from '../../engine/workspace/workspace';
import { checkout, type Files, makeProject } from './project';

/** scripts/test-java.mjs sets these, and says loudly what is missing. `hasJava` means a JDK and Maven. */
export const hasJava = Boolean(process.env.INQUEST_TEST_MAVEN);
export const gradle = (hasJava && process.env.INQUEST_TEST_GRADLE) || undefined;
export const otherJdks = hasJava ? (process.env.INQUEST_TEST_JDKS?.split(',').filter(existsSync) ?? []) : [];

/** The example's pom, with JUnit 5, and with more settings for Surefire. */
export const pomWith = (surefire = ''): string =>
  readFileSync(join(checkout, 'examples/java-maven/pom.xml'), 'utf8').replace(
    '</plugin>',
    `<configuration>${surefire}</configuration></plugin>`,
  );

export function createRunner(root: string, file: string, settings: SettingsLayer['java'] = {}): Promise<TestRunner> {
  const path = join(root, file);
  const workspace = new Workspace({ cwd: root, overrides: { java: settings } }, java.projectOf(dirname(path)));
  return createJavaRunner(workspace, path, new AbortController().signal);
}

/** Loads a file's tests, and those of its neighbours, in a JVM that ends with the test. */
export async function openTests(root: string, file: string, settings?: SettingsLayer['java'], others: string[] = []) {
  const runner = await createRunner(root, file, settings);
  onTestFinished(() => runner.close?.());
  const session = await runner.open({ files: [file, ...others].map((each) => join(root, each)), seed: 0 });
  onTestFinished(() => session.close());
  return session;
}

/** A project with no build, whose settings name JUnit 5's jars. It costs no start of Maven. */
export async function looseProject(files: Files, more: string[] = []): Promise<string> {
  const example = join(checkout, 'examples/java-maven');
  const toolchain = findToolchain(new Workspace({ cwd: example }, example));
  const { libraries } = await describeProject(toolchain, example);
  const fetched = more.length > 0 ? await fetchLibraries(toolchain, more) : [];
  const settings = { java: { classpath: [...libraries.map(({ path }) => path), ...fetched] } };
  return makeProject({ ...files, 'inquest.json': JSON.stringify(settings) });
}
