import type * as ts from 'typescript';
import { Resolver } from '../resolver';
import { checkFile, strictnessFor } from './shipped-compiler';

const mostFiles = 150;
const longest = 120;

/** The type of the name at an offset, as narrowed there, if it is known in full and can be written in that file. */
export function inferredType({ path, text }: { path: string; text: string }, offset = -1): string | undefined {
  const { compiler, checker, file } = checkFile(path, text, new Resolver(new Map()), mostFiles, strictnessFor(path));
  const find = (node: ts.Node): ts.Node | undefined => {
    if (offset < node.pos || node.end <= offset) return undefined;
    return compiler.isIdentifier(node) ? node : compiler.forEachChild(node, find);
  };
  const name = find(file);
  if (!name) return undefined;
  // `const total = 0` has the type 0, where a parameter needs `number`.
  const found = checker.getTypeAtLocation(name);
  const type = found.isUnion() ? found : checker.getBaseTypeOfLiteralType(found);
  // With these flags, a type that the file does not import is written as `import("…").Name`.
  const { NoTruncation, UseFullyQualifiedType } = compiler.TypeFormatFlags;
  const written = checker.typeToString(type, name, NoTruncation | UseFullyQualifiedType);
  return written.length > longest || /\b(any|never|this|import)\b/.test(written) ? undefined : written;
}
