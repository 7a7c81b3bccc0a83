import fs from 'node:fs';
import { createRequire, register } from 'node:module';
import { basename, join, normalize } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Pass, probeImport, scratch, stubModule } from '../channel';
import { refuse } from '../guard';
import { mountCompilerDisk, whileCompilingAsync } from '../loading/compiler-disk';
import { isDraft, isOwnSource, staleFiles, textToRun } from '../loading/sources';

type PluginContainer = Record<'load' | 'transform', (...args: unknown[]) => unknown>;
interface ViteServer {
  pluginContainer: PluginContainer;
  /** Since Vite 6. */
  environments?: Record<string, { pluginContainer: PluginContainer }>;
  moduleGraph: { onFileChange(path: string): void };
}
interface Project {
  config: {
    runner?: string;
    include: string[];
    globalSetup?: string[];
    includeTaskLocation?: boolean;
    disableConsoleIntercept?: boolean;
    snapshotOptions: { updateSnapshot: string };
  };
  vite?: ViteServer;
  server: ViteServer;
}
interface Vitest {
  config: Project['config'];
  projects: Project[];
  _fsCache?: { defineCacheKeyGenerator(generate: () => false): void };
  start(filters: string[]): Promise<unknown>;
}
interface VitestApi {
  parseCLI?(args: string[]): { options: object };
  createVitest(mode: 'test', options: object, overrides: object): Promise<Vitest>;
}

let vitest: Vitest | undefined;
let current: Pass | undefined;

export async function runVitest(pass: Pass): Promise<undefined> {
  vitest ??= await startVitest(pass);
  for (const path of staleFiles(pass)) {
    for (const project of vitest.projects)
      (project.vite ?? project.server).moduleGraph.onFileChange(path.replaceAll('\\', '/'));
  }
  current = pass;
  await vitest.start([pass.file]).catch((error: { code?: string }) => {
    if (error.code !== 'VITEST_FILES_NOT_FOUND') throw error;
  });
  return undefined;
}

/** It runs once for each Vitest, and not for each run. */
export const hasGlobalSetup = (started = vitest): boolean =>
  started !== undefined && [started, ...started.projects].some(({ config }) => config.globalSetup?.length);

async function startVitest(pass: Pass): Promise<Vitest> {
  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' });
  mountCompilerDisk();
  if (pass.containment) keepConfigInScratch();
  const api: VitestApi = await import(pathToFileURL(join(pass.runner, 'dist', 'node.js')).href);
  const options = {
    ...(pass.runnerArgs.length > 0 ? api.parseCLI?.(['vitest', ...pass.runnerArgs]).options : {}),
    run: true,
    watch: false,
    ui: false,
    api: false,
    cache: false,
    update: false,
    bail: 0,
    allowOnly: true,
    coverage: { enabled: false },
    typecheck: { enabled: false },
    reporters: [{}],
    outputFile: undefined,
    // Other processes open the files of the module cache, so it cannot lie on the compilers' private disk.
    ...(isAtLeast(pass, '5')
      ? { fsModuleCache: false }
      : { experimental: { fsModuleCachePath: join(scratch, 'vitest') } }),
  };
  // Vite reads no file outside the project by itself.
  const outside = isDraft(pass) ? { server: { fs: { strict: false } } } : {};
  const started = await api.createVitest('test', options, { cacheDir: join(scratch, 'vite'), ...outside });
  // It would run in this process, which Vitest needs unguarded.
  if (hasGlobalSetup(started) && pass.containment?.sandboxed === false)
    refuse("run Vitest's globalSetup with no OS sandbox");
  // Vitest 4 lets no option overrule a project that turns the cache on. A key of `false` keeps a module out of it.
  if (!isAtLeast(pass, '5')) started._fsCache?.defineCacheKeyGenerator(() => false);
  started.config.snapshotOptions.updateSnapshot = 'none';
  for (const [index, project] of started.projects.entries()) {
    const { config } = project;
    config.runner = stubModule(`vitest-runner-${index}.mjs`, runnerSource(pass, config.runner));
    Object.assign(config, { includeTaskLocation: true, disableConsoleIntercept: true });
    if (index === 0 && isDraft(pass)) config.include = [pass.file.replaceAll('\\', '/')];
    putPluginsOnCompilerDisk(project.vite ?? project.server, () => current ?? pass);
  }
  // A plugin would not reach the projects of a workspace, and all of them read their files here.
  fs.promises.readFile = new Proxy(fs.promises.readFile, {
    async apply(target, self, args) {
      const saved = await Reflect.apply(target, self, args);
      const path = normalize(String(args[0]));
      const isModule = current && typeof saved === 'string' && isOwnSource(current, path);
      return current && isModule ? textToRun(current, path, saved) : saved;
    },
  });
  return started;
}

function putPluginsOnCompilerDisk(server: ViteServer, pass: () => Pass): void {
  for (const { pluginContainer } of server.environments ? Object.values(server.environments) : [server]) {
    for (const [name, idPosition] of [
      ['load', 0],
      ['transform', 1],
    ] as const) {
      pluginContainer[name] = new Proxy(pluginContainer[name], {
        apply(target, self, args) {
          const file = normalize(String(args[idPosition]));
          const work = () => Reflect.apply(target, self, args);
          return isOwnSource(pass(), file) ? whileCompilingAsync({ pass, file }, work) : work();
        },
      });
    }
  }
}

function isAtLeast(pass: Pass, least: string): boolean {
  const { version } = createRequire(__filename)(join(pass.runner, 'package.json'));
  return version.localeCompare(least, 'en', { numeric: true }) >= 0;
}

function runnerSource(pass: Pass, own: string | undefined): string {
  const [name, file] = isAtLeast(pass, '4.1') ? ['TestRunner', 'index.js'] : ['VitestTestRunner', 'runners.js'];
  const base = pathToFileURL(own ?? join(pass.runner, 'dist', file)).href;
  return `${probeImport}
import { ${own ? 'default' : name} as Base } from ${JSON.stringify(base)};
export default probe.extendVitestRunner(Base, globalThis);`;
}

/** Vite writes its compiled configuration into the project and imports it from there, which containment forbids. */
function keepConfigInScratch(): void {
  const { mkdir, writeFile } = fs.promises;
  const isCompiledConfig = /\.timestamp-[\w-]+\.mjs$/;
  const hook = `export const resolve = (specifier, context, next) =>
    ${isCompiledConfig}.test(specifier) ? { url: specifier, format: 'module', shortCircuit: true } : next(specifier);
  export const load = async (url, context, next) => ${isCompiledConfig}.test(url)
    ? next(new URL(url.split('/').pop(), import.meta.url).href, context) : next(url, context);`;
  let registered = false;
  fs.promises.mkdir = new Proxy(mkdir, {
    apply: (target, self, args) =>
      basename(String(args[0])) === '.vite-temp' ? Promise.resolve() : Reflect.apply(target, self, args),
  });
  fs.promises.writeFile = async (path, text, options) => {
    if (!isCompiledConfig.test(String(path))) return writeFile(path, text, options);
    stubModule(basename(String(path)), String(text));
    if (!registered) register(pathToFileURL(stubModule('config-hooks.mjs', hook)));
    registered = true;
  };
}
