import { schemaVersion } from '../../reports/common';
import type { OraclesReport } from '../../reports/oracles';
import type { SuggestedFile } from './suggestion';

export function buildReport(files: SuggestedFile[], how: { verified?: boolean; model?: string } = {}): OraclesReport {
  const functions = files.flatMap(({ path, workspace, functions }) =>
    functions.map(({ target, suggestions }) => ({
      name: target.qualifiedName,
      location: workspace.locate(path, target.startLine, target.endLine),
      oracles: suggestions.map(({ report }) => report),
    })),
  );
  const isContradicted = functions.some(({ oracles }) => oracles.some(({ status }) => status === 'violated'));
  return {
    schemaVersion,
    kind: 'oracles',
    outcome: isContradicted ? 'contradicted' : 'suggested',
    functions,
    unread: files.flatMap(({ unread = [] }) => unread).filter(({ dropped }) => dropped || files.length === 1),
    read: { files: files.length, functions: files.reduce((sum, { documented }) => sum + documented, 0) },
    verified: how.verified ?? false,
    model: how.model,
    notices: [...new Set(files.flatMap(({ notices }) => notices))],
  };
}
