import { ProblemError } from '../workspace/problem-error';

/** A program to start, with all of its variables. */
export interface Launch {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

export interface Limits {
  writable: string;
  allowNetwork: boolean;
  /** Only for an inner sandbox: the outer one has put a layer over this folder. */
  layered?: string;
}

/** What the system itself holds a process to. Every one of them stops writes outside one folder. */
export interface Sandbox {
  name: 'bubblewrap' | 'landlock' | 'sandbox-exec' | 'low-integrity';
  stopsNetwork: boolean;
  wrap(launch: Launch, limits: Limits): Launch;
  /** A folder that each process may change, as its changes go to a layer of its own that ends with it. */
  layered?: string;
  withLayerOver?(folder: string): Sandbox;
  /** For a sandbox that cannot tell a test's own servers from others by itself. The result serves for a short while. */
  admitOwnServers?(): Promise<Sandbox>;
}

/** Keeps code from writing outside its scratch folder and from reaching outside services. */
export interface Containment {
  sandbox: Sandbox | undefined;
  allowNetwork: boolean;
}

/** What a probe's guard is told, so that it refuses whatever the sandbox beneath it does not stop. */
export interface GuardOrders {
  allowNetwork: boolean;
  /** Child processes, sockets and native code lead nowhere. */
  sandboxed: boolean;
  writesStopped: boolean;
  layered?: string;
}

export const guardOrders = ({ sandbox, allowNetwork }: Containment): GuardOrders => ({
  allowNetwork,
  sandboxed: sandbox !== undefined && (sandbox.stopsNetwork || allowNetwork),
  writesStopped: sandbox !== undefined,
  layered: sandbox?.layered,
});

const cures: Partial<Record<NodeJS.Platform, string>> = {
  linux: 'Use Linux 5.13 or later with Landlock turned on, or install bubblewrap and allow it to make namespaces.',
  darwin: 'Start Inquest outside any other sandbox, as sandbox-exec cannot run inside one.',
};

export const sandboxCure = cures[process.platform] ?? 'Run Inquest on Linux, as in WSL 2 or a dev container.';

/** The run would not have shown what the code does, so there is no answer. */
export class NativeCodeProblem extends ProblemError {
  constructor(action: string) {
    const cause = `The code needs to ${action}, which could write files or reach services, and no sandbox here stops that.`;
    super('native-code', cause, sandboxCure);
  }

  /** As a verdict gives its reason. */
  get asClause(): string {
    return this.message.replace('The code', 'it').slice(0, -1);
  }

  /** Every guard words its refusal of native code alike. */
  static among(refused: string[] = []): NativeCodeProblem | undefined {
    const action = refused.find((each) => each.startsWith('run native code'));
    return action === undefined ? undefined : new NativeCodeProblem(action);
  }
}
