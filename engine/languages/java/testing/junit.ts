import { basename } from 'node:path';
import { ProblemError } from '../../../workspace/problem-error';
import type { JavaProject } from '../build/java-project';

export interface JUnit {
  /** As a person would say it: `JUnit 5.11.4`. */
  name: string;
  /** The jars that the JUnit Platform needs, and that a build adds only as it runs tests. */
  missing: string[];
}

/** Runs JUnit 3 and 4 in a project that has no JUnit Platform of its own. */
const ownPlatform = '1.11.4';

/** The parts of the platform work together only at one version, so all follow the project's own. */
export function findJUnit({ libraries, tool }: JavaProject): JUnit {
  const versionOf = (artifact: string) => {
    const jar = new RegExp(`^${artifact}-(\\d.*)\\.jar$`);
    return libraries.map(({ path }) => jar.exec(basename(path))?.[1]).find(Boolean);
  };
  const standalone = versionOf('junit-platform-console-standalone');
  if (standalone) return { name: `JUnit ${jupiterFor(standalone)}`, missing: [] };
  const [jupiter, four] = [versionOf('junit-jupiter-api'), versionOf('junit') ?? versionOf('junit-dep')];
  const ownEngine = versionOf('junit-platform-engine');
  if (!jupiter && !four && !ownEngine) {
    const cause = versionOf('testng')
      ? 'The project tests with TestNG, and Inquest runs only JUnit 4 and later.'
      : "JUnit is not among the project's test dependencies.";
    const cure =
      tool === 'no build'
        ? "Put JUnit's jars in `lib`, or name them in `java.classpath` in inquest.json."
        : `Add \`org.junit.jupiter:junit-jupiter\` to the ${tool} build, and write the test with it.`;
    throw new ProblemError('unknown-runner', cause, cure);
  }
  const platform = ownEngine ?? versionOf('junit-platform-commons') ?? ownPlatform;
  const needed = [
    ...['launcher', 'engine', 'commons'].map((part) => `org.junit.platform:junit-platform-${part}:${platform}`),
    'org.opentest4j:opentest4j:1.3.0',
    'org.apiguardian:apiguardian-api:1.1.2',
    ...(jupiter ? [`org.junit.jupiter:junit-jupiter-engine:${jupiter}`] : []),
    ...(four ? [`org.junit.vintage:junit-vintage-engine:${jupiterFor(platform)}`] : []),
  ].filter((id) => !versionOf(id.split(':')[1] ?? ''));
  // The platform refuses a JUnit before 4.12, whose tests the last JUnit 4 runs unchanged.
  const tooOld = four && /^(3\.|4\.(\d|1[01])\b)/.test(four);
  return {
    name: `JUnit ${jupiter ?? four ?? `Platform ${platform}`}`,
    missing: [...(tooOld ? ['junit:junit:4.13.2', 'org.hamcrest:hamcrest-core:1.3'] : []), ...needed],
  };
}

/** Until JUnit 6, platform 1.x went with Jupiter 5.x. */
const jupiterFor = (platform: string) => platform.replace(/^1\./, '5.');
