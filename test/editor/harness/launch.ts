import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron, chromium, type Page } from 'playwright-core';
import type { CodeServer, Desktop, Editor } from './find-editor';

export interface Launch {
  /** An empty folder for the editor's settings and extensions. code-server's launcher cannot take spaces in it. */
  profile: string;
  /** A .code-workspace file. It opens untrusted. */
  workspace: string;
  vsixFiles: string[];
  /** A folder whose programs come before the system's. */
  bin: string;
  settings?: object;
}

export interface Window {
  page: Page;
  close(): Promise<void>;
}

const viewport = { width: 1360, height: 1000 };

/** No network, no pop-ups, and menus and dialogs drawn in the page, where a test can reach them. */
const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'typescript.disableAutomaticTypeAcquisition': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'git.enabled': false,
  // A lens that comes late moves the lines under the pointer.
  'inquest.assertions.observeLens': false,
  'files.autoSave': 'off',
  'files.simpleDialog.enable': true,
  'editor.minimap.enabled': false,
  'editor.quickSuggestions': { other: 'off' },
  'window.titleBarStyle': 'custom',
  'window.menuStyle': 'custom',
  'window.dialogStyle': 'custom',
  'security.workspace.trust.startupPrompt': 'never',
  'security.workspace.trust.banner': 'never',
  'security.workspace.trust.untrustedFiles': 'open',
};

/** Installs the packages into a new profile and opens one window on the workspace. */
export async function launch(editor: Editor, options: Launch): Promise<Window> {
  const user = join(options.profile, 'data', 'User');
  mkdirSync(user, { recursive: true });
  writeFileSync(join(user, 'settings.json'), JSON.stringify({ ...quietSettings, ...options.settings }));
  const folders = ['--user-data-dir', dirname(user), '--extensions-dir', join(options.profile, 'extensions')];
  const install = options.vsixFiles.flatMap((file) => ['--install-extension', file]);
  const start = editor.kind === 'desktop' ? startDesktop.bind(null, editor) : startCodeServer.bind(null, editor);
  const window = await start(options, folders, install);
  window.page.setDefaultTimeout(60_000);
  return window;
}

/** A test must reach neither the developer's model nor the editor that it may have been started from. */
function cleanEnvironment(...path: string[]): Record<string, string> {
  const inherited = Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) =>
      value === undefined || /^(OPENAI_|INQUEST_(?!CACHE_DIR)|VSCODE_|ELECTRON_|NODE_OPTIONS$)/.test(name)
        ? []
        : [[name, value]],
    ),
  );
  // An editor that was not started from a command line takes its PATH from a login shell instead.
  return { ...inherited, VSCODE_CLI: '1', PATH: [...path, process.env.PATH].join(delimiter) };
}

async function startDesktop(editor: Desktop, { workspace, bin }: Launch, folders: string[], install: string[]) {
  const env = cleanEnvironment(bin);
  // On Windows the command line is a .cmd file, which only a shell may start.
  const shell = process.platform === 'win32';
  const quote = (word: string) => (shell ? `"${word}"` : word);
  const cli = resolveCliPathFromVSCodeExecutablePath(editor.executable);
  execFileSync(quote(cli), [...folders, ...install].map(quote), { env, shell });
  const flags = ['--no-sandbox', '--disable-updates', '--skip-welcome', '--use-inmemory-secretstorage'];
  const app = await _electron.launch({
    executablePath: editor.executable,
    args: [...flags, ...folders, workspace],
    env,
  });
  const page = await app.firstWindow();
  await page.setViewportSize(viewport);
  // Closing in the usual way would stop to ask about unsaved files.
  const close = () => app.evaluate(({ app }) => app.exit()).catch(() => {});
  return { page, close };
}

async function startCodeServer(editor: CodeServer, options: Launch, folders: string[], install: string[]) {
  const { profile, workspace } = options;
  const env = {
    // It brings its own Node.
    ...cleanEnvironment(options.bin, dirname(editor.executable)),
    EXTENSIONS_GALLERY: '{}',
    XDG_DATA_HOME: profile,
    XDG_CONFIG_HOME: profile,
  };
  const common = ['--config', join(profile, 'config.yaml'), ...folders];
  execFileSync(editor.executable, [...common, ...install], { env });
  const flags = '--auth none --bind-addr 127.0.0.1:0 --disable-telemetry --disable-update-check --disable-proxy';
  // The launcher is a script that does not `exec`, so the whole group has to be ended.
  const server = spawn(editor.executable, [...common, ...flags.split(' ')], { env, detached: true });
  let running = true;
  const stopServer = () => {
    process.off('exit', stopServer);
    if (running && server.pid && server.exitCode === null) process.kill(-server.pid, 'SIGKILL');
    running = false;
  };
  process.on('exit', stopServer);
  try {
    const [url, browser] = await Promise.all([address(server), launchChromium(editor.chromium)]);
    // The driver closes the browser when the tests are interrupted.
    browser.once('disconnected', stopServer);
    const page = await browser.newPage({ viewport, permissions: ['clipboard-read', 'clipboard-write'] });
    await page.goto(`${url}?${new URLSearchParams({ workspace })}`, { timeout: 120_000 });
    return { page, close: () => browser.close().finally(stopServer) };
  } catch (error) {
    stopServer();
    throw error;
  }
}

function launchChromium(executablePath: string) {
  const args = ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  return chromium.launch({ executablePath, args });
}

function address(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = '';
    const read = (chunk: Buffer) => {
      output = (output + chunk).slice(-4000);
      const url = /listening on (http:\S+)/.exec(output)?.[1];
      if (url) resolve(url);
    };
    server.stdout?.on('data', read);
    server.stderr?.on('data', read);
    server.once('exit', () => reject(new Error(`code-server ended before it listened:\n${output}`)));
  });
}
