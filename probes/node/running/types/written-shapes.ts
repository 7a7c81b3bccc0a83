import type * as t from '@babel/types';
import { nullPlan } from '../../../../engine/languages/typescript/uses/known-members';
import {
  ancestorsOf,
  bare,
  childrenOf,
  dottedName,
  endOf,
  isClass,
  isField,
  isFunction,
  keyOf,
  type Node,
  parentOf,
  startOf,
  walk,
} from '../source/ast';
import { ownName } from '../source/names';
import type { Source } from '../source/parse';
import { documentedType } from './documented-types';
import {
  anyObject,
  anything,
  bigIntegers,
  builtinTypes,
  declaredAnything,
  type Field,
  type Given,
  joinFields,
  once,
  type Shape,
  typeParametersOf,
  typeVariable,
  type Variant,
  valueVariant,
  widened,
} from './shapes';
import type { TypeNames } from './type-names';
import { fieldsOf, utilityType } from './utility-types';

const keywords: Record<string, Variant[]> = {
  ...{
    TSStringKeyword: [{ kind: 'str' }],
    TSNumberKeyword: [{ kind: 'number' }],
    TSBooleanKeyword: [{ kind: 'bool' }],
  },
  ...{ TSUndefinedKeyword: [{ kind: 'none' }], TSVoidKeyword: [{ kind: 'none' }], TSNeverKeyword: [] },
  ...{ TSNullKeyword: [{ kind: 'value', plan: nullPlan }], TSBigIntKeyword: bigIntegers },
  ...{ TSObjectKeyword: anyObject, TSAnyKeyword: declaredAnything(), TSUnknownKeyword: declaredAnything() },
  TSSymbolKeyword: [{ kind: 'builtin', name: 'Symbol' }],
};
const literalKinds: Record<string, 'str' | 'number' | 'bool'> = {
  ...{ StringLiteral: 'str', TemplateLiteral: 'str', NumericLiteral: 'number', BooleanLiteral: 'bool' },
};

/** Reads types as they are written, for a project with no compiler. What it cannot work out allows anything. */
export class WrittenShapes {
  constructor(
    private readonly source: Source,
    private readonly names: TypeNames,
    private readonly given: Given = new Map(),
  ) {}

  declaredAt(node: Node): Shape {
    if (isClass(node)) return once(() => [this.classOf(node)]);
    if (node.type === 'TSParameterProperty') return this.declaredAt(node.parameter);
    if (node.type === 'TSDeclareFunction') return () => [{ kind: 'function', of: this.shapeOf(node.returnType) }];
    const parent = parentOf(node);
    const named = node.type === 'AssignmentPattern' ? node.left : node;
    const written = ('typeAnnotation' in named && named.typeAnnotation) || documentedType(this.source, named);
    if (written) return this.shapeOf(written);
    if (!this.source.isTypeScript) return anything;
    if (node.type === 'AssignmentPattern') return this.inferred(node.right);
    if (parent?.type === 'AssignmentPattern' && isFunction(parentOf(parent))) return this.inferred(parent.right);
    if (parent?.type === 'VariableDeclarator') return this.inferred(parent.init);
    const pattern = parent?.type === 'ObjectProperty' ? parentOf(parent) : undefined;
    if (parent && pattern) return fieldsOf(this.declaredAt(pattern)).get(keyOf(parent) ?? '')?.shape ?? anything;
    return this.fromContext(node);
  }

