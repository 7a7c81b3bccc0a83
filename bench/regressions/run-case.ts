import { readFileSync } from 'node:fs';
import { startChild } from '../../engine/process/child';
import { runProgram } from '../../engine/process/run-program';
import { type ExplainReport, explainReportSchema } from '../../engine/reports/explain';
import { shippedPath } from '../../engine/workspace/paths';
import { isFaulty, type RegressionCase } from './prepared-cases';

export interface Measurement {
  id: string;
  package: string;
  assertion: boolean;
  /** From 1. Infinity when the faulty function is not listed. */
  rank: number;
  /** By Ochiai alone on the same runs: how many functions score higher, and how many the same, itself included. */
  ochiai: { above: number; tied: number };
  confirmed: 'rightly' | 'wrongly' | 'no';
  confirmedSuspects: { right: number; wrong: number };
  report: ExplainReport;
  plainSeconds: number;
  firstSeconds: number;
  seconds: number;
  /** Of the processor, by Inquest and all that it started. Unlike the others, it holds on a busy machine. */
  processorSeconds: number;
  megabytes: number;
}

/** Runs `inquest explain` as a user would, from a cold start, after a plain run of the test's file. */
export async function measureCase(regression: RegressionCase, timePlainRun: boolean): Promise<Measurement> {
  const { root: cwd, explainArgs, plainRun } = regression;
  const env = { ...process.env, ...regression.env, INQUEST_MODEL: '' };
  let started = performance.now();
  const elapsed = () => (performance.now() - started) / 1000;
  const [command = '', ...plainArgs] = plainRun;
  if (timePlainRun) await runProgram({ command, args: plainArgs, cwd, env, seconds: 300 });
  const plainSeconds = timePlainRun ? elapsed() : Number.NaN;

  started = performance.now();
  const usedBefore = secondsUsedByChildren();
  const args = [shippedPath('dist', 'cli.js'), 'explain', ...explainArgs, '--json'];
  const child = startChild({ command: process.execPath, args, cwd, env });
  let [json, progress, firstSeconds, megabytes] = ['', '', Number.POSITIVE_INFINITY, 0];
  child.process.stdout.setEncoding('utf8').on('data', (text: string) => {
    json += text;
  });
  child.process.stderr.setEncoding('utf8').on('data', (text: string) => {
    progress += text;
    if (progress.includes('First ranking')) firstSeconds = Math.min(firstSeconds, elapsed());
  });
  const watch = setInterval(() => {
    megabytes = Math.max(megabytes, peakMegabytes(child.process.pid));
  }, 100);
  await child.ended;
  clearInterval(watch);
  if (!json) throw new Error(`Inquest gave no report for ${regression.id}:\n${progress}`);

  const report = explainReportSchema.parse(JSON.parse(json));
  const place = report.suspects.findIndex(({ location }) => isFaulty(regression, location));
  const confirmed = report.suspects.filter((suspect) => suspect.confirmed);
  const wrong = confirmed.filter(({ location }) => !isFaulty(regression, location)).length;
  return {
    id: regression.id,
    package: regression.package,
    assertion: report.failure?.kind === 'assertion',
    report,
    rank: place < 0 ? Number.POSITIVE_INFINITY : place + 1,
    ochiai: ochiaiPlace(regression, report),
    confirmedSuspects: { right: confirmed.length - wrong, wrong },
    confirmed: wrong > 0 ? 'wrongly' : confirmed.length > 0 ? 'rightly' : 'no',
    plainSeconds,
    firstSeconds,
    seconds: elapsed(),
    megabytes,
    processorSeconds: secondsUsedByChildren() - usedBefore,
  };
}

function ochiaiPlace(regression: RegressionCase, report: ExplainReport): Measurement['ochiai'] {
  const scores = report.spectrum?.ochiai ?? [];
  const best = Math.max(...scores.filter(({ location }) => isFaulty(regression, location)).map(({ score }) => score));
  const others = scores.filter(({ location }) => !isFaulty(regression, location));
  if (others.length === scores.length) return { above: Number.POSITIVE_INFINITY, tied: 1 };
  const count = (test: (score: number) => boolean) => others.filter(({ score }) => test(score)).length;
  return { above: count((score) => score > best), tied: 1 + count((score) => score === best) };
}

/** NaN where there is no /proc. */
function secondsUsedByChildren(): number {
  if (process.platform !== 'linux') return Number.NaN;
  const fields = readFileSync('/proc/self/stat', 'utf8').replace(/.*\) /s, '').split(' ');
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

/** 0 where there is no /proc. */
function peakMegabytes(pid: number | undefined): number {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}
