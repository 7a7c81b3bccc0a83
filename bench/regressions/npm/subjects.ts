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

const development: Subject[] = [
  {
    name: 'find-my-way',
    oldest: '8.2.2',
    newest: '9.10.2',
    runner: 'node',
    source: commonJsSource,
    packages: ['proxyquire@2', 'rfdc@1'],
  },
  {
    name: 'fast-json-stringify',
    oldest: '6.0.0',
    newest: '8.0.0',
    runner: 'node',
    source: commonJsSource,
    packages: ['is-my-json-valid@2'],
  },
  {
    name: 'fastify',
    oldest: '5.1.0',
    newest: '5.8.0',
    runner: 'node',
    source: commonJsSource,
    packages: ['proxyquire@2', 'split2@4', 'undici@6', 'fastify-plugin@5', 'ajv@8', 'fluent-json-schema@6'],
  },
  {
    name: 'maplibre-gl',
    oldest: '5.10.0',
    newest: '5.24.2',
    runner: 'vitest',
    source: /^src\/.*\.ts$/,
    packages: ['vitest@4.1.12', 'jsdom@26', 'nise@6', 'vitest-webgl-canvas-mock@1'],
    // Its test script names the second.
    files: { 'vitest.config.mjs': browserLikeVitest, 'vitest.config.unit.ts': browserLikeVitest },
  },
];

const onNode = (name: string, oldest: string, newest: string, packages: string): Subject => ({
  name,
  oldest,
  newest,
  runner: 'node',
  source: commonJsSource,
  packages: packages.split(' '),
});

/** The ranker's third stage is fitted to these, so none of them is measured. */
const training = [
  onNode('light-my-request', '6.1.0', '6.8.4', 'end-of-stream express@4 form-auto-content form-data formdata-node'),
  onNode('pino-pretty', '13.0.0', '13.2.0', '@jsumners/assert-match pino@9 rimraf@3 semver'),
  onNode('@fastify/swagger', '9.4.0', '9.9.5', 'fastify@5 @apidevtools/swagger-parser@10 fluent-json-schema qs'),
  onNode('@fastify/multipart', '9.0.3', '10.1.9', 'fastify@5 concat-stream form-data noop-stream pump readable-stream'),
  onNode('@fastify/cors', '10.0.2', '11.4.3', 'fastify@5 cors'),
  onNode('@fastify/jwt', '9.0.4', '10.2.10', 'fastify@5 @fastify/cookie'),
  onNode('@fastify/send', '3.3.1', '4.2.1', 'after supertest@6'),
  onNode('pino', '9.13.0', '10.4.0', '@matteo.collina/tspl execa@5 flush-write-stream proxyquire split2 strip-ansi@6'),
  onNode('@fastify/static', '8.1.0', '11.0.0', 'fastify@5 @fastify/compress concat-stream pino@9 proxyquire'),
  onNode('@fastify/reply-from', '12.2.0', '12.6.5', 'fastify@5 @fastify/formbody form-data nock@13 proxyquire split2'),
  onNode('@fastify/cookie', '11.0.1', '11.1.5', 'fastify@5 sinon'),
  onNode('@fastify/middie', '9.0.2', '9.3.6', 'fastify@5 cors helmet serve-static'),
  onNode('@fastify/compress', '8.0.1', '9.2.0', 'fastify@5 JSONStream adm-zip'),
];

const earlier = (name: string, oldest: string, newest: string): Subject[] =>
  development.filter((subject) => subject.name === name).map((subject) => ({ ...subject, oldest, newest }));

/** Releases that the development cases did not come from. */
const fresh = [
  ...earlier('find-my-way', '8.2.2', '9.7.0'),
  ...earlier('fast-json-stringify', '6.0.0', '7.3.11'),
  ...earlier('fastify', '5.1.0', '5.7.1'),
];

/** By the name of their manifest in cases/. */
export const subjectSets = { typescript: development, 'typescript-training': training, 'typescript-fresh': fresh };

export function subjectNamed(name: string, subjects = Object.values(subjectSets).flat()): Subject {
  const subject = subjects.find((each) => each.name === name);
  if (!subject) throw new Error(`${name} is not one of ${subjects.map((each) => each.name).join(', ')}.`);
  return subject;
}
