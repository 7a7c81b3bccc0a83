import { basename, extname } from 'node:path';
import * as z from 'zod';
import { languageOf } from '../../../languages/languages';
import { Probe } from '../../../process/probe';
import { clip, clipStart } from '../../../reports/clip';
import { describeIssues } from '../../../workspace/json-file';
import { ProblemError } from '../../../workspace/problem-error';
import type { CodeFunction, Detector, FunctionPair, Judgement } from './detector';

interface CommandOptions {
  /** The program and its arguments. No shell reads them. */
  argv: [string, ...string[]];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** How long one answer may take. */
  seconds: number;
  onNotice(notice: string): void;
}

const protocolVersion = 1;
const protocolCure = 'It gets a pair on each line, and must answer with a line such as {"id": 1, "score": 0.9}.';

const answerSchema = z
  .object({
    id: z.coerce.number().optional(),
    score: z.number().min(0).max(1).optional(),
    clone: z.union([z.boolean(), z.literal([0, 1]).transform(Boolean)]).optional(),
    error: z.string().nullish(),
  })
  .refine(
    ({ score, clone, error }) => (score ?? clone ?? error ?? undefined) !== undefined,
    'It needs "score", "clone" or "error"',
  );

/** A program of the user's that reads a pair a line and answers each with a line. It stays up until `close`. */
export class CommandDetector implements Detector {
  readonly name: string;
  readonly origin = 'model';
  readonly budget = 400;
  private probe: Probe<unknown> | undefined;
  private lastId = 0;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: CommandOptions) {
    this.name = options.argv
      .map((word) => basename(word))
      .join(' ')
      .replace(/\s+/g, ' ')
      .slice(0, 60);
  }

  judge(pairs: readonly FunctionPair[], signal?: AbortSignal): Promise<(Judgement | undefined)[]> {
    // Callers take turns, or one would read the answers of another.
    const answers = this.turn.then(() => this.exchange(pairs, signal));
    this.turn = answers.catch(() => this.close());
    return answers;
  }

  async close(): Promise<void> {
    const { probe } = this;
    this.probe = undefined;
    await probe?.close();
  }

  private async exchange(pairs: readonly FunctionPair[], signal?: AbortSignal): Promise<(Judgement | undefined)[]> {
    signal?.throwIfAborted();
    this.probe ??= this.start();
    const { probe } = this;
    const waiting = new Map(pairs.map((_, at) => [this.lastId + at + 1, at]));
    for (const { a, b } of pairs)
      probe.send({ version: protocolVersion, id: ++this.lastId, a: toWire(a), b: toWire(b) });
    const answers: (Judgement | undefined)[] = pairs.map(() => undefined);
    const stop = (): void => void probe.kill();
    signal?.addEventListener('abort', stop);
    try {
      while (waiting.size > 0) {
        const { id = waiting.keys().next().value ?? 0, score, clone, error } = await this.nextAnswer(probe);
        const at = waiting.get(id) ?? this.fail(`answered for the id ${id}, which was not waiting.`, protocolCure);
        waiting.delete(id);
        const belief = score ?? Number(clone);
        if (error || Number.isNaN(belief))
          this.options.onNotice(`${this.name} has no answer for a pair: ${clip(error ?? '', 200)}`);
        else answers[at] = { clone: clone ?? belief >= 0.5, score: belief };
      }
      return answers;
    } catch (error) {
      signal?.throwIfAborted();
      throw error;
    } finally {
      signal?.removeEventListener('abort', stop);
    }
  }

  private start(): Probe<unknown> {
    const {
      argv: [command, ...args],
      cwd,
      env,
    } = this.options;
    // Python holds back what it prints to a pipe, which would look like a hang.
    return new Probe({ command, args, cwd, env: { ...env, PYTHONUNBUFFERED: '1' } }, z.unknown(), plainJsonLines);
  }

  private async nextAnswer(probe: Probe<unknown>): Promise<z.infer<typeof answerSchema>> {
    const { seconds, argv } = this.options;
    const arrival = await probe.next(seconds).catch((error: unknown) => {
      if (!(error instanceof SyntaxError)) throw error;
      return this.fail(`printed a line that is not JSON (${error.message}).`, protocolCure);
    });
    if (arrival.kind === 'message') {
      const answer = answerSchema.safeParse(arrival.message);
      if (answer.success) return answer.data;
      const line = clip(JSON.stringify(arrival.message), 200);
      return this.fail(`answered ${line}. ${describeIssues(answer.error)}`, protocolCure);
    }
    const printed = probe.output
      ? ` It last printed:\n${clipStart(probe.output.split('\n').slice(-8).join('\n'), 1000)}`
      : '';
    if (arrival.kind === 'timed-out') {
      const cure =
        'It must answer each line as it comes, with a JSON object, and flush. --detector-timeout allows longer.';
      return this.fail(`gave no answer within ${seconds} s.${printed}`, cure);
    }
    const { error, status, signal, excess } = arrival.ending;
    if (error)
      return this.fail(
        `could not be started: ${error.message}.`,
        `Check that ${argv[0]} is a program on PATH, or give its path.`,
      );
    if (excess) return this.fail(`sent ${excess}.`, `It must end each answer with a new line. ${protocolCure}`);
    const ending = status === null ? `was ended by ${signal}` : `exited with status ${status}`;
    return this.fail(
      `${ending} before it had answered.${printed}`,
      `It must keep reading until its input ends. ${protocolCure}`,
    );
  }

  private fail(what: string, cure: string): never {
    throw new ProblemError('detector-failed', `The detector \`${this.name}\` ${what}`, cure);
  }
}

/** Libraries print as they load, so only a line that opens an object is taken for an answer. */
const plainJsonLines = (line: string): string | undefined =>
  line.trimStart().startsWith('{') ? line.trim() : undefined;

const toWire = ({ path, source }: CodeFunction) => ({
  language: /^\.[cm]?jsx?$/i.test(extname(path))
    ? 'javascript'
    : languageOf(path)?.name.toLowerCase().match(/^\w+/)?.[0],
  source,
});
