import { dirname } from 'node:path';
import { whyItFailed } from '../process/child';
import { type ProgramResult, runProgram } from '../process/run-program';
import { ProblemError } from './problem-error';

const seconds = 20;
/** A hook is given these for its own repository, and they would mislead git in a submodule. */
const placeVariables = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR', 'GIT_PREFIX'];
const [mostAnswers, longestAnswer] = [400, 200_000];
const answers = new Map<string, Buffer>();

/** Asks git about the repository whose top is this folder. A failure is a `ProblemError`, and never an answer. */
export class Git {
  constructor(
    readonly repository: string,
    readonly signal?: AbortSignal,
  ) {}

  /** `task` completes "git could not". */
  async run(task: string, args: string[]): Promise<Buffer> {
    const result = await this.start(args);
    if (result.status !== 0) throw this.failure(task, result);
    return result.stdout;
  }

  /** For a question about an object by its id, whose answer never changes. Each save would ask it again. */
  async recall(task: string, args: string[]): Promise<Buffer> {
    const key = [this.repository, ...args].join('\0');
    const answer = answers.get(key) ?? (await this.run(task, args));
    answers.delete(key);
    if (answer.length <= longestAnswer) answers.set(key, answer);
    if (answers.size > mostAnswers) answers.delete(answers.keys().next().value ?? '');
    return answer;
  }

  async list(task: string, args: string[]): Promise<string[]> {
    return (await this.run(task, args)).toString('utf8').split('\0').filter(Boolean);
  }

  /** For a command that says "there is none" by ending with status 1. */
  async find(task: string, args: string[]): Promise<string | undefined> {
    const result = await this.start(args);
    if (result.status !== 0 && result.status !== 1) throw this.failure(task, result);
    return result.status === 0 ? result.stdout.toString('utf8').trim() : undefined;
  }

  private start(args: string[]): Promise<ProgramResult> {
    const { repository: cwd, signal } = this;
    const inherited = Object.entries(process.env).filter(([name]) => !placeVariables.includes(name));
    // Past a damaged `.git`, git would go on to answer for a repository further up.
    const env = { ...Object.fromEntries(inherited), GIT_CEILING_DIRECTORIES: dirname(cwd), GIT_TERMINAL_PROMPT: '0' };
    const options = ['--no-optional-locks', '--literal-pathspecs'];
    return runProgram({ command: 'git', args: [...options, ...args], cwd, env, signal, seconds });
  }

  private failure(task: string, result: ProgramResult): ProblemError {
    const wasStopped = result.status === null && !result.error;
    const why =
      wasStopped && !result.excess ? `it was ended, or took over ${seconds} s` : whyItFailed(result, result.stderr);
    const cure = result.error
      ? 'Install git, and put it on PATH.'
      : wasStopped
        ? 'Check that `git status` is quick there, and ignore large folders that it does not track.'
        : result.stderr.includes('safe.directory')
          ? 'If you trust this repository, run that command.'
          : 'In a partial or shallow clone, fetch what it lacks. Otherwise `git fsck` shows what is damaged.';
    const cause = `git could not ${task} in ${this.repository}: ${why.replace(/\s+/g, ' ').replace(/\.$/, '')}.`;
    return new ProblemError('no-git', cause, cure);
  }
}
