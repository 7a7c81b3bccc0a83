import { statSync } from 'node:fs';
import type { ExplainReport } from '../../reports/explain';
import { canonicalPath } from '../../workspace/paths';
import { explainFailure } from './explain-failure';
import type { ExplainOptions, ExplainRequest } from './explain-request';
import { explainSuite } from './suite/explain-suite';

/** Explains the whole suite under a folder, or the failures that a file leads to. */
export function explainPath(request: ExplainRequest, options: ExplainOptions = {}): Promise<ExplainReport> {
  return isFolder(canonicalPath(request.file, request.cwd))
    ? explainSuite(request, options)
    : explainFailure(request, options);
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
