import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from '@babel/parser';

const pythonChecker = `
import sys, warnings
warnings.simplefilter("ignore")
for source in sys.stdin.buffer.read().decode().split("\\0"):
    try:
        compile(source, "mutant", "exec")
        print()
    except SyntaxError as error:
        print(error.msg)
`;

const javaChecker = `
import com.sun.source.util.JavacTask;
import java.util.*;
import javax.tools.*;

class Checker {
  public static void main(String[] arguments) throws Exception {
    for (String source : new String(System.in.readAllBytes(), "UTF-8").split("\\0")) {
      var file = new SimpleJavaFileObject(java.net.URI.create("text:///Grade.java"), JavaFileObject.Kind.SOURCE) {
        public CharSequence getCharContent(boolean lenient) { return "class Grade {" + source + "\\n}"; }
      };
      var found = new DiagnosticCollector<JavaFileObject>();
      ((JavacTask) compiler.getTask(null, files, found, null, null, List.of(file))).parse();
      System.out.println(found.getDiagnostics().isEmpty() ? "" : found.getDiagnostics().get(0).getCode());
    }
  }

  static final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
  static final JavaFileManager files = compiler.getStandardFileManager(null, null, null);
}
`;

const answersOf = (command: string, args: string[], sources: string[]) =>
  execFileSync(command, args, { input: sources.join('\0'), encoding: 'utf8' }).split(/\r?\n/, sources.length);

function babelError(source: string): string {
  try {
    parse(source, { sourceType: 'module', plugins: ['typescript'] });
    return '';
  } catch (error) {
    return String(error);
  }
}

/**
 * What a parser other than tree-sitter says of each function: its first error, or the empty string.
 * A Java constructor must be `Grade`'s.
 */
export function syntaxErrors(path: string, sources: string[], python: string): string[] {
  if (path.endsWith('.py')) return answersOf(python, ['-c', pythonChecker], sources);
  if (!path.endsWith('.java')) return sources.map(babelError);
  const folder = mkdtempSync(join(tmpdir(), 'test-'));
  try {
    writeFileSync(join(folder, 'Checker.java'), javaChecker);
    return answersOf('java', ['-XX:TieredStopAtLevel=1', join(folder, 'Checker.java')], sources);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
