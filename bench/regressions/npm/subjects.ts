export type Runner = 'node' | 'vitest';

/** An npm package whose releases ship their tests, and what those need that the releases leave out. */
export interface Subject {
  name: string;
  oldest: string;
  newest: string;
  runner: Runner;
  /** The files whose functions may be put back. */
  source: RegExp;
  /** What the tests need beyond the package's own dependencies. */
  packages: string[];
  files?: Record<string, string>;
}

const commonJsSource = /^(lib\/.*|[\w-]+)\.js$/;
const browserLikeVitest = `export default ${JSON.stringify({
  // node_modules is a link that leads out of the project.
  server: { fs: { strict: false } },
  test: { globals: true, environment: 'jsdom', setupFiles: ['vitest-webgl-canvas-mock'] },
})};`;

export const subjects: Subject[] = [
  {
    ...{ name: 'find-my-way', oldest: '8.2.2', newest: '9.10.2', runner: 'node', source: commonJsSource },
    packages: ['proxyquire@2', 'rfdc@1'],
  },
  {
    ...{ name: 'fast-json-stringify', oldest: '6.0.0', newest: '8.0.0', runner: 'node', source: commonJsSource },
    packages: ['is-my-json-valid@2'],
  },
  {
    ...{ name: 'fastify', oldest: '5.1.0', newest: '5.8.0', runner: 'node', source: commonJsSource },
    packages: ['proxyquire@2', 'split2@4', 'undici@6', 'fastify-plugin@5', 'ajv@8', 'fluent-json-schema@6'],
  },
  {
    ...{ name: 'maplibre-gl', oldest: '5.10.0', newest: '5.24.2', runner: 'vitest', source: /^src\/.*\.ts$/ },
    packages: ['vitest@4.1.12', 'jsdom@26', 'nise@6', 'vitest-webgl-canvas-mock@1'],
    // Its test script names the second.
    files: { 'vitest.config.mjs': browserLikeVitest, 'vitest.config.unit.ts': browserLikeVitest },
  },
];

export function subjectNamed(name: string): Subject {
  const subject = subjects.find((each) => each.name === name);
  if (!subject) throw new Error(`${name} is not one of ${subjects.map((each) => each.name).join(', ')}.`);
  return subject;
}
