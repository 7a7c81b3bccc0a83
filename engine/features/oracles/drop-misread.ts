import { goesAgainst, mayBeMisread } from '../../experiments/assertions/misreadings';
import { passingCalls } from '../../experiments/recorded/record-tests';
import type { Oracle } from '../../languages/oracle-tree';
import type { TestInfo } from '../../languages/testing';
import { linesOf } from '../../workspace/line-edits';
import { ProblemError } from '../../workspace/problem-error';
import type { SuggestedFile, Suggestion } from './suggestion';

/** The file without the suggestions for which there is a reason, whose sentences then count as unread. */
export function withoutMisread(file: SuggestedFile, reasons: Map<Suggestion, string>): SuggestedFile {
  const dropped = file.functions.flatMap(({ target, suggestions }) =>
    suggestions
      .filter((each) => reasons.has(each))
      .map((each) => ({
        function: target.qualifiedName,
        sentence: each.report.sentence,
        location: each.report.sentenceLocation,
        dropped: { expression: each.report.expression, reason: reasons.get(each) ?? '' },
      })),
  );
  const functions = file.functions
    .map((each) => ({ ...each, suggestions: each.suggestions.filter((one) => !reasons.has(one)) }))
    .filter(({ suggestions }) => suggestions.length > 0);
  return { ...file, functions, unread: [...dropped, ...(file.unread ?? [])] };
}

/** The project's tests say what it means its code to do. They run only if there is a violation to weigh. */
export async function withoutRefutedByTests(file: SuggestedFile, signal: AbortSignal): Promise<SuggestedFile> {
  const isInQuestion = ({ oracle, report }: Suggestion) => report.status === 'violated' && mayBeMisread(oracle);
  const accused = file.functions.filter(({ suggestions }) => suggestions.some(isInQuestion));
  if (accused.length === 0) return file;
  try {
    const named = accused.map(({ target }) => ({ ...target, name: target.qualifiedName }));
    const calls = await passingCalls({ ...file, seed: 0, signal }, named);
    const syntax = await file.language.loadSyntax();
    // A test that would pass with the error too says nothing against it.
    const swallows = (place: TestInfo['definition'], oracle: Oracle) => {
      if (!place || oracle.kind !== 'throws') return false;
      const text = file.workspace.read(place.file) ?? '';
      const test = syntax
        .definitions(text)
        .findLast(({ startLine, endLine }) => startLine <= place.line + 1 && place.line <= endLine);
      return test !== undefined && /\b(except|catch|suppress)\b/.test(linesOf(text, place.line, test.endLine));
    };
    const reasons = new Map<Suggestion, string>();
    for (const [watch, { target, suggestions }] of accused.entries()) {
      const all = suggestions.map(({ oracle }) => oracle);
      for (const each of suggestions.filter(isInQuestion)) {
        const found = calls.find(
          ({ call, definition }) =>
            call.watch === watch && goesAgainst(call, each.oracle, all, target) && !swallows(definition, each.oracle),
        );
        if (found) reasons.set(each, `It fails on a call in ${found.test}, which passes.`);
      }
    }
    return withoutMisread(file, reasons);
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof ProblemError)) throw error;
    return {
      ...file,
      notices: [...file.notices, `The violations were not held against the project's tests. ${error.message}`],
    };
  }
}
