import type * as ts from 'typescript';
import type { Workspace } from '../../../workspace/workspace';
import type { DocumentedFunction } from '../../contracts';
import type { ValueType } from '../../oracle-tree';
import { Resolver } from '../resolver';
import { type CheckedFile, checkFile } from '../types/shipped-compiler';
import { TypeReader } from '../types/type-reader';
import { valueTypeOf } from './value-types';

/** The lens has to be quick. */
const mostFiles = 150;
let last: { path: string; workspace: Workspace; checked: CheckedFile } | undefined;

/** What the compiler makes of a function's parameters and result: aliases, unions, inferred types, a dependency's types. */
export function compilerTypesOf(
  target: DocumentedFunction,
  path: string,
  workspace: Workspace,
): { parameters: ValueType[]; result: ValueType } | undefined {
  if (last?.path !== path || last.workspace !== workspace) {
    const resolver = new Resolver(new Map(workspace.unsaved));
    last = { path, workspace, checked: checkFile(path, workspace.read(path) ?? '', resolver, mostFiles) };
  }
  const { compiler, checker, file } = last.checked;
  const lineOf = (offset: number) => file.getLineAndCharacterOfPosition(offset).line + 1;
  const find = (node: ts.Node): ts.SignatureDeclaration | undefined => {
    if (lineOf(node.end) < target.startLine || lineOf(node.getStart(file)) > target.endLine) return undefined;
    const isIt = compiler.isFunctionLike(node) && !compiler.isTypeNode(node) && lineOf(node.end) === target.endLine;
    return isIt ? node : compiler.forEachChild(node, find);
  };
  const declaration = find(file);
  const signature = declaration && checker.getSignatureFromDeclaration(declaration);
  if (!signature || signature.parameters.length !== target.parameters.length) return undefined;
  const reader = new TypeReader(last.checked);
  const returned = signature.getReturnType();
  return {
    parameters: signature.parameters.map((each) => valueTypeOf(reader.shapeOf(checker.getTypeOfSymbol(each)))),
    result: valueTypeOf(reader.shapeOf(checker.getAwaitedType(returned) ?? returned)),
  };
}
