import { delimiter } from 'node:path';
import type * as z from 'zod';
import { type Containment, guardOrders } from '../../../process/containment';
import { Probe } from '../../../process/probe';
import { makeScratch } from '../../../process/scratch';
import type { JavaProject } from '../build/java-project';
import { type Agent, flagsOf } from './agent';
import { jdkArguments, quickStartFlags } from './launch';
import type { Toolchain } from './toolchain';

interface JvmOptions {
  mainClass: string;
  classpath: string[];
  /** Gives the JVM its flags, variables and working folder. */
  project?: JavaProject;
  /** Containment has no guards without it, and rests on the OS sandbox alone. */
  agent?: Agent;
  containment?: Containment;
  signal?: AbortSignal;
}

/** Starts a JVM whose main class talks through `inquest.common.Channel`. Its temporary folder goes when it does. */
export function startJvm<Message>(toolchain: Toolchain, schema: z.ZodType<Message>, options: JvmOptions) {
  const { settings, jdk, environment } = toolchain;
  const { project, agent, containment, signal = toolchain.signal } = options;
  const scratch = makeScratch();
  const orders = containment && guardOrders(containment);
  const ownFlags = project ? [...project.jvmFlags, ...(settings.jvmArgs ?? [])] : [];
  const inherited = ['JAVA_TOOL_OPTIONS', 'JDK_JAVA_OPTIONS'].map((name) => environment.variables[name] ?? '');
  const agentFlags = agent && [
    ...flagsOf(agent),
    ...(orders
      ? [`-Dinquest.guard=${orders.allowNetwork ? 'files' : 'all'}`, `-Dinquest.sandboxed=${orders.sandboxed}`]
      : []),
    ...(orders?.layered ? [`-Dinquest.layered=${orders.layered}`] : []),
  ];
  const args = jdkArguments(scratch, [
    ...quickStartFlags([...ownFlags, ...inherited]),
    ...ownFlags,
    ...(agentFlags ?? []),
    ...mockingAgents(options.classpath, ownFlags),
    `-Djava.io.tmpdir=${scratch}`,
    `-XX:ErrorFile=${scratch}/crash.log`,
    '-XX:-OmitStackTraceInFastThrow',
    '-cp',
    options.classpath.join(delimiter),
    options.mainClass,
  ]);
  const env = { ...environment.variables, ...project?.variables, TMPDIR: scratch, TEMP: scratch, TMP: scratch };
  const cwd = project?.workingFolder ?? scratch;
  const runs = agent && '.java';
  return new Probe({ command: jdk.java, args, cwd, env, signal, scratch, containment, runs }, schema);
}

/** An `assert` on invented inputs is no part of what callers meet, and a small heap ends a runaway call early. */
export const forInventedInputs = (project: JavaProject): JavaProject => ({
  ...project,
  jvmFlags: ['-Xmx512m', ...project.jvmFlags.filter((flag) => flag !== '-ea')],
});

/** Mockito would start a process to attach its agent, which is slow, and which contained code may not do. */
function mockingAgents(classpath: string[], ownFlags: string[]): string[] {
  if (ownFlags.some((flag) => /^-javaagent:.*(mockito|byte-buddy)/.test(flag))) return [];
  const jar = classpath.find((path) => /byte-buddy-agent-[^\\/]*\.jar$/.test(path));
  return jar ? [`-javaagent:${jar}`] : [];
}
