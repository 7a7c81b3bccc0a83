import { Command } from 'commander';
import { RunnerPool } from '../../engine/experiments/runner-pool';
import { runFragment } from '../../engine/features/fragments/run-fragment';
import { java } from '../../engine/languages/java/java';
import { findSandbox } from '../../engine/process/sandbox';
import { decodeText } from '../../engine/workspace/decode';
import { linesOf } from '../../engine/workspace/line-edits';
import { digestOf } from '../changes/cases';
import { medianSeconds, share } from '../changes/scores';
import { writeJsonLines } from '../common/json-lines';
import { printTable } from '../common/table';
import { layOut, mainFilesOf } from '../regressions/java/releases';

interface Options {
  release: string;
  sample: string;
  pasted?: boolean;
  answers?: string;
}

/** Shorter ones are mostly getters, which would flatter the figure. */
const leastStatements = 3;

export const javaBodiesCommand = new Command('java-bodies')
  .description("Run the bodies of a Java library's methods as selections, with no help from its tests.")
  .option(
    '--release <id>',
    'as group:name:version; it must publish its sources and tests',
    'org.apache.commons:commons-text:1.14.0',
  )
  .option('--sample <number>', 'how many methods', '60')
  .option('--pasted', 'take each body by itself, with nothing around it')
  .option('--answers <file>', "write each method's lines and last outcome")
  .action(async ({ release, sample, pasted, answers }: Options) => {
    if (!(await findSandbox()))
      throw new Error('This runs code that nobody has read, so it needs an OS sandbox. Install bubblewrap.');
    const wanted = { artifact: release.replace(/:[^:]*$/, ''), version: release.replace(/^.*:/, '') };
    const [cwd, files, syntax] = [await layOut(wanted), await mainFilesOf(wanted), await java.loadSyntax()];
    const bodies = [...files]
      .filter(([file]) => file.endsWith('.java'))
      .flatMap(([file, bytes]) => {
        const text = decodeText(bytes);
        const methods = syntax
          .definitions(text)
          .filter(({ kind, steps }) => kind === 'function' && steps.length > leastStatements);
        return methods.map(({ name, steps, endLine }) => {
          const lines = [...new Set(steps.slice(1).map(({ line }) => line))];
          return {
            id: `${name}:${endLine}`,
            file,
            text,
            lines,
            selection: { startLine: lines[0] ?? endLine, endLine: endLine - 1 },
          };
        });
      })
      .sort((a, b) => digestOf(a.id) - digestOf(b.id))
      .slice(0, Number(sample));
    const pool = new RunnerPool();
    const rows = [];
    try {
      for (const { id, file, text, lines, selection } of bodies) {
        const started = performance.now();
        const untitled = { text: linesOf(text, selection.startLine, selection.endLine), language: 'java' };
        const request = pasted ? { cwd, file: 'pasted', untitled } : { cwd, file, selection };
        const { coverage, problem, runs } = await runFragment(request, { pool, method: { records: false } });
        const ending = problem?.cause ?? runs[0]?.exception?.message ?? runs[0]?.outcome;
        rows.push({
          id,
          lines: lines.length,
          ran: coverage.executed.length,
          ending,
          milliseconds: performance.now() - started,
        });
        if (answers) writeJsonLines(answers, rows);
      }
    } finally {
      await pool.close();
    }
    const sum = (counts: number[]) => counts.reduce((total, each) => total + each, 0);
    const mean = sum(rows.map(({ ran, lines }) => ran / lines)) / rows.length;
    printTable(
      ['Methods', 'Lines that ran', 'Mean for a method', 'Methods run whole', 'Median time'],
      [
        [
          String(rows.length),
          share(sum(rows.map(({ ran }) => ran)), sum(rows.map(({ lines }) => lines))),
          `${(100 * mean).toFixed(1)}%`,
          share(rows.filter(({ ran, lines }) => ran >= lines).length, rows.length),
          medianSeconds(rows.map(({ milliseconds }) => milliseconds)),
        ],
      ],
    );
  });