  /** A parameter of `const f: Handler = (a) => …` or `const C: FC<Props> = (props) => …`, or inside `memo<Props>(…)`. */
  private fromContext(parameter: Node): Shape {
    const [owner, declarator] = ancestorsOf(parameter);
    const wrapper =
      declarator?.type === 'CallExpression' && isFunction(owner) && owner.params[0] === parameter && declarator;
    if (wrapper && /\b(forwardRef|memo)$/.test(dottedName(wrapper.callee) ?? '')) {
      const given = wrapper.typeParameters?.params ?? [];
      return this.shapeOf(given[dottedName(wrapper.callee)?.endsWith('memo') ? 0 : 1]);
    }
    if (!isFunction(owner) || declarator?.type !== 'VariableDeclarator' || !('typeAnnotation' in declarator.id))
      return anything;
    const annotation = declarator.id.typeAnnotation;
    let type: Node | undefined = annotation?.type === 'TSTypeAnnotation' ? annotation.typeAnnotation : undefined;
    let reader: WrittenShapes = this;
    if (type?.type === 'TSTypeReference') {
      const name = dottedName(type.typeName) ?? '';
      if (/\b(FC|FunctionComponent)$/.test(name)) return this.shapeOf(type.typeParameters?.params[0]);
      const [found] = this.names.find(this.source, name);
      const { node } = found ?? {};
      type = node?.type === 'TSInterfaceDeclaration' ? node.body : undefined;
      if (node?.type === 'TSTypeAliasDeclaration') type = node.typeAnnotation;
      reader = new WrittenShapes(found?.source ?? this.source, this.names);
    }
    // Overloads allow what any of them does.
    const declared = (type ? [type, ...(type.type === 'TSFunctionType' ? [] : childrenOf(type))] : []).flatMap(
      (each) =>
        each.type === 'TSCallSignatureDeclaration' || (each === type && each.type === 'TSFunctionType')
          ? (each.parameters[(owner.params as Node[]).indexOf(parameter)] ?? [])
          : [],
    );
    const written = declared.map(({ typeAnnotation: each }) => each);
    const textOf = (each: Node | null | undefined) => each && reader.source.text.slice(startOf(each), endOf(each));
    const distinct = [...new Map(written.map((each) => [textOf(each), each])).values()];
    return distinct.length > 0 ? once(() => distinct.flatMap((each) => reader.shapeOf(each)())) : anything;
  }

  private inferred(value: Node | null | undefined): Shape {
    if (value?.type === 'TSAsExpression') return this.shapeOf(value.typeAnnotation);
    if (value?.type === 'NewExpression')
      return once(() => this.named(dottedName(value.callee) ?? '', value.typeParameters?.params ?? [], value));
    const kind =
      value && literalKinds[(value.type === 'UnaryExpression' && value.operator === '-' ? value.argument : value).type];
    return kind ? () => [{ kind }] : anything;
  }

  private shapeOf(node: Node | null | undefined): Shape {
    return node ? once(() => this.variantsOf(node)) : anything;
  }

  private variantsOf(node: Node): Variant[] {
    switch (node.type) {
      case 'TSTypeAnnotation':
      case 'TSParenthesizedType':
      case 'TSOptionalType':
        return this.variantsOf(node.typeAnnotation);
      case 'TSNamedTupleMember':
        return this.variantsOf(node.elementType);
      case 'TSTypeOperator':
        if (node.operator !== 'keyof') return this.variantsOf(node.typeAnnotation);
        return orAnything([...fieldsOf(this.shapeOf(node.typeAnnotation)).keys()].map(valueVariant));
      case 'TSUnionType':
        return node.types.flatMap((each) => this.variantsOf(each));
      case 'TSIntersectionType':
        return node.types.map((each) => this.variantsOf(each)).reduce(intersect);
      case 'TSLiteralType':
        return literalOf(node.literal);
      case 'TSArrayType':
        return [{ kind: 'list', of: this.shapeOf(node.elementType) }];
      case 'TSTupleType':
        return [
          {
            kind: 'tuple',
            elements: node.elementTypes.filter(({ type }) => type !== 'TSRestType').map((each) => this.shapeOf(each)),
          },
        ];
      case 'TSFunctionType':
      case 'TSConstructorType':
        return [{ kind: 'function', of: this.shapeOf(node.typeAnnotation) }];
      case 'TSTypePredicate':
        return [{ kind: 'bool' }];
      case 'TSTypeLiteral':
        return [this.objectOf(node.members)];
      case 'TSIndexedAccessType':
        return utilityType('[]', [this.shapeOf(node.objectType), this.shapeOf(node.indexType)]) ?? anything();
      case 'TSTypeQuery':
        return this.typeOfConstant(dottedName(node.exprName));
      case 'TSTypeReference':
        return this.named(dottedName(node.typeName) ?? '', node.typeParameters?.params ?? [], node);
      case 'TSExpressionWithTypeArguments':
        return this.named(dottedName(node.expression) ?? '', node.typeParameters?.params ?? [], node);
      default:
        return keywords[node.type] ?? anything();
    }
  }

