import { stripVTControlCharacters } from 'node:util';
import type * as z from 'zod';
import { inMegabytes, limits } from '../workspace/limits';
import { type Child, type ChildOptions, type Ending, startChild } from './child';
import { ReadLog } from './read-log';

/** What comes next from a probe: a message, or the reason that no more will. */
export type Arrival<Message> =
  { kind: 'message'; message: Message } | { kind: 'ended'; ending: Ending } | { kind: 'timed-out' };

export interface ProbeOptions extends ChildOptions {
  /** For a probe that runs the user's code, that code's extension. It then says which files it opens. */
  runs?: string;
}

const messageMark = '@inquest ';
const outputMark = '\0@inquest\0';
const closingMilliseconds = 2000;

const afterMark = (line: string) => (line.startsWith(messageMark) ? line.slice(messageMark.length) : undefined);

/** A process inside the user's runtime that exchanges JSON lines with us, and prints everything else to stderr. */
export class Probe<Message> {
  private readonly child: Child;
  private readonly readLog: ReadLog | undefined;
  private readonly lines: string[] = [];
  private partial = '';
  private printed = Buffer.alloc(0);
  private ending: Ending | undefined;
  private excess: string | undefined;
  private wake = () => {};

  constructor(
    private readonly options: ProbeOptions,
    private readonly schema: z.ZodType<Message>,
    /** The JSON in a line of standard output, if the line is a message. */
    private readonly messageIn: (line: string) => string | undefined = afterMark,
  ) {
    const { scratch, runs, env = process.env } = options;
    this.readLog = scratch && runs ? new ReadLog(scratch, runs) : undefined;
    this.child = startChild({ ...options, env: { ...env, INQUEST_READ_LOG: this.readLog?.path } });
    this.child.process.stdout.setEncoding('utf8').on('data', (text: string) => this.takeIn(text));
    this.child.process.stderr.on('data', (chunk: Buffer) => {
      const kept = -limits.printedBytes;
      this.printed = Buffer.concat([this.printed, chunk.subarray(kept)]).subarray(kept);
    });
    void this.child.ended.then((ending) => {
      this.readLog?.close();
      this.ending = { ...ending, excess: this.excess };
      this.wake();
    });
  }

  /** The end of what was printed since the probe last marked a new start. */
  get output(): string {
    const cut = this.printed.length >= limits.printedBytes ? '…' : '';
    const text = (cut + this.printed.toString('utf8')).split(outputMark).at(-1) ?? '';
    return stripVTControlCharacters(text).replace(/\r\n?/g, '\n').trimEnd();
  }

  get filesRead(): string[] {
    return this.readLog?.inputs() ?? [];
  }

  send(message: object): void {
    this.child.process.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** Waits for the next message. A probe that stays silent for `seconds` is killed. */
  async next(seconds: number): Promise<Arrival<Message>> {
    let timedOut = false;
    const timer = setTimeout(() => {
      timedOut = true;
      this.child.kill();
    }, seconds * 1000);
    while (this.lines.length === 0 && !this.ending) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    clearTimeout(timer);
    this.options.signal?.throwIfAborted();
    const line = this.lines.shift();
    if (line !== undefined) return { kind: 'message', message: this.schema.parse(JSON.parse(line)) };
    return timedOut || !this.ending ? { kind: 'timed-out' } : { kind: 'ended', ending: this.ending };
  }

  /** Gives the probe a moment to tidy up after itself, then ends it and all that it started. */
  async close(): Promise<void> {
    this.child.process.stdin.end();
    const timer = setTimeout(this.child.kill, closingMilliseconds);
    await this.child.ended;
    clearTimeout(timer);
  }

  async kill(): Promise<void> {
    this.child.kill();
    await this.child.ended;
  }

  private takeIn(text: string): void {
    if (this.excess) return;
    const pieces = text.split('\n');
    pieces[0] = this.partial + pieces[0];
    this.partial = pieces.pop() ?? '';
    if (this.partial.length > limits.probeMessageBytes) {
      this.excess = `a message of over ${inMegabytes(limits.probeMessageBytes)}`;
      this.partial = '';
      this.child.kill();
    }
    for (const line of pieces) {
      const message = this.messageIn(line);
      if (message !== undefined) this.lines.push(message);
    }
    this.wake();
  }
}
