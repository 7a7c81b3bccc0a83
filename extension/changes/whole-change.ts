import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import * as vscode from 'vscode';
import type { CheckReport, Verdict } from '../../engine/reports/check';
import { schemaVersion } from '../../engine/reports/common';
import { isInside, portablePath } from '../../engine/workspace/paths';
import type { Services } from '../services';
import type { Outcome } from '../worker/engine-client';
import { currentText, rootPaths } from '../workspace/documents';
import { workspaceRequest } from '../workspace/workspace-request';
import type { StoredBaselines } from './baseline-store';
import { checkpointOf, type FileBaseline } from './baselines';
import type { CheckOptions } from './checker';

/** What has changed in one folder. The paths of its report count from there. */
export interface Part {
  cwd: string;
  against: FileBaseline;
  report: CheckReport;
}

/** The workspace's folders, and the open files outside them that the checkpoint took in. */
export function placesOf({ refactoring }: StoredBaselines): { cwd: string; paths: string[] }[] {
  const roots = rootPaths();
  const outermost = roots.filter((root) => !roots.some((other) => other !== root && isInside(root, other)));
  const kept = Object.entries(refactoring?.texts ?? {});
  const lone = kept.filter(
    ([path, text]) => !roots.some((root) => isInside(path, root)) && existsSync(path) && currentText(path) !== text,
  );
  return [
    ...outermost.map((cwd) => ({ cwd, paths: ['.'] })),
    ...lone.map(([path]) => ({ cwd: dirname(path), paths: [path] })),
  ];
}

/** Compares every folder with the checkpoint. */
export async function checkWhole(
  { engine, sandbox, verdicts }: Services,
  state: StoredBaselines,
  options: CheckOptions,
): Promise<Outcome<Part[]>> {
  const parts: Part[] = [];
  for (const { cwd, paths } of placesOf(state)) {
    const against = await checkpointOf(cwd, { state }, verdicts.checker.saves, currentText);
    const request = { ...(await workspaceRequest(cwd, vscode.Uri.file(cwd))), paths, baseline: against.baseline };
    const allowed = { ...options, allowWithoutSandbox: () => sandbox.allow() };
    const outcome = await engine.run('check', { ...request, withBaselineText: true }, allowed);
    if (outcome.kind !== 'done') return outcome;
    parts.push({ cwd, against, report: outcome.report });
  }
  return { kind: 'done', report: parts };
}

/** One report of them all, whose paths count from `cwd`. Its functions are in the order of the parts. */
export function joined(parts: Part[], cwd: string): CheckReport {
  const moved = parts.map(({ cwd: own, report }) => {
    const move = (file: string) => portablePath(cwd, resolve(own, file)) || '.';
    const { problem } = report;
    const files =
      problem && report.files.length === 0 ? [{ file: '.', state: 'not-run' as const, problem }] : report.files;
    return {
      files: files.map((each) => ({ ...each, file: move(each.file) })),
      functions: report.functions.map((each) => ({
        ...each,
        location: { ...each.location, file: move(each.location.file) },
        oldFile: each.oldFile && move(each.oldFile),
      })),
    };
  });
  const files = moved.flatMap((each) => each.files);
  const verdicts = files.map(({ verdict, problem }) => (problem ? 'inconclusive' : verdict));
  const worst = (['changed', 'inconclusive'] satisfies Verdict[]).find((each) => verdicts.includes(each));
  return {
    schemaVersion,
    kind: 'check',
    outcome: 'checked',
    verdict: worst ?? 'preserved',
    baseline: 'the checkpoint',
    files,
    functions: moved.flatMap((each) => each.functions),
    seed: 0,
    notices: [...new Set(parts.flatMap(({ report }) => report.notices))],
  };
}

export function commonFolder([first = '', ...others]: string[]): string {
  let folder = first;
  while (dirname(folder) !== folder && !others.every((other) => isInside(other, folder))) folder = dirname(folder);
  return folder;
}
