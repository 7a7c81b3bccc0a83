import { existsSync, writeFileSync } from 'node:fs';
import type { CloneAuditReport } from '../../../reports/clone-audit';
import { type Problem, schemaVersion } from '../../../reports/common';
import { readDataFile, refusal } from '../../../workspace/json-file';
import { canonicalPath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import type { CloneOptions } from '../clone-requests';
import { builtInDetector } from '../detectors/built-in';
import { type DetectorServices, withDetector } from '../detectors/choose-detector';
import { recordedDetector } from '../detectors/recorded';
import type { AuditRequest } from './audit-request';
import { examineDetector, type Subject } from './examine-detector';
import { measure, type Trial } from './measures';
import { parsePairs } from './pairs-file';
import { formatPredictions, holdsPredictions, parsePredictions } from './predictions-file';
import { rankDetectors } from './rank-detectors';
import { storedSubjects, subjectsOf } from './subjects';

type AuditOptions = CloneOptions & DetectorServices;

/** Measures how well detectors decide, and on what grounds. What the user can mend gives a `not-run` report. */
export async function auditClones(request: AuditRequest, options: AuditOptions = {}): Promise<CloneAuditReport> {
  const audit = new Audit(request, options);
  let problem: Problem | undefined;
  try {
    await audit.run();
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    problem = error.problem;
  }
  const measured = problem ? [] : [...audit.trials].map(([name, trials]) => ({ name, ...measure(trials) }));
  return {
    schemaVersion,
    kind: 'clones-audit',
    outcome: problem ? 'not-run' : 'audited',
    problem,
    source: audit.source,
    ...(problem ? { detectors: [], rankedBy: [] } : rankDetectors(measured)),
    notices: [...new Set(audit.notices)],
    warnings: audit.failures.map((failure) => failure.problem).filter((each) => each !== problem),
  };
}

class Audit {
  source: string;
  readonly trials = new Map<string, Trial[]>();
  readonly notices: string[] = [];
  readonly failures: ProblemError[] = [];

  constructor(
    private readonly request: AuditRequest,
    private readonly options: AuditOptions,
  ) {
    this.source = request.pairs ?? "the project's labels";
  }

  async run(): Promise<void> {
    const { record, cwd, detectors = [] } = this.request;
    if (record !== undefined && existsSync(canonicalPath(record, cwd))) {
      throw new ProblemError('file-exists', `${record} exists already.`, 'Record into a new file.');
    }
    const subjects = await this.readSubjects();
    const choices = detectors.length > 0 || !subjects ? detectors : [{ kind: 'built-in' } as const];
    for (const choice of choices) {
      try {
        if (choice.kind === 'recorded') await this.replay(choice.file, subjects);
        else if (!subjects) {
          const cause = `${this.source} holds predictions but no code, so no other detector can be asked.`;
          throw new ProblemError(
            'no-code',
            cause,
            `Audit a file of pairs, and add --detector recorded:${this.source}.`,
          );
        } else {
          await withDetector(choice, this.request, this.options, async (detector) => {
            this.add(detector.name, await examineDetector(detector, subjects, this.options));
            if (detector === builtInDetector && this.request.pairs) this.notices.push(fittingNotice);
          });
        }
      } catch (error) {
        // The answers of the others may have been slow or dear to get.
        if (!(error instanceof ProblemError)) throw error;
        this.failures.push(error);
      }
    }
    if (this.trials.size === 0) throw this.failures[0];
    if (record !== undefined) this.record(record);
  }

  /** Undefined for a file of predictions, which holds no code. */
  private async readSubjects(): Promise<Subject[] | undefined> {
    const { pairs, cwd } = this.request;
    if (pairs === undefined) return storedSubjects(this.request, this.notices);
    const refuse = refusal('bad-pairs', pairs, pairsFormat);
    const text = readDataFile(canonicalPath(pairs, cwd), refuse);
    if (holdsPredictions(text) || /\.[ct]sv$/i.test(pairs)) {
      await this.replay(pairs, undefined);
      return undefined;
    }
    const subjects = await subjectsOf(parsePairs(text, refuse), this.notices);
    return subjects.length > 0 ? subjects : refuse('holds no pair with a "clone" label.');
  }

  private async replay(file: string, subjects: Subject[] | undefined): Promise<void> {
    const refuse = refusal('bad-predictions', file, predictionsFormat);
    const text = readDataFile(canonicalPath(file, this.request.cwd), refuse);
    const { trials, usedSheetColumns } = parsePredictions(text, refuse, !this.request.ignoreSheetColumns);
    const ids = new Set(subjects?.map(({ id }) => id));
    for (const [model, recorded] of trials) {
      if (subjects && recorded.some(({ id }) => ids.has(id))) {
        this.add(
          model,
          await examineDetector(recordedDetector(model, recorded), subjects, { signal: this.options.signal }),
        );
        continue;
      }
      this.add(model, recorded);
      if (subjects)
        this.notices.push(`${file} names no pair of ${this.source}, so its models are measured on its own pairs.`);
      if (usedSheetColumns) {
        this.notices.push(
          `The columns sheet_human and sheet_rows of ${file} apply; --ignore-sheet-columns leaves them out.`,
        );
      }
    }
  }

  private add(name: string, trials: Trial[]): void {
    if (!trials.some(({ intact }) => intact)) {
      const cure = 'Check that it works on one pair, with `inquest clones explain`.';
      this.failures.push(new ProblemError('no-answers', `${name} had no answer for any pair.`, cure));
      return;
    }
    let unique = name;
    for (let number = 2; this.trials.has(unique); number++) unique = `${name} (${number})`;
    this.trials.set(unique, trials);
  }

  private record(file: string): void {
    try {
      writeFileSync(canonicalPath(file, this.request.cwd), formatPredictions(this.trials), { flag: 'wx' });
    } catch (error) {
      const cause = `${file} could not be written: ${(error as Error).message}.`;
      this.failures.push(new ProblemError('not-recorded', cause, 'Record into a folder that you can write to.'));
    }
  }
}

const pairsFormat =
  'Each line must be a JSON object with id, language, source, clone, and the startLine and endLine of a and b.';
const predictionsFormat =
  'Each row needs the columns pair, model, human, orig_pred and orig_conf. Those of a mutant are named as core_sim_pred is.';

const fittingNotice =
  'The built-in detector was fitted to the pairs of Abid, Cai and Jiang. If these are among them, its figures ' +
  'flatter it.';
