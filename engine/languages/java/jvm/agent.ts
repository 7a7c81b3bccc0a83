import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import type { Sandbox } from '../../../process/containment';
import { ProblemError } from '../../../workspace/problem-error';
import { fetchLibraries } from '../build/libraries';
import { cachePath, digestOf, fillOnce } from './cache';
import { compileProbe } from './probe-classes';
import type { Toolchain } from './toolchain';

export interface Agent {
  jar: string;
  /** What instrumented code calls. It goes on the boot classpath, where every class loader finds it. */
  hooks: string;
  /** The instrumenter and ASM. They get a class loader of their own, apart from any ASM of the project's. */
  classpath: string[];
}

export const agentLibraries = ['asm', 'asm-tree'].map((name) => `org.ow2.asm:${name}:9.9`);
const manifest = 'Manifest-Version: 1.0\nPremain-Class: inquest.hooks.Premain\nCan-Retransform-Classes: true\n';

export async function prepareAgent(toolchain: Toolchain): Promise<Agent> {
  const [libraries, hooks] = await Promise.all([
    fetchLibraries(toolchain, agentLibraries),
    compileProbe(toolchain, ['hooks']),
  ]);
  const classes = await compileProbe(toolchain, ['agent'], [hooks, ...libraries]);
  const folder = await fillOnce(cachePath('probes', `manifest-${digestOf(manifest)}`), (draft) =>
    writeFileSync(join(draft, 'agent.jar'), zipSync({ 'META-INF/MANIFEST.MF': strToU8(manifest) })),
  );
  return { jar: join(folder, 'agent.jar'), hooks, classpath: [classes, ...libraries] };
}

export const flagsOf = ({ hooks, jar, classpath }: Agent): string[] => [
  `-Xbootclasspath/a:${hooks}`,
  `-javaagent:${jar}`,
  `-Dinquest.agent=${classpath.join(delimiter)}`,
];

/** The guards need a library, which may be out of reach. An OS sandbox contains the code without them. */
export function agentWherePossible(toolchain: Toolchain, sandbox: Sandbox | undefined): Promise<Agent | undefined> {
  return prepareAgent(toolchain).catch((error: unknown) => {
    if (sandbox?.stopsNetwork && error instanceof ProblemError) return undefined;
    throw error;
  });
}
