import type * as ts from 'typescript';
import type { Resolver } from '../../../../engine/languages/typescript/resolver';
import { anything, type Shape } from '../../../../engine/languages/typescript/types/shapes';
import { type CheckedFile, checkFile } from '../../../../engine/languages/typescript/types/shipped-compiler';
import { TypeReader } from '../../../../engine/languages/typescript/types/type-reader';
import { endOf, isClass, type Node, startOf } from '../source/ast';
import type { Source } from '../source/parse';

/**
 * Says what is declared for a parameter, a variable's name, a class or a declared function. Without `within`, the node
 * lies in the loaded file.
 */
export type ShapeReader = (node: Node, within?: Source) => Shape;

const mostFiles = 1000;

/** The compiler is loaded only once a file that declares types is asked about. */
export function declaredShapes(source: Source, resolver: Resolver, onFailure: (error: Error) => void): ShapeReader {
  let reading: { checked: CheckedFile; types: TypeReader } | undefined;
  let hasFailed = false;
  return (node, { path, text, isTypeScript } = source) => {
    if (hasFailed || !(isTypeScript || /@(param|type)\s*\{/.test(text))) return anything;
    try {
      if (!reading) {
        const checked = checkFile(source.path, source.text, resolver, mostFiles);
        reading = { checked, types: new TypeReader(checked) };
      }
      const file = reading.checked.program.getSourceFile(path);
      return reading.types.shapeOf(file && typeOf(node, { ...reading.checked, file }, isTypeScript));
    } catch (error) {
      hasFailed = true;
      onFailure(error as Error);
      return anything;
    }
  };
}

function typeOf(node: Node, { compiler, checker, file }: CheckedFile, isTypeScript: boolean): ts.Type | undefined {
  const inner = node.type === 'TSParameterProperty' ? node.parameter : node;
  const named = inner.type === 'AssignmentPattern' ? inner.left : inner.type === 'RestElement' ? inner.argument : inner;
  const place = 'id' in named && named.id ? named.id : named;
  const offset = isClass(node) ? endOf(node) - 1 : startOf(place);
  const isWanted = (each: ts.Node) =>
    isClass(node)
      ? compiler.isClassLike(each)
      : (compiler.isParameter(each) ||
          compiler.isVariableDeclaration(each) ||
          compiler.isBindingElement(each) ||
          compiler.isFunctionDeclaration(each)) &&
        each.name?.getStart(file) === offset;
  let found: ts.Node | undefined;
  const descend = (each: ts.Node): void => {
    if (each.pos > offset || each.end <= offset) return;
    if (isWanted(each)) found = each;
    compiler.forEachChild(each, descend);
  };
  descend(file);
  // In JavaScript the compiler guesses from a default value, which excludes nothing.
  if (!found || !(isTypeScript || compiler.getJSDocType(found))) return undefined;
  const type = checker.getTypeAtLocation(found);
  return (compiler.isClassExpression(found) && type.getConstructSignatures()[0]?.getReturnType()) || type;
}
