import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { SuggestedFile, SuggestedFunction, Suggestion } from '../../../engine/features/oracles/suggestion';
import { javaNotation } from '../../../engine/languages/java/contracts/java-notation';
import { conditionsOf } from '../../../engine/languages/oracle-tree';
import { runProgram } from '../../../engine/process/run-program';

/** Copies the sources with a method for each suggestion beside its function, and gives what `javac` objects to. */
export async function compileJava(files: SuggestedFile[], scratch: string): Promise<string[]> {
  const copies = files.map(({ path, workspace, functions }) => {
    const lines = (workspace.read(path) ?? '').split('\n');
    for (const each of functions.toSorted((a, b) => b.target.endLine - a.target.endLine)) {
      const source = lines
        .slice(each.target.startLine - 1, each.target.endLine)
        .join('\n')
        .replace(/\/\/.*/g, '')
        .replaceAll('\n', ' ');
      lines.splice(each.target.endLine, 0, ...each.suggestions.map((suggestion) => checkOf(each, suggestion, source)));
    }
    const copy = join(scratch, relative(workspace.root, path));
    mkdirSync(dirname(copy), { recursive: true });
    writeFileSync(copy, lines.join('\n'));
    return JSON.stringify(copy);
  });
  writeFileSync(join(scratch, 'files'), copies.join('\n'));
  // The quick compiler is enough for one short run.
  const options = [
    '-J-XX:TieredStopAtLevel=1',
    '-proc:none',
    '-nowarn',
    '-encoding',
    'UTF-8',
    '-Xstdout',
    'log',
    '-d',
    'classes',
    '@files',
  ];
  const { status, stderr } = await runProgram({ command: 'javac', args: options, cwd: scratch, seconds: 1800 });
  if (status === 0) return [];
  const log = readFileSync(join(scratch, 'log'), 'utf8');
  return log.match(/^.*: error: .*\n.*/gm) ?? [`javac failed: ${stderr}`];
}

function checkOf({ target }: SuggestedFunction, { oracle, report }: Suggestion, source: string): string {
  const variables =
    /\b(?:public|protected|private|static|final|default|abstract|^)\s*(<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>)/;
  const header = source.slice(0, source.indexOf(`${target.name}(`));
  const parameters = target.parameters.map(({ name, type }) => `${type.text} ${name}`);
  if (report.kind === 'post' && target.result.kind !== 'void') parameters.push(`${target.result.text} result`);
  const kept = javaNotation.kept(conditionsOf(oracle)).map(({ statement }) => statement);
  const thrown = report.exception ? ` Class<? extends Throwable> thrown$ = ${report.exception}.class;` : '';
  const generics = variables.exec(header)?.[1] ?? '';
  const heading = `private ${target.isStatic ? 'static ' : ''}${generics} void check${report.key}$${target.startLine}`;
  return `${heading}(${parameters.join(', ')}) { ${kept.join(' ')} boolean holds$ = ${report.expression};${thrown} }`;
}
