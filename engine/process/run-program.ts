import { inMegabytes, limits } from '../workspace/limits';
import { type ChildOptions, type Ending, startChild } from './child';

export interface ProgramResult extends Ending {
  stdout: Buffer;
  stderr: string;
}

/** Runs a short helper such as git. One that overruns its time or its output is killed, and so has no status. */
export async function runProgram(options: ChildOptions & { seconds?: number; input?: string }): Promise<ProgramResult> {
  const child = startChild(options);
  const timer = setTimeout(child.kill, (options.seconds ?? 20) * 1000);
  const chunks: Buffer[] = [];
  let size = 0;
  let stderr = '';
  child.process.stdout.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size > limits.programOutputBytes) child.kill();
    else chunks.push(chunk);
  });
  child.process.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-4000);
  });
  child.process.stdin.end(options.input);
  const ending = await child.ended;
  clearTimeout(timer);
  options.signal?.throwIfAborted();
  const result = { ...ending, stdout: Buffer.concat(chunks), stderr };
  if (size <= limits.programOutputBytes) return result;
  return { ...result, status: null, excess: `over ${inMegabytes(limits.programOutputBytes)} of output` };
}
