// Finds what the Java tests need, and hands it to them in variables that test/support/java.ts reads.
import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { cache } from './setup.mjs';

/** Gives the warning to repeat once the tests have run, if some of them cannot. */
export async function findTestJava() {
  const { default: which } = await import('which');
  const { env } = process;
  const find = (command) => which.sync(command, { nothrow: true }) ?? '';
  // macOS has a `javac` that only offers to install one.
  const hasJdk = spawnSync(env.JAVA_HOME ? join(env.JAVA_HOME, 'bin', 'javac') : 'javac', ['-version']).status === 0;
  env.INQUEST_TEST_MAVEN = hasJdk ? find('mvn') : '';
  env.INQUEST_TEST_GRADLE = hasJdk ? find(env.INQUEST_TEST_GRADLE || 'gradle') : '';
  // The examples have no wrapper. Gradle's own folder, unlike a conda environment's, holds nothing else.
  if (env.INQUEST_TEST_GRADLE) env.PATH = [dirname(realpathSync(env.INQUEST_TEST_GRADLE)), env.PATH].join(delimiter);
  env.INQUEST_CACHE_DIR ??= join(cache, 'inquest');
  const gaps = !env.INQUEST_TEST_MAVEN
    ? [`THE TESTS THAT RUN JAVA ARE PASSED OVER: they need ${hasJdk ? 'Maven' : 'a JDK and Maven'} on PATH.`]
    : [
        env.INQUEST_TEST_GRADLE ? [] : 'THE GRADLE TESTS ARE PASSED OVER: none is on PATH or in INQUEST_TEST_GRADLE.',
        env.INQUEST_TEST_JDKS ? [] : 'THE TESTS ON OTHER JDKS ARE PASSED OVER: INQUEST_TEST_JDKS names none.',
      ].flat();
  if (gaps.length === 0) return undefined;
  const warning = `\n${gaps.join('\n')}\n`;
  console.error(warning);
  if (env.INQUEST_REQUIRE_JAVA === '1') process.exit(1);
  return warning;
}
