import { existsSync } from 'node:fs';
import { applyPatch, type StructuredPatchHunk } from 'diff';
import { normaliseText } from './decode';
import { canonicalPath, isInside } from './paths';
import { ProblemError } from './problem-error';
import type { Workspace } from './workspace';

interface FilePatch {
  /** Undefined for a file that the patch creates. */
  from?: string;
  /** Undefined for one that it deletes. */
  to?: string;
  hunks: StructuredPatchHunk[];
  isFromGit: boolean;
}

const form =
  'Give a unified diff as `git diff` prints it: `--- a/FILE`, `+++ b/FILE`, and then hunks that start with `@@`.';
const badPatch = (cause: string, cure = form) => new ProblemError('bad-patch', cause, cure);

/**
 * The text of each file as a unified diff would leave it, by absolute path. Nothing is written. The numbers in a hunk's
 * header are only a hint, since models seldom count right, but its lines have to match. Throws a `ProblemError`.
 */
export function patchedTexts(workspace: Workspace, diff: string, within = workspace.root): Map<string, string> {
  const texts = new Map<string, string>();
  const files = readDiff(normaliseText(diff));
  if (files.length === 0) throw badPatch('The patch names no file.');
  for (const { from, to, hunks, isFromGit } of files) {
    if (to === undefined) throw cannotTry(`deletes ${from}`);
    // git counts paths from the repository. Other tools count them from the working directory.
    const folders = [...(isFromGit ? [workspace.repository ?? workspace.root] : []), workspace.cwd, workspace.root];
    const path = resolve(workspace, to, folders, within);
    const name = workspace.relative(path);
    const source = from === undefined ? undefined : resolve(workspace, from, folders, within);
    // `diff -u cart.py.orig cart.py` names a copy, which is no move.
    if (source && source !== path && !existsSync(path)) throw cannotTry(`moves ${workspace.relative(source)}`);
    const present = texts.get(path) ?? workspace.read(path);
    if (source && present === undefined) throw workspace.whyUnread(path);
    if (!source && present)
      throw badPatch(`The patch creates ${name}, which exists.`, 'Give the changes to it instead.');
    texts.set(path, withHunks(name, present ?? '', hunks));
  }
  const changed = [...texts].filter(([path, text]) => text !== workspace.read(path));
  if (changed.length === 0) throw badPatch('The patch changes nothing.');
  return new Map(changed);
}

const cannotTry = (action: string) =>
  badPatch(`The patch ${action}, which cannot be tried without writing.`, 'Leave that part out, or apply it first.');

const isOldName = (line: string) => line.startsWith('--- ');

