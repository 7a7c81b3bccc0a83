import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import * as z from 'zod';
import type { SettingsLayer } from '../../engine/workspace/settings-schema';

export interface EditorSettings {
  cwd: string;
  /** The workspace's folders by name, for `${workspaceFolder:name}`. */
  folders: Map<string, string>;
  activeInterpreter: string | undefined;
  /** A setting's value where the user has set it. A default must not win over inquest.json. */
  setByUser(name: string): unknown;
}

/** By their keys in inquest.json: Inquest's own settings, which win over that file. */
export const ownSettings: Record<string, string> = {
  'python.interpreter': 'inquest.python.interpreter',
  'node.runtime': 'inquest.node.runtime',
  'java.home': 'inquest.java.home',
  'java.buildTool': 'inquest.java.buildTool',
  'budgets.modelRuns': 'inquest.model.runs',
  'budgets.modelTokens': 'inquest.model.tokenCap',
};

/** The same for other extensions' settings, which yield to it. */
export const borrowedSettings: Record<string, string[]> = {
  'python.interpreter': ['python.defaultInterpreterPath'],
  'python.framework': ['python.testing.unittestEnabled'],
  'python.testArgs': ['python.testing.pytestArgs', 'python.testing.unittestArgs'],
  'python.envFile': ['python.envFile'],
  'node.runtime': ['vitest.nodeExecutable'],
  'java.home': ['java.configuration.runtimes'],
};

export const editorSettingNames = [
  ...Object.values(ownSettings),
  ...Object.values(borrowedSettings).flat(),
  'python.testing.pytestEnabled',
];

/** Sorts the editor's settings into those that win over inquest.json and those that yield to it. */
export function settingsLayers(editor: EditorSettings): { overrides: SettingsLayer; fallbacks: SettingsLayer } {
  const read = <Value>(name: string, schema: z.ZodType<Value>) => schema.safeParse(editor.setByUser(name)).data;
  const expanded = z.string().transform((text) => expand(text, editor));
  const path = z.string().trim().min(1).pipe(expanded);

  const envFile = read(
    'python.envFile',
    path.transform((file) => resolve(editor.cwd, file)),
  );
  const defaultInterpreter = read('python.defaultInterpreterPath', path);
  const unittestOnly =
    read('python.testing.unittestEnabled', z.boolean()) && !read('python.testing.pytestEnabled', z.boolean());
  const jdks = read('java.configuration.runtimes', z.array(z.object({ path, default: z.boolean().optional() })));
  return {
    overrides: {
      python: present({ interpreter: read('inquest.python.interpreter', path) }),
      node: present({ runtime: read('inquest.node.runtime', path) }),
      java: present({ home: read('inquest.java.home', path), buildTool: read('inquest.java.buildTool', path) }),
      budgets: present({
        modelRuns: read('inquest.model.runs', z.int().min(1).max(20)),
        modelTokens: read('inquest.model.tokenCap', z.int().positive()),
      }),
    },
    fallbacks: {
      python: present({
        // `python` is that setting's way of saying that nothing was chosen.
        interpreter: editor.activeInterpreter ?? (defaultInterpreter === 'python' ? undefined : defaultInterpreter),
        framework: unittestOnly ? ('unittest' as const) : undefined,
        testArgs: unittestOnly
          ? djangoArguments(read('python.testing.unittestArgs', z.array(expanded)))
          : read('python.testing.pytestArgs', z.array(expanded)),
        envFile: envFile && existsSync(envFile) ? envFile : undefined,
      }),
      node: present({ runtime: read('vitest.nodeExecutable', path) }),
      java: present({ home: jdks?.find((jdk) => jdk.default)?.path }),
    },
  };
}

/** That setting holds options either of `unittest discover`, which are of no use here, or of `manage.py test`. */
function djangoArguments(all: string[] = []): string[] | undefined {
  const option = /^--(settings|pythonpath|testrunner|tag|exclude-tag)(=|$)/;
  const awaitsValue = (word = '') => option.test(word) && !word.includes('=');
  const kept = all.filter((word, index) => word === '--keepdb' || option.test(word) || awaitsValue(all[index - 1]));
  return kept.length > 0 ? kept : undefined;
}

function expand(text: string, { cwd, folders }: EditorSettings): string {
  return text.replace(/^~(?=[\\/])/, homedir).replace(/\$\{(\w+)(?::([^}]+))?\}/g, (whole, name, argument) => {
    if (name === 'workspaceFolder' || name === 'workspaceRoot')
      return argument ? (folders.get(argument) ?? whole) : cwd;
    if (name === 'env') return process.env[argument] ?? '';
    return name === 'userHome' ? homedir() : whole;
  });
}

/** A key that is there but undefined would hide the next layer's value. */
function present<Fields extends object>(fields: Fields): Partial<Fields> {
  const kept: Partial<Fields> = {};
  for (const key in fields) if (fields[key] !== undefined) kept[key] = fields[key];
  return kept;
}
