import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findEditor } from './find-editor';
import { launch } from './launch';
import { Workbench } from './workbench';

export const checkout = fileURLToPath(new URL('../../..', import.meta.url));
export const vsix = process.env.INQUEST_VSIX ?? join(checkout, 'inquest.vsix');

/** A workspace folder: its files by relative path, or a folder of the checkout to copy. */
export type Project = Record<string, string> | string;

export interface Session {
  workbench: Workbench;
  /** The absolute path of something in the workspace, given from its folder's name on. `bin` leads the editor's PATH. */
  path(relative: string): string;
  /** The absolute path of a file of the installed Inquest. */
  installed(relative: string): string;
  /** Changes the workspace's settings on disk. */
  configure(settings: object): void;
  close(): Promise<void>;
}

export interface SessionOptions {
  projects: Record<string, Project>;
  /** Folders of more extensions to package and install. */
  extensions?: string[];
  userSettings?: object;
}

/** Opens a real editor, with inquest.vsix installed, on an untrusted workspace with a root for each project. */
export async function openSession(options: SessionOptions): Promise<Session> {
  const editor = await findEditor();
  if (editor.kind === 'none') throw new Error(editor.reason);
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'inquest-editor-')));
  const remove = () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  const path = (relative: string) => join(scratch, 'projects', relative);
  try {
    for (const [name, project] of Object.entries(options.projects)) writeProject(path(name), project);
    const workspace = path('demo.code-workspace');
    const folders = Object.keys(options.projects).map((name) => ({ path: name }));
    writeFileSync(workspace, JSON.stringify({ folders }));

    const others = (options.extensions ?? []).map((folder, index) => pack(folder, join(scratch, `${index}.vsix`)));
    const vsixFiles = [join(scratch, 'inquest.vsix'), ...(await Promise.all(others))];
    cpSync(vsix, join(scratch, 'inquest.vsix'));
    const profile = join(scratch, 'profile');
    const window = await launch(editor, {
      profile,
      workspace,
      vsixFiles,
      bin: path('bin'),
      settings: options.userSettings,
    });
    const workbench = new Workbench(window.page);
    await workbench.ready().catch((error: unknown) => window.close().then(() => Promise.reject(error)));
    const configure = (settings: object) => writeFileSync(workspace, JSON.stringify({ folders, settings }));
    const extensions = join(profile, 'extensions');
    const own = readdirSync(extensions).find((name) => /\.inquest-\d/.test(name)) ?? '';
    const installed = (relative: string) => join(extensions, own, relative);
    return { workbench, path, installed, configure, close: () => window.close().finally(remove) };
  } catch (error) {
    remove();
    throw error;
  }
}

export function writeProject(folder: string, project: Project): void {
  if (typeof project === 'string') cpSync(join(checkout, project), folder, { recursive: true });
  else {
    for (const [file, text] of Object.entries(project)) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), text);
    }
  }
}

async function pack(cwd: string, packagePath: string): Promise<string> {
  const { createVSIX } = await import('@vscode/vsce');
  await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
  return packagePath;
}
