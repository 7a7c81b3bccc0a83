import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import which from 'which';

export type Desktop = { kind: 'desktop'; executable: string };
export type CodeServer = { kind: 'code-server'; executable: string; chromium: string };
export type Editor = Desktop | CodeServer;

const codeServerVersion = '4.114.0';
const { env } = process;

/** An editor that the environment names, then a desktop VS Code, then code-server, which is installed if it can be. */
export async function findEditor(): Promise<Editor | { kind: 'none'; reason: string }> {
  const desktop = env.INQUEST_VSCODE ?? (env.INQUEST_CODE_SERVER ? undefined : await findDesktop());
  if (desktop) return { kind: 'desktop', executable: desktop };

  const orDesktop = 'Or name a desktop VS Code in INQUEST_VSCODE, or set INQUEST_DOWNLOAD_VSCODE=1 to download one.';
  const chromium = env.INQUEST_CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');
  if (!chromium) {
    return { kind: 'none', reason: `Chromium is not on PATH. Install it, or set INQUEST_CHROMIUM.\n${orDesktop}` };
  }
  const executable = env.INQUEST_CODE_SERVER ?? onPath('code-server') ?? installCodeServer();
  if (executable) return { kind: 'code-server', executable, chromium };
  const reason =
    'code-server is not on PATH, and micromamba could not install it. Install one, or set INQUEST_CODE_SERVER.';
  return { kind: 'none', reason: `${reason}\n${orDesktop}` };
}

async function findDesktop(): Promise<string | undefined> {
  if (env.INQUEST_DOWNLOAD_VSCODE === '1') return downloadAndUnzipVSCode();
  if (process.platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY) return undefined;
  const launcher = onPath('code');
  const home = launcher && dirname(dirname(realpathSync(launcher)));
  return [
    '/Applications/Visual Studio Code.app/Contents/MacOS/Code',
    '/Applications/Visual Studio Code.app/Contents/MacOS/Electron',
    ...(home ? [join(home, process.platform === 'win32' ? 'Code.exe' : 'code')] : []),
  ].find((path) => existsSync(path));
}

function installCodeServer(): string | undefined {
  const prefix = join(homedir(), '.cache', 'inquest-dev', `code-server-${codeServerVersion}`);
  const executable = join(prefix, 'bin', 'code-server');
  const micromamba = onPath('micromamba');
  if (!existsSync(executable) && micromamba) {
    const args = ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', `code-server=${codeServerVersion}`];
    spawnSync(micromamba, args, { stdio: 'inherit' });
  }
  return existsSync(executable) ? executable : undefined;
}

function onPath(...names: string[]): string | undefined {
  return names.flatMap((name) => which.sync(name, { nothrow: true }) ?? [])[0];
}
