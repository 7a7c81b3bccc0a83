import { RunnerPool } from '../../engine/experiments/runner-pool';
import { runFragment } from '../../engine/features/fragments/run-fragment';
import type { RunReport } from '../../engine/reports/run';
import type { Method } from './baselines';

export interface Snippet {
  id: string;
  kind: string;
  source: string;
  language: string;
}

export interface Result {
  snippet: Snippet;
  report: RunReport;
  milliseconds: number;
}

export interface Setting {
  /** An empty folder. */
  cwd: string;
  interpreter: string;
}

/** Runs each snippet as an untitled buffer, in one warm interpreter. */
export async function measure(snippets: Snippet[], method: Method, { cwd, interpreter }: Setting): Promise<Result[]> {
  const pool = new RunnerPool();
  const run = (text: string, language: string) =>
    runFragment(
      { cwd, file: 'snippet', untitled: { text, language }, overrides: { python: { interpreter } } },
      { pool, method, allowWithoutSandbox: async () => false },
    );
  const results: Result[] = [];
  try {
    const { problem } = await run('print(warm.up)', snippets[0]?.language ?? 'python');
    if (problem) throw new Error(`${problem.cause} ${problem.cure}`);
    for (const snippet of snippets) {
      const start = performance.now();
      const report = await run(snippet.source, snippet.language);
      results.push({ snippet, report, milliseconds: performance.now() - start });
      if (results.length % 50 === 0) console.error(`  ${results.length} of ${snippets.length}`);
    }
  } finally {
    await pool.close();
  }
  return results;
}