function readDiff(diff: string): FilePatch[] {
  const files: FilePatch[] = [];
  const lines = diff.trimEnd().split('\n');
  let hunk: StructuredPatchHunk | undefined;
  const isFromGit = lines.some((line) => line.startsWith('diff --git '));
  for (const [at, line] of lines.entries()) {
    const next = lines[at + 1] ?? '';
    if (line.startsWith('--- ') && next.startsWith('+++ ')) {
      files.push({ from: nameIn(line), to: nameIn(next), hunks: [], isFromGit });
      hunk = undefined;
    } else if (/^(new|deleted) file mode /.test(line) && !lines.slice(at + 1, at + 3).some(isOldName)) {
      // An empty file has no hunk, and is named only in the line above, twice.
      const both = lines[at - 1]?.slice('diff --git '.length) ?? '';
      const name = nameIn(`+++ ${both.slice(Math.ceil(both.length / 2))}`);
      files.push({ [line.startsWith('new') ? 'to' : 'from']: name, hunks: [], isFromGit });
    } else if (line.startsWith('@@')) {
      // 0 stands for a header with no numbers.
      const start = Number(/^@@ -(\d+)/.exec(line)?.[1] ?? 0) + Number(/^@@ -\d+,0 /.test(line));
      hunk = { oldStart: start, oldLines: 0, newStart: start, newLines: 0, lines: [] };
      files.at(-1)?.hunks.push(hunk);
    } else if (/^(rename from |Binary files |GIT binary patch)/.test(line)) {
      throw cannotTry(
        line.startsWith('rename') ? `moves ${line.slice('rename from '.length)}` : 'changes a binary file',
      );
    } else if (/^(diff |Index: |```)/.test(line) || (line === '-- ' && /^\d+\.\d/.test(next))) hunk = undefined;
    else if (hunk && !/^([-+ \\]|$)/.test(line)) {
      throw badPatch(`Line ${at + 1} of the patch is in a hunk, but starts with none of space, + and -.`);
    } else if (!line.startsWith('\\')) hunk?.lines.push(line || ' ');
  }
  return files;
}

function nameIn(header: string): string | undefined {
  const [written = ''] = header.slice(4).split('\t');
  const quoted = /^"(.*)"$/.exec(written.trim())?.[1];
  // git writes each byte of an unusual character in octal.
  const name = quoted?.replace(/(\\[0-7]{3})+/g, (bytes) => {
    const codes = bytes.split('\\').slice(1);
    return Buffer.from(codes.map((code) => Number.parseInt(code, 8))).toString();
  });
  return written.trim() === '/dev/null' ? undefined : (name ?? written.trim());
}

function resolve(workspace: Workspace, name: string, folders: string[], within: string): string {
  if (name.includes('\0')) throw badPatch('A file name in the patch holds a null character.');
  const names = [name.replace(/^[abciw]\//, ''), name];
  const paths = names.flatMap((each) => folders.map((folder) => canonicalPath(each, folder)));
  const path = paths.find((each) => existsSync(each) || workspace.unsaved.has(each)) ?? paths[0] ?? '';
  if (isInside(path, within) && workspace.owns(path)) return path;
  const cause = `The patch edits ${names[0]}, which is ignored or lies outside the project.`;
  throw new ProblemError('outside-root', cause, "Patch only the project's own files.");
}

function withHunks(name: string, original: string, hunks: StructuredPatchHunk[]): string {
  let text = original;
  let shift = 0;
  for (const [index, hunk] of hunks.entries()) {
    const lines = hunk.lines.slice(0, hunk.lines.findLastIndex((line) => line !== ' ') + 1);
    const [before, after] = [lines.filter((line) => line[0] !== '+'), lines.filter((line) => line[0] !== '-')];
    const place = `Hunk ${index + 1} of ${name}`;
    const sought = `\n${before.map((line) => line.slice(1)).join('\n')}\n`;
    if (hunk.oldStart === 0 && text && (before.length === 0 || `\n${text}\n`.split(sought).length > 2))
      throw badPatch(`${place} fits in several places.`, 'Give its line number, or more lines around it.');
    const oldStart = Math.min(Math.max(1, hunk.oldStart + shift), text.split('\n').length);
    const counted = { oldStart, oldLines: before.length, newStart: oldStart, newLines: after.length, lines };
    const patch = { oldFileName: name, newFileName: name, oldHeader: '', newHeader: '', hunks: [counted] };
    const compareLine = (_: number, own: string | undefined, __: string, given: string) =>
      own?.trimEnd() === given.trimEnd();
    const patched = applyPatch(text, patch, { compareLine });
    if (patched === false) throw badPatch(`${place} does not apply: ${mismatchIn(text, before)}.`, rereadCure);
    text = patched;
    shift += after.length - before.length;
  }
  return text;
}

const rereadCure = 'Copy the lines from the file as it is now, with their indentation.';

function mismatchIn(text: string, expected: string[]): string {
  const present = new Set(text.split('\n').map((line) => line.trimEnd()));
  const missing = expected.map((line) => line.slice(1).trimEnd()).find((line) => !present.has(line));
  return missing === undefined
    ? 'the file has its lines, but not one after another'
    : `the file has no line ${JSON.stringify(missing)}`;
}
