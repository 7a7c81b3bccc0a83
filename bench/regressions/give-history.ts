import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { Random } from '../../engine/experiments/inputs/random';
import { languageOf } from '../../engine/languages/languages';
import type { RegressionCase } from './prepared-cases';

const commits = 12;
const editsInCommit = 4;
const otherFiles = 5;

/** A line that a commit takes out. */
interface Decoy {
  path: string;
  /** It stands before this line of the present text. */
  line: number;
  commit: number;
}

/**
 * Makes a case's folder a repository whose last commit is the case as it stands. One of twelve commits brings the fault,
 * and each also takes comments out of other functions, in the faulty file and those beside it.
 */
export async function giveHistory(regression: RegressionCase): Promise<{ culprit: string; remove(): void }> {
  const { id, root, startLine, endLine } = regression;
  const faulty = join(root, regression.file);
  const random = new Random([...id].reduce((seed, letter) => (seed * 31 + letter.charCodeAt(0)) | 0, 0));
  const syntax = await languageOf(faulty)?.loadSyntax();
  const beside = readdirSync(dirname(faulty)).filter(
    (name) => extname(name) === extname(faulty) && !/test/i.test(name),
  );
  const paths = [...new Set([faulty, ...beside.slice(0, otherFiles).map((name) => join(dirname(faulty), name))])];
  // Latin-1 keeps every byte as it is, whatever the file's encoding.
  const texts = new Map(paths.map((path) => [path, readFileSync(path, 'latin1')]));
  const places = [...texts].flatMap(([path, text]) =>
    (syntax?.definitions(text) ?? [])
      .filter(
        (each) => each.kind === 'function' && (path !== faulty || each.endLine < startLine || each.startLine > endLine),
      )
      .flatMap(({ steps }) => steps.slice(1).map(({ line }) => ({ path, line }))),
  );
  const decoys = Array.from({ length: commits * editsInCommit }).flatMap((_, index): Decoy[] => {
    const place = random.pick(places);
    return place ? [{ ...place, commit: 1 + (index % commits) }] : [];
  });
  const broken = 1 + random.below(commits - 2);
  const mark = extname(faulty) === '.py' ? '#' : '//';
  const textAt = (path: string, commit: number) =>
    (texts.get(path) ?? '')
      .split('\n')
      .flatMap((text, index) => {
        const line = index + 1;
        if (path === faulty && commit < broken && line >= startLine && line <= endLine)
          return line === startLine ? regression.fixedLines : [];
        const notes = decoys.filter((each) => each.path === path && each.line === line && each.commit > commit);
        return [...notes.map((each) => `${/^\s*/.exec(text)?.[0]}${mark} Note ${each.commit}`), text];
      })
      .join('\n');

  const identity = [
    '-c',
    'user.name=Benchmark',
    '-c',
    'user.email=benchmark@example.invalid',
    '-c',
    'commit.gpgsign=false',
  ];
  const git = (...args: string[]) =>
    execFileSync('git', [...identity, ...args], { cwd: root, stdio: 'pipe' })
      .toString()
      .trim();
  const remove = () => rmSync(join(root, '.git'), { recursive: true, force: true });
  remove();
  git('init', '-q');
  writeFileSync(join(root, '.git', 'info', 'exclude'), '.venv\nnode_modules\ntarget\n__pycache__\n.inquest-cache\n');
  let culprit = '';
  for (let commit = 0; commit <= commits; commit++) {
    for (const path of paths) writeFileSync(path, textAt(path, commit), 'latin1');
    git('add', '-A');
    git('commit', '-q', '--allow-empty', '-m', `Change ${commit}`);
    if (commit === broken) culprit = git('rev-parse', 'HEAD');
  }
  return { culprit, remove };
}