  private named(name: string, written: Node[], at: Node): Variant[] {
    const given = this.given.get(name);
    if (given) return given();
    const parameter = ancestorsOfType(at, this.source)
      .flatMap(typeParametersOf)
      .find((each) => each.name === name);
    if (parameter) {
      if (!parameter.constraint) return typeVariable();
      const limit = this.shapeOf(parameter.constraint)();
      // What `keyof T` allows depends on another input.
      return parameter.constraint.type === 'TSTypeOperator' && parameter.constraint.operator === 'keyof'
        ? widened(limit)
        : limit;
    }
    const shapes = written.map((each) => this.shapeOf(each));
    const found = this.names.find(this.source, name).map(({ source, node }) => {
      const own = new WrittenShapes(source, this.names);
      const bound = typeParametersOf(node).map((each, index): [string, Shape] => [
        each.name,
        shapes[index] ?? own.shapeOf(each.default ?? each.constraint),
      ]);
      const read = () =>
        new WrittenShapes(source, this.names, new Map(bound)).declaration(node, name.split('.').at(-1));
      return bound.length > 0 || node.type === 'TSEnumDeclaration' ? read() : this.names.shapeOf(node, read)();
    });
    if (found.length > 0) return found.reduce(intersect);
    const isBuiltin = builtinTypes.test(name) && !this.names.isForeign(this.source, name);
    return utilityType(name, shapes) ?? (isBuiltin ? [{ kind: 'builtin', name }] : anything());
  }

  private declaration(node: Node, lastName: string | undefined): Variant[] {
    if (isClass(node)) return [this.classOf(node)];
    if (node.type === 'TSTypeAliasDeclaration') return this.variantsOf(node.typeAnnotation);
    if (node.type === 'TSInterfaceDeclaration')
      return (node.extends ?? [])
        .map((each) => this.variantsOf(each))
        .reduce(
          intersect,
          node.body.body.length > 0 || !node.extends?.length ? [this.objectOf(node.body.body)] : declaredAnything(),
        );
    if (node.type !== 'TSEnumDeclaration') return anything();
    let next = 0;
    const members = node.members.map(({ id, initializer }) => {
      const [variant = valueVariant(next)] = initializer ? literalOf(initializer) : [];
      next = variant.kind === 'value' && variant.plan.kind === 'int' ? variant.plan.value + 1 : next + 1;
      const name = dottedName(id);
      const member = name && `${node.id.name}.${name}`;
      return { name, variant: variant.kind === 'value' ? { ...variant, member } : variant };
    });
    const one = members.filter(({ name }) => name === lastName);
    return (one.length > 0 ? one : members).map(({ variant }) => variant);
  }

  private objectOf(members: Node[]): Variant {
    const fields = new Map<string, Field>();
    for (const member of members) {
      const [name, isOptional] = [keyOf(member), 'optional' in member && member.optional === true];
      if (member.type === 'TSCallSignatureDeclaration')
        return { kind: 'function', of: this.shapeOf(member.typeAnnotation) };
      if (member.type === 'TSIndexSignature' && members.length === 1)
        return {
          kind: 'dict',
          key: this.shapeOf(member.parameters[0]?.typeAnnotation),
          of: this.shapeOf(member.typeAnnotation),
        };
      if (name === undefined || ('static' in member && member.static)) continue;
      const type =
        'returnType' in member ? member.returnType : 'typeAnnotation' in member ? member.typeAnnotation : null;
      const shape =
        !type && isField(member) && this.source.isTypeScript ? this.inferred(member.value) : this.shapeOf(type);
      const isMethod = /Method/.test(member.type) && !('kind' in member && member.kind !== 'method');
      if (name !== 'constructor')
        fields.set(name, { shape: isMethod ? () => [{ kind: 'function', of: shape }] : shape, isOptional, isMethod });
    }
    return fields.size > 0 ? { kind: 'object', fields } : { kind: 'any' };
  }

