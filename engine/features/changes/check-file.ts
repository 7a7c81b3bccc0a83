import type { Finding } from '../../experiments/checks/contest';
import type { RunnerPool } from '../../experiments/runner-pool';
import type { Definition } from '../../languages/definitions';
import type { FunctionOutline } from '../../languages/language';
import type { Runner } from '../../languages/running';
import { sandboxCure } from '../../process/containment';
import { findSandbox } from '../../process/sandbox';
import type { CheckedFile, CheckReport, FunctionVerdict } from '../../reports/check';
import { isTooLong, LimitError, limits, namingFile } from '../../workspace/limits';
import { ProblemError } from '../../workspace/problem-error';
import type { CheckOptions, CheckRequest } from './check-request';
import { type Comparison, compareFunction, type Evidence } from './compare-function';
import { groupBy, isConstructorOf } from './definition-keys';
import { withEditedImports } from './edited-imports';
import { type EditedFunction, findEdits } from './find-edits';
import { isLarge, narrowToEdit } from './narrowing/narrow-to-edit';
import { recordedEvidence } from './recorded-evidence';
import { restsOnStandIns, withRecorded } from './recorded-verdict';
import { verdictOn, withoutRuns, worstOf } from './verdicts';
import type { Versions } from './versions';

type Texts = [old: string, now: string];

export interface FileCheck extends Pick<CheckReport, 'functions' | 'notices' | 'runtime' | 'sandbox'> {
  file: CheckedFile;
}

export interface FileOptions extends CheckOptions {
  pool: RunnerPool;
  /** Only the functions of this name are run. */
  only?: string;
  onWitness?(witness: Finding): void;
}

export async function checkFile(versions: Versions, request: CheckRequest, options: FileOptions): Promise<FileCheck> {
  const { workspace, path, text, earlier } = versions;
  const names = {
    file: workspace.relative(path),
    oldFile: earlier && earlier.path !== path ? workspace.relative(earlier.path) : undefined,
  };
  const only = (rest: Omit<CheckedFile, 'file'>): FileCheck => ({
    file: { ...names, ...rest },
    functions: [],
    notices: [],
  });
  if (versions.isTest && !request.includeTests)
    return only({ state: 'test-file', reason: 'Test files are passed over.' });
  if (text === undefined) throw workspace.whyUnread(path);
  if (!earlier) return only({ state: 'new', reason: 'The file is new, so there is nothing to compare it with.' });
  if (earlier.text === text && !versions.editedImports)
    return only({ state: 'unchanged', verdict: 'preserved', reason: 'Nothing has changed.' });
  if (earlier.text.length > limits.fileBytes) throw new LimitError('too-large', `The baseline of ${names.file}`);
  const whole: Texts = [earlier.text, text];
  if (isLarge(whole)) options.onProgress?.(`Finding the edits in ${names.file}`);
  const narrowed = await narrowToEdit(whole, await versions.language.loadSyntax(), options.signal).catch(
    (error: unknown) => {
      throw error instanceof LimitError ? error.about(names.file) : error;
    },
  );
  return options.pool.use(versions.running, workspace, options.signal, async (runner) => {
    // An error is reported only from the whole text, so that it is never one that leaving statements out has made.
    const texts = narrowed === whole || (await findSyntaxError(runner, narrowed, path)) ? whole : narrowed;
    const error = texts === whole && (await findSyntaxError(runner, whole, path));
    if (error) {
      const { isCurrent } = error;
      const cause = `Line ${error.line ?? 1} of ${names.file} has a syntax error${isCurrent ? '' : ' in the baseline'}: ${error.message}.`;
      const cure = isCurrent ? 'Correct it and check again.' : 'Compare with another baseline.';
      const problem = { code: isCurrent ? 'syntax-error' : 'bad-baseline', cause, cure };
      return only({ state: isCurrent ? 'rejected' : 'not-run', problem });
    }
    const compared = { texts, wholeTexts: texts === whole ? undefined : whole };
    const { reason, ...judged } = await judgeFunctions(runner, versions, compared, request, options);
    const verdicts = judged.functions.map(({ verdict }) => verdict);
    const verdict = worstOf(reason.isDoubt ? [...verdicts, 'inconclusive'] : verdicts);
    const file: CheckedFile = { ...names, state: 'checked', verdict, reason: reason.text };
    return { ...judged, file, runtime: runner.runtime, sandbox: runner.sandbox };
  });
}

async function findSyntaxError(runner: Runner, [old, now]: Texts, path: string) {
  const current = await runner.findSyntaxError(now, path);
  const error = current ?? (await runner.findSyntaxError(old, path));
  return error && { ...error, isCurrent: current !== undefined };
}

