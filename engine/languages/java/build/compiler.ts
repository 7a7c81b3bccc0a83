import { readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import * as z from 'zod';
import type { Probe } from '../../../process/probe';
import { decodeText } from '../../../workspace/decode';
import { ProblemError } from '../../../workspace/problem-error';
import { jdkCure, majorOf } from '../jvm/jdk';
import { compileProbe } from '../jvm/probe-classes';
import { startJvm } from '../jvm/start-jvm';
import type { Toolchain } from '../jvm/toolchain';
import type { JavaProject } from './java-project';

/** `shape` changes when other files may have to be compiled again: with a signature or a constant, not with a body. */
export const compiledFileSchema = z.object({ shape: z.string(), classes: z.array(z.string()) });

const compilationSchema = z.object({
  errors: z.array(z.object({ file: z.string(), line: z.int(), code: z.string(), message: z.string() })),
  /** By source. What annotation processors wrote is under the empty name. */
  files: z.record(z.string(), compiledFileSchema),
  /** For a job with no `output`: the classes by their binary names, in Base64. */
  kept: z.record(z.string(), z.string()),
});
export type Compilation = z.infer<typeof compilationSchema>;
export type CompileError = Compilation['errors'][number];

/** The probe asks for the text of each source that the compiler picks for itself. */
const messageSchema = z.union([compilationSchema, z.object({ wanted: z.string() })]);

interface CompileJob {
  /** By path. */
  sources: Record<string, string>;
  /** Folders of classes that are compiled already. */
  classes: string[];
  /** A folder. Default: the classes stay in memory. */
  output?: string;
  /** Where to look for sources that those need, in code with no build. */
  sourcePath?: string[];
  /** Text that stands in for files found there. */
  unsaved?: Record<string, string>;
}

const compileSeconds = 900;
const keptFlags = /^(-parameters$|-A|--enable-preview$|--add-(modules|exports|opens)=|-proc:|-XDstringConcat)/;

/** The JDK's compiler in a process that stays warm. It starts at first use, and again after `rest`. */
export class Compiler {
  private probe?: Promise<Probe<z.infer<typeof messageSchema>>>;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly toolchain: Toolchain,
    private readonly project: JavaProject,
  ) {}

  compile({ sources, classes, output, sourcePath = [], unsaved = {} }: CompileJob): Promise<Compilation> {
    return this.inTurn(async () => {
      const { libraries, compileOnly } = this.project;
      const classpath = [...classes, ...libraries.map(({ path }) => path), ...compileOnly];
      const flags = this.flags();
      this.probe ??= compileProbe(this.toolchain, ['common', 'compiler']).then((folder) =>
        startJvm(this.toolchain, messageSchema, { mainClass: 'inquest.compiler.Main', classpath: [folder] }),
      );
      const probe = await this.probe;
      probe.send({ sources, classpath, output, sourcePath, unsaved, flags });
      for (;;) {
        const arrival = await probe.next(compileSeconds);
        if (arrival.kind !== 'message') break;
        if (!('wanted' in arrival.message)) return arrival.message;
        probe.send({ text: this.savedText(arrival.message.wanted) });
      }
      this.probe = undefined;
      const cause = `The Java compiler stopped: ${probe.output.split('\n').slice(0, 6).join('\n')}`;
      throw new ProblemError(
        'build-failed',
        cause,
        'Check that `java.home` names the JDK that the project builds with.',
      );
    });
  }

  /** Takes over the process of one that has no more jobs. */
  inherit(earlier: Compiler): void {
    if (earlier.toolchain.jdk.home !== this.toolchain.jdk.home) return;
    this.queue = earlier.inTurn(async () => {
      [this.probe, earlier.probe] = [earlier.probe, undefined];
    });
  }

  rest(): Promise<void> {
    return this.inTurn(async () => {
      const probe = await this.probe?.catch(() => undefined);
      this.probe = undefined;
      await probe?.kill();
    });
  }

  /** The compiler reports a file that cannot be read. */
  private savedText(path: string): string | null {
    try {
      return decodeText(readFileSync(path), this.project.encoding);
    } catch {
      return null;
    }
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  private flags(): string[] {
    const { release, processors, compilerFlags } = this.project;
    const { major, home, foundBy } = this.toolchain.jdk;
    const level = Math.max(8, majorOf(release) || major);
    if (level > major) {
      const cause = `The project needs Java ${level}, and the JDK at ${home} (found by ${foundBy}) is ${major}.`;
      throw new ProblemError('no-jdk', cause, jdkCure.replace(/\d+/, String(level)));
    }
    const joined = compilerFlags.join('\0').replace(/(--add-\w+)\0/g, '$1=');
    return [
      // `--release` would make each small compilation several times slower, and the code runs on this JDK anyway.
      '-g',
      '-nowarn',
      '-Xlint:none',
      '-source',
      String(level),
      '-target',
      String(level),
      ...(processors.length > 0 ? ['-processorpath', processors.join(delimiter)] : major >= 23 ? ['-proc:full'] : []),
      ...joined.split('\0').filter((flag) => keptFlags.test(flag)),
    ];
  }
}
