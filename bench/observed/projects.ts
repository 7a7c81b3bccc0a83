import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runProgram } from '../../engine/process/run-program';
import { findSandbox } from '../../engine/process/sandbox';
import { installPackages } from '../common/npm-packages';
import { fetchLibrary, javaLibrary, type Library, libraries, pythonLibrary } from '../oracle-checks/libraries';

/** A library with no tests. One with no release comes from `--data`. */
export interface Project extends Partial<Library> {
  name: string;
  source: string;
  /** The Maven artifacts that it depends on. */
  needs?: string[];
}

export const projects: Project[] = [
  pythonLibrary('click==8.1.7', 'click'),
  { name: 'hono', source: 'src' },
  { ...javaLibrary('org.apache.commons:commons-text:1.12.0'), needs: ['org.apache.commons:commons-lang3:3.14.0'] },
  pythonLibrary('inflection==0.5.1', 'inflection'),
  pythonLibrary('humanize==4.11.0', 'humanize'),
  pythonLibrary('python-stdnum==1.20', 'stdnum'),
  pythonLibrary('boltons==24.1.0', 'boltons'),
  pythonLibrary('cleo==2.1.0', 'cleo'),
  ...libraries,
];

const nodeTools = [
  'typescript@5.9.3',
  'vitest@3.2.4',
  'vite@6.3.6',
  '@stryker-mutator/core@9.0.1',
  '@stryker-mutator/vitest-runner@9.0.1',
];

/** Lends a copy that may be written to, with a test runner and no tests. */
export async function withProject<T>(
  project: Project,
  data: string | undefined,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  if (!(await findSandbox())) throw new Error('This runs code that nobody has read, so it needs an OS sandbox.');
  const { name, source, release, registry, needs = [] } = project;
  const from = release && registry ? await fetchLibrary({ name, source, release, registry }) : data;
  if (!from) throw new Error(`${name} publishes no source. Give a checkout of it as --data.`);
  const folder = mkdtempSync(join(tmpdir(), 'observed-'));
  try {
    const isCode = (path: string) => !/[\\/]tests?([\\/]|$)|\.test\.\w+$/.test(path.slice(from.length));
    cpSync(join(from, source), join(folder, source), { recursive: true, filter: isCode });
    if (registry === 'pypi') {
      for (const each of readdirSync(from).filter((file) => file.endsWith('.dist-info')))
        cpSync(join(from, each), join(folder, each), { recursive: true });
      writeFileSync(join(folder, 'pyproject.toml'), '[tool.pytest.ini_options]\npythonpath = ["."]\n');
      mkdirSync(join(folder, 'tests'));
    } else if (registry === 'maven') {
      const dependencies = needs.map((each) => each.replace(/(.+):(.+):(.+)/, dependency)).join('');
      const pom = readFileSync(join(from, 'pom.xml'), 'utf8').replace(
        '<dependencies>',
        `<dependencies>${dependencies}`,
      );
      writeFileSync(join(folder, 'pom.xml'), pom);
    } else {
      writeFileSync(join(folder, 'package.json'), '{ "type": "module", "devDependencies": { "vitest": "3" } }\n');
      writeFileSync(join(folder, '.gitignore'), 'node_modules\n');
      if (existsSync(join(from, 'tsconfig.json')))
        writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
      symlinkSync(await installPackages(nodeTools), join(folder, 'node_modules'), 'junction');
    }
    await runProgram({ command: 'git', args: ['init', '-q'], cwd: folder });
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const dependency = '<dependency><groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version></dependency>';
const compilerOptions = { target: 'ES2022', module: 'ESNext', moduleResolution: 'Bundler', strict: true };
