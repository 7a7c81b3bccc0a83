import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { whyItFailed } from './child';
import type { Containment, Sandbox } from './containment';
import { findProgram } from './find-program';
import { runProgram } from './run-program';
import { bubblewrap } from './sandboxes/bubblewrap';
import { landlock, lowIntegrity, ownNode } from './sandboxes/launcher';
import { seatbelt } from './sandboxes/seatbelt';
import { makeScratch, removeScratch } from './scratch';

export interface SandboxSearch {
  sandbox: Sandbox | undefined;
  /** Why each one that was tried before it does not work here. */
  failures: string[];
}

const trialSeconds = 60;
const writeEach = "for (const file of process.argv.slice(1)) try { fs.writeFileSync(file, '') } catch {}";
const layers = new Map<string, Promise<Sandbox | undefined>>();
let search: Promise<SandboxSearch> | undefined;

/** The strongest OS sandbox that works here. Inside many containers, bubblewrap is installed but cannot run. */
export const findSandbox = async (): Promise<Sandbox | undefined> => (await searchForSandbox()).sandbox;

export function searchForSandbox(): Promise<SandboxSearch> {
  search ??= firstThatWorks(candidates()).catch((error: unknown) => {
    search = undefined;
    throw error;
  });
  return search;
}

/** Tests, unlike other contained code, may talk to servers that they start. `layered` counts where it is seen to work. */
export async function containmentForTests(allowNetwork: boolean, layered?: string): Promise<Containment> {
  const found = await findSandbox();
  const sandbox = (found && layered && (await withLayerOver(found, layered))) || found;
  return { sandbox: (await sandbox?.admitOwnServers?.()) ?? sandbox, allowNetwork };
}

/** It takes bubblewrap 0.11, and a folder with no other disk mounted inside it. */
function withLayerOver(plain: Sandbox, folder: string): Promise<Sandbox | undefined> | undefined {
  const sandbox = plain.withLayerOver?.(folder);
  if (sandbox && !layers.has(folder)) {
    const trial = faultOf(sandbox).then((fault) => (fault ? undefined : sandbox));
    layers.set(folder, trial);
    trial.catch(() => layers.delete(folder));
  }
  return layers.get(folder);
}

function candidates(): Sandbox[] {
  if (process.platform === 'win32') return [lowIntegrity];
  const path = findProgram(process.platform === 'darwin' ? 'sandbox-exec' : 'bwrap');
  if (process.platform === 'darwin') return path ? [seatbelt(path)] : [];
  return path ? [bubblewrap(path, landlock), landlock, bubblewrap(path)] : [landlock];
}

async function firstThatWorks(sandboxes: Sandbox[]): Promise<SandboxSearch> {
  const failures = new Map<string, string>();
  for (const sandbox of sandboxes) {
    const fault = await faultOf(sandbox);
    if (!fault) return { sandbox, failures: [...failures.values()] };
    failures.set(sandbox.name, `${sandbox.name}: ${fault}`);
  }
  return { sandbox: undefined, failures: [...failures.values()] };
}

/** A sandbox is trusted only once it has been seen to let one write through and to stop another. */
async function faultOf(sandbox: Sandbox): Promise<string | undefined> {
  const folder = makeScratch();
  try {
    const writable = join(folder, 'own');
    const [inside, outside] = [join(writable, 'file'), join(folder, 'file')];
    mkdirSync(writable);
    const result = await runProgram({
      ...ownNode(['-e', writeEach, outside, inside]),
      cwd: folder,
      containment: { sandbox, allowNetwork: false },
      writable,
      seconds: trialSeconds,
    });
    if (existsSync(outside)) return 'it let a write through';
    return result.status === 0 && existsSync(inside) ? undefined : whyItFailed(result, result.stderr);
  } finally {
    await removeScratch(folder);
  }
}
