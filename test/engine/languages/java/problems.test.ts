import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { diagnose } from '../../../../engine/features/doctor/diagnose';
import type { SettingsLayer } from '../../../../engine/workspace/settings-schema';
import { explain } from '../../../support/explain';
import { hasJava, looseProject, pomWith } from '../../../support/java';
import { checkout, makeProject } from '../../../support/project';

const file = 'src/test/java/OneTest.java';
const passing = { [file]: 'class OneTest { @org.junit.jupiter.api.Test void one() {} }' };

async function problemIn(root: string, java: SettingsLayer['java'] = {}): Promise<string> {
  const { outcome, problem } = await explain(root, file, { overrides: { java } });
  expect(outcome).toBe('not-run');
  return `${problem?.code}: ${problem?.cause} ${problem?.cure}`;
}

describe('with no JDK', () => {
  it('a Java test says where one was looked for, and the doctor still checks the rest', async () => {
    const root = makeProject({ ...passing, 'old/release': 'JAVA_VERSION="1.8.0_412"', 'old/bin/javac': '' });
    expect(await problemIn(root, { home: 'src' })).toMatch(
      /^no-jdk: .*`java.home` setting.*holds no JDK.*Install a JDK/,
    );
    const { checks } = await diagnose({ cwd: root, overrides: { java: { home: 'old' } } });
    expect(checks.find(({ name }) => name === 'JDK')).toMatchObject({
      status: 'missing',
      cure: expect.stringContaining('11'),
    });
    expect(checks.find(({ name }) => name === 'Python')?.status).toBe('found');
  });
});

describe.runIf(hasJava)('Java that cannot run names the cause and the cure', () => {
  it('for a compile error', async () => {
    const root = await looseProject({ [file]: passing[file].replace('{}', '{\n int count = "two"; }') });
    expect(await problemIn(root)).toMatch(/^syntax-error: .*OneTest.java:2: incompatible types.*Correct it/);
  });

  it('for a dependency that cannot be had', async () => {
    const root = makeProject({ ...passing, 'pom.xml': pomWith().replace('5.11.4', '0.0.1') });
    expect(await problemIn(root, { buildArgs: ['--offline'] })).toMatch(
      /^missing-module: Maven could not get.*junit-jupiter.*0\.0\.1.*test-compile` works/s,
    );
  });

  it('for a build tool that is not there', async () => {
    const root = makeProject({ ...passing, 'build.gradle': '' });
    expect(await problemIn(root, { buildTool: 'absent' })).toMatch(
      /^no-build-tool: .*absent was not found.*Install Gradle/,
    );
  });

  it('for another test framework, or none', async () => {
    const root = makeProject({ ...passing, 'lib/testng-7.10.2.jar': '' });
    expect(await problemIn(root)).toMatch(/^unknown-runner: .*TestNG.*only JUnit/);
    expect(await problemIn(makeProject(passing))).toMatch(/^unknown-runner: JUnit is not among.*`java.classpath`/);
  });

  it('for a flag that the JVM refuses', async () => {
    expect(await problemIn(await looseProject(passing), { jvmArgs: ['-XX:+Nonsense'] })).toMatch(
      /^runner-failed: The JVM stopped.*Nonsense.*`java.jvmArgs`/s,
    );
  });
});

it.runIf(hasJava)('the doctor shows the JDK, the build and JUnit', async () => {
  const { checks } = await diagnose({ cwd: join(checkout, 'examples', 'java-maven') });
  const shown = checks.map(({ status, name, detail }) => `${status} ${name}: ${detail}`).join('\n');
  expect(shown).toMatch(/found JDK: \d+.*\nfound Maven: .*mvn.* jars\nfound JUnit: JUnit 5\.11\.4/);
});