  private classOf(node: t.Class): Variant {
    const { superClass, superTypeParameters: types } = node;
    const base = superClass
      ? once(() => this.named(dottedName(superClass) ?? '', types?.params ?? [], node))
      : undefined;
    const fields = new Map([...(base ? fieldsOf(base) : []), ...fieldsOf(() => [this.objectOf(node.body.body)])]);
    for (const each of node.body.body.flatMap((member) => (isFunction(member) ? member.params : []))) {
      if (each.type !== 'TSParameterProperty') continue;
      const id = each.parameter.type === 'AssignmentPattern' ? each.parameter.left : each.parameter;
      fields.set(dottedName(id) ?? '', {
        shape: this.declaredAt(each),
        isOptional: 'optional' in id && id.optional === true,
      });
    }
    const name = ownName(node);
    const origin = name ? { from: this.source.path, name } : undefined;
    return { kind: 'object', fields, className: name, origin };
  }

  /** `typeof SIZES`, for a constant list or table of literals. */
  private typeOfConstant(name: string | undefined): Variant[] {
    const declarators = this.source.tree.body
      .map((each) => (each.type === 'ExportNamedDeclaration' ? each.declaration : each))
      .flatMap((each) => (each?.type === 'VariableDeclaration' ? each.declarations : []));
    const init = declarators.find(({ id }) => dottedName(id) === name)?.init;
    const value = init && bare(init);
    const shapeOf =
      (each: Node | null): Shape =>
      () =>
        each ? literalOf(each) : anything();
    if (value?.type === 'ArrayExpression') return [{ kind: 'tuple', elements: value.elements.map(shapeOf) }];
    if (value?.type !== 'ObjectExpression') return anything();
    const fields = value.properties.flatMap((each): [string, Field][] =>
      each.type === 'ObjectProperty' ? [[keyOf(each) ?? '', { shape: shapeOf(each.value), isOptional: false }]] : [],
    );
    return [{ kind: 'object', fields: new Map(fields) }];
  }
}

const orAnything = (variants: Variant[]) => (variants.length > 0 ? variants : anything());

/** Types are no part of the walked tree, so what lies around one is found by its place. */
function ancestorsOfType(type: Node, { tree }: Source): Node[] {
  const found: Node[] = [];
  walk(tree, (node) => startOf(node) <= startOf(type) && startOf(type) < endOf(node) && found.unshift(node) > 0);
  return found;
}

function literalOf(node: Node): Variant[] {
  if (node.type === 'UnaryExpression' && node.argument.type === 'NumericLiteral')
    return [valueVariant(-node.argument.value)];
  if (node.type === 'TemplateLiteral') return [valueVariant(node.quasis.map(({ value }) => value.cooked).join('1'))];
  const isPlain = node.type === 'StringLiteral' || node.type === 'NumericLiteral' || node.type === 'BooleanLiteral';
  return isPlain ? [valueVariant(node.value)] : anything();
}

function intersect(first: Variant[], second: Variant[]): Variant[] {
  return first.flatMap((one) =>
    second.map((other): Variant => {
      if (one.kind === 'object' && other.kind === 'object')
        return { ...one, fields: joinFields(one.fields, other.fields), origin: undefined };
      const [kept, lost] =
        one.kind === 'any' || (one.kind === 'object' && other.kind !== 'any') ? [other, one] : [one, other];
      return { ...kept, isWider: kept.isWider || lost.kind !== 'any' || !lost.isDeclared || lost.isVariable };
    }),
  );
}
