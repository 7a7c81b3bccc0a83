import { suggestOracles } from '../../../../../engine/features/oracles/suggest-oracles';
import { type Files, makeProject, pythons } from '../../../../support/project';

/** Reads and checks the first of the files. `statuses` are by expression. */
export async function verified(files: Files) {
  const overrides = { python: { interpreter: pythons.usual } };
  const report = await suggestOracles({
    cwd: makeProject(files),
    paths: Object.keys(files).slice(0, 1),
    overrides,
    verify: true,
  });
  if (report.problem) throw new Error(report.problem.cause);
  const entries = report.functions
    .flatMap(({ oracles }) => oracles)
    .map(({ expression, status, observed }) => [expression, observed ? `${status}: ${observed}` : status]);
  return {
    report,
    statuses: Object.fromEntries(entries),
    dropped: report.unread?.flatMap(({ dropped }) => dropped ?? []),
  };
}
