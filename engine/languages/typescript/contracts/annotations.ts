import type * as ts from 'typescript';
import { isContainer, type ValueType, valueType } from '../../oracle-tree';
import { type CheckedFile, checkAlone } from '../types/shipped-compiler';
import { TypeReader } from '../types/type-reader';
import { opaque, untyped } from './typescript-types';
import { outermostTypeOf } from './value-types';

export type AnnotationReader = (text: string) => ValueType;

const mostKept = 20_000;
const kept = { typed: new Map<string, ValueType>(), jsDoc: new Map<string, ValueType>() };

/**
 * Has the compiler read a file's annotations, or its JSDoc types, apart from the file. So an answer holds for the same
 * text anywhere, and typing costs nothing until it makes a new one. The project's own types stay names here.
 */
export function annotationReader(isTyped: boolean, allInFile: () => string[]): AnnotationReader {
  const known = isTyped ? kept.typed : kept.jsDoc;
  return (text) => {
    if (text === '') return untyped;
    if (!known.has(text)) {
      if (known.size > mostKept) known.clear();
      const texts = [...new Set([text, ...allInFile()])].filter((each) => !known.has(each));
      for (const [written, type] of readAll(texts, isTyped)) known.set(written, type);
    }
    // Each use is resolved for its own file, and is told from the others by identity.
    return structuredClone(known.get(text) ?? opaque(text));
  };
}

function readAll(texts: string[], isTyped: boolean): [string, ValueType][] {
  const declare = (text: string, at: number) =>
    isTyped ? `function _${at}(): ${text}\n{}` : `/** @returns {${text}} */ function _${at}() {}`;
  const checked = checkAlone(isTyped ? 'annotations.ts' : 'annotations.js', texts.map(declare).join('\n'));
  const { compiler, file } = checked;
  const functions = file.statements.filter(compiler.isFunctionDeclaration);
  const nodes = new Map(functions.map((each) => [each.name?.text, each.type ?? compiler.getJSDocReturnType(each)]));
  const annotations = new Annotations(checked);
  return texts.map((text, at) => {
    const node = nodes.get(`_${at}`);
    // Of prose such as `{string or number}`, the compiler takes the first word.
    return [text, node?.getText() === text ? annotations.typeOf(node) : opaque(text)];
  });
}

class Annotations {
  private readonly reader: TypeReader;

  constructor(private readonly checked: CheckedFile) {
    this.reader = new TypeReader(checked);
  }

  /** A union is asked about choice by choice, since one unknown name would make all of it unknown. */
  typeOf(node: ts.TypeNode): ValueType {
    const { compiler, checker } = this.checked;
    const { Null, Undefined } = compiler.TypeFlags;
    const choices = this.choicesIn(node);
    const present = choices.filter((each) => each && !(checker.getTypeFromTypeNode(each).flags & (Null | Undefined)));
    const [only] = present;
    const type = only && present.length === 1 ? this.typeOfOne(only) : opaque('');
    return { ...type, text: node.getText(), optional: present.length < choices.length || undefined };
  }

  /** JSDoc's `?T` and `T=` add a choice that has no node. */
  private choicesIn(node: ts.TypeNode): (ts.TypeNode | undefined)[] {
    const { compiler } = this.checked;
    if (compiler.isUnionTypeNode(node)) return node.types.flatMap((each) => this.choicesIn(each));
    if (compiler.isJSDocNullableType(node) || compiler.isJSDocOptionalType(node))
      return [...this.choicesIn(node.type), undefined];
    const isReadonly = compiler.isTypeOperatorNode(node) && node.operator === compiler.SyntaxKind.ReadonlyKeyword;
    return isReadonly || compiler.isParenthesizedTypeNode(node) ? this.choicesIn(node.type) : [node];
  }

  private typeOfOne(node: ts.TypeNode): ValueType {
    const { compiler, checker } = this.checked;
    const told = () => outermostTypeOf(this.reader.shapeOf(checker.getTypeFromTypeNode(node)));
    if (compiler.isJSDocAllType(node)) return untyped;
    if (node.kind === compiler.SyntaxKind.AnyKeyword) return valueType('unknown', 'any');
    if (compiler.isJSDocVariadicType(node)) return valueType('array', 'Array', { element: this.typeOf(node.type) });
    if (compiler.isArrayTypeNode(node)) return { ...told(), element: this.typeOf(node.elementType) };
    if (compiler.isFunctionOrConstructorTypeNode(node) || compiler.isTypePredicateNode(node)) return told();
    if (compiler.isToken(node) || compiler.isThisTypeNode(node)) return named(told(), node.getText());
    // What `keyof`, `typeof` and their like mean depends on the file.
    if (!compiler.isTypeReferenceNode(node) || !compiler.isIdentifier(node.typeName)) return opaque('');
    const isAlias = (checker.getSymbolAtLocation(node.typeName)?.flags ?? 0) & compiler.SymbolFlags.TypeAlias;
    const type = named(isAlias && node.typeArguments ? opaque('') : told(), node.typeName.text);
    const [first = type.element ?? untyped, second = untyped] = (node.typeArguments ?? []).map((each) =>
      this.typeOf(each),
    );
    return type.kind === 'map' ? { ...type, key: first, element: second } : { ...type, element: first };
  }
}

/** A primitive has one name, however JSDoc spells it. */
function named(type: ValueType, name: string): ValueType {
  return isContainer(type) || type.kind === 'object' || type.kind === 'function' ? { ...type, name } : type;
}