async function judgeFunctions(
  runner: Runner,
  versions: Versions,
  { texts, wholeTexts }: Pick<Comparison, 'texts' | 'wholeTexts'>,
  request: CheckRequest,
  options: FileOptions,
) {
  const { workspace, path, language, running, earlier, neighbours } = versions;
  const syntax = await language.loadSyntax();
  const definitionsOf = (text: string) => namingFile(workspace.relative(path), () => syntax.definitions?.(text) ?? []);
  const definitions: [Definition[], Definition[]] = [definitionsOf(texts[0]), definitionsOf(texts[1])];
  const current = withEditedImports(definitions[1], versions.editedImports ?? []);
  const edits = namingFile(workspace.relative(path), () => findEdits(definitions[0], current));
  const outlines = texts.map((text) => groupBy(syntax.functions(text), ({ name }) => name));
  const outlineOf = (side: number, { name, startLine }: Definition): FunctionOutline | undefined =>
    outlines[side]?.get(name)?.find((each) => each.endLine >= startLine);
  const place = (now: Definition) => ({
    name: now.name,
    location: workspace.locate(path, now.startLine, outlineOf(1, now)?.endLine ?? now.endLine),
  });
  const lines = texts.map((text) => text.split('\n'));
  const sourceOf = (side: number, each: Definition) => lines[side]?.slice(each.startLine - 1, each.endLine).join('\n');
  const functions: FunctionVerdict[] = [
    ...edits.untouched
      .filter(([old, now]) => sourceOf(0, old) !== sourceOf(1, now))
      .map(([, now]) => ({
        ...place(now),
        ...withoutRuns('preserved', 'only comments, layout or annotations changed'),
      })),
    ...edits.removed.map(({ name }) => ({
      name,
      location: workspace.locate(path, 1),
      ...withoutRuns('inconclusive', 'it was removed, and nothing in this file shows what became of its callers'),
    })),
  ];
  const edited = edits.edited.filter((each) => options.only === undefined || each.new.name === options.only);
  if (edited.length > 0 && !runner.sandbox && (await options.allowWithoutSandbox?.()) === false) {
    const cause = 'There is no OS sandbox here, and running without one was declined.';
    throw new ProblemError('no-sandbox', cause, `${sandboxCure} Or allow it.`);
  }
  const baseline =
    neighbours && edited.length > 0 ? { path: earlier?.path ?? path, neighbours: await neighbours() } : undefined;
  const seed = request.seed ?? 0;
  const compare = async (own: Runner, each: EditedFunction, index: number) => {
    if (isTooLong(each.old) || isTooLong(each.new)) {
      const reason = `it is over ${limits.functionLines} lines long, so it was not run`;
      const evidence: Evidence = { kind: 'not-run', reason, notices: [] };
      return { each, evidence, judgement: verdictOn(each, evidence) };
    }
    options.onProgress?.(`Comparing ${each.new.name}${edited.length > 1 ? ` (${index + 1} of ${edited.length})` : ''}`);
    const isConstructorEdited = edits.edited.some((other) => isConstructorOf(other.new, each.new));
    const construction = running.constructs ? { isConstructorEdited } : undefined;
    const evidence = await compareFunction(own, {
      workspace,
      path,
      texts,
      wholeTexts,
      baseline,
      edited: each,
      construction,
      seed,
    });
    if (evidence.kind === 'ran' && evidence.witness) options.onWitness?.(evidence.witness);
    return { each, evidence, judgement: verdictOn(each, evidence) };
  };
  const { pool, signal = new AbortController().signal } = options;
  const compared = await pool.spread(runner, (work) => pool.use(running, workspace, signal, work), edited, compare);
  const open = compared.filter(
    ({ evidence }) => evidence.kind !== 'ran' || !evidence.witness || restsOnStandIns(evidence.witness),
  );
  // Tests load the whole file, so the cost of one that had to be narrowed would no longer follow the edit.
  const mayRunTests =
    open.length > 0 &&
    !options.onWitness &&
    !wholeTexts &&
    (!request.isAutomatic || (await findSandbox())?.stopsNetwork);
  const recorded = mayRunTests
    ? await recordedEvidence({
        versions,
        texts,
        definitions,
        edited: edits.edited,
        wanted: open.map(({ each }) => each),
        neighbours: baseline?.neighbours ?? {},
        isQuick: open.every(({ judgement }) => judgement.verdict === 'preserved'),
        seed,
        signal,
        onProgress: options.onProgress,
      })
    : undefined;
  for (const invented of compared) {
    const { each } = invented;
    const result = recorded?.results.get(each);
    const [old = '', now = ''] = [outlineOf(0, each.old)?.parameters, outlineOf(1, each.new)?.parameters];
    functions.push({
      ...place(each.new),
      oldName: each.old.name === each.new.name ? undefined : each.old.name,
      signature: each.old.steps[0]?.form === each.new.steps[0]?.form || old === now ? undefined : { old, new: now },
      ...(recorded && result ? withRecorded(each, invented, result, recorded.names) : invented.judgement),
    });
  }
  functions.sort((a, b) => a.location.startLine - b.location.startLine);
  const { added, unjudged } = edits;
  const names = (definitions: Definition[]) => [...new Set(definitions.map(({ name }) => name))].slice(0, 5).join(', ');
  const sentences = [
    unjudged.length > 0 &&
      `Code outside any function changed (${names(unjudged)}), and no function here shows the effect.`,
    added.length > 0 && `New, with nothing to compare: ${names(added)}.`,
    functions.length + unjudged.length + added.length === 0 && 'No function has changed.',
  ];
  return {
    functions,
    notices: [...compared.flatMap(({ evidence }) => evidence.notices), ...(recorded?.notices ?? [])],
    reason: { text: sentences.filter(Boolean).join(' ') || undefined, isDoubt: unjudged.length > 0 },
  };
}
