import { resolve } from 'node:path';
import type * as ts from 'typescript';
import { nullPlan } from '../uses/known-members';
import {
  anyObject,
  anything,
  bigIntegers,
  builtinTypes,
  declaredAnything,
  type Field,
  type Origin,
  once,
  type Shape,
  typeVariable,
  type Variant,
  valueVariant,
  widened,
} from './shapes';
import type { CheckedFile, Compiler } from './shipped-compiler';

const lists = /^(Array|ReadonlyArray|Iterable|ArrayLike|AsyncIterable)$/;
const runtimeTypes = /\/(@types\/node|undici-types|bun-types)\//;
const mostVariants = 40;

/** The one reader of TypeScript's and JSDoc's types, for inputs and for assertions alike. */
export class TypeReader {
  private readonly shapes = new Map<ts.Type, Shape>();
  private readonly compiler: Compiler;
  private readonly checker: ts.TypeChecker;

  constructor({ compiler, checker }: CheckedFile) {
    this.compiler = compiler;
    this.checker = checker;
  }

  shapeOf(type: ts.Type | undefined): Shape {
    if (!type) return anything;
    const shape = this.shapes.get(type) ?? once(() => this.variantsOf(type));
    this.shapes.set(type, shape);
    return shape;
  }

  private variantsOf(type: ts.Type): Variant[] {
    const { checker } = this;
    const { TypeFlags: is } = this.compiler;
    const { flags } = type;
    // A name that cannot be resolved is an `any` too, but not the compiler's own.
    if (flags & is.Any) return Reflect.get(type, 'intrinsicName') === 'any' ? declaredAnything() : anything();
    if (flags & is.Unknown) return declaredAnything();
    if (flags & is.Boolean) return [{ kind: 'bool' }];
    if (type.isUnion()) return type.types.slice(0, mostVariants).flatMap((each) => this.shapeOf(each)());
    if (flags & (is.Undefined | is.Void)) return [{ kind: 'none' }];
    if (flags & is.Never) return [];
    if (flags & is.Null) return [{ kind: 'value', plan: nullPlan }];
    if (flags & is.BooleanLiteral) return [valueVariant(checker.typeToString(type) === 'true')];
    if (type.isStringLiteral() || type.isNumberLiteral())
      return [{ ...valueVariant(type.value), member: this.memberOf(type) }];
    if (flags & is.TemplateLiteral) return [valueVariant((type as ts.TemplateLiteralType).texts.join('1'))];
    if (flags & is.StringLike) return [{ kind: 'str', isWider: !(flags & is.String) }];
    if (flags & is.NumberLike) return [{ kind: 'number' }];
    if (flags & is.BigIntLike) return bigIntegers;
    if (flags & is.ESSymbolLike) return [{ kind: 'builtin', name: 'Symbol' }];
    if (flags & is.NonPrimitive) return anyObject;
    if (flags & is.Instantiable) {
      const constraint = checker.getBaseConstraintOfType(type);
      if (!constraint || constraint === type) return flags & is.TypeParameter ? typeVariable() : anything();
      // What `keyof T` allows depends on another input.
      const written = flags & is.TypeParameter ? type.symbol?.declarations?.[0]?.getText() : undefined;
      const isExact = written !== undefined && !/\bkeyof\b/.test(written);
      return isExact ? this.shapeOf(constraint)() : widened(this.shapeOf(constraint)());
    }
    const branded = type.isIntersection() && type.types.find((each) => each.flags & (is.StringLike | is.NumberLike));
    return branded ? widened(this.shapeOf(branded)()) : [this.objectOf(type)];
  }

  private memberOf({ symbol }: ts.LiteralType): string | undefined {
    const declaration = (symbol as ts.Symbol | undefined)?.valueDeclaration;
    const isMember = declaration && this.compiler.isEnumMember(declaration);
    return isMember ? `${declaration.parent.name.text}.${symbol.name}` : undefined;
  }

  private originOf(type: ts.Type): Origin | undefined {
    const declaration = type.symbol.valueDeclaration;
    if (!declaration || !this.compiler.isClassDeclaration(declaration) || !declaration.name) return undefined;
    return { from: resolve(declaration.getSourceFile().fileName), name: declaration.name.text };
  }

  private isHidden({ valueDeclaration }: ts.Symbol): boolean {
    const { getCombinedModifierFlags, ModifierFlags } = this.compiler;
    return Boolean(
      valueDeclaration && getCombinedModifierFlags(valueDeclaration) & ModifierFlags.NonPublicAccessibilityModifier,
    );
  }

  private functionOf(signatures: ts.Signature[]): Variant {
    const { checker, compiler } = this;
    const takes = (count: number, { parameters }: ts.Signature) => {
      const declared = parameters.flatMap(({ valueDeclaration: each }) =>
        each && compiler.isParameter(each) ? [each] : [],
      );
      const required = declared.filter((each) => !each.dotDotDotToken && !checker.isOptionalParameter(each));
      return required.length <= count && (count <= parameters.length || declared.some((each) => each.dotDotDotToken));
    };
    const resultOf = (signature: ts.Signature | undefined) => this.shapeOf(signature?.getReturnType());
    const overload = (count: number) => resultOf(signatures.find((each) => takes(count, each)) ?? signatures[0]);
    return { kind: 'function', of: resultOf(signatures[0]), ...(signatures.length > 1 && { overload }) };
  }

  private objectOf(type: ts.Type): Variant {
    const { checker, compiler } = this;
    const { symbol } = type as Partial<ts.Type>;
    const { objectFlags = 0, target } = type as Partial<ts.TypeReference>;
    const given =
      objectFlags & compiler.ObjectFlags.Reference ? checker.getTypeArguments(type as ts.TypeReference) : [];
    const [first, second] = [this.shapeOf(given[0]), this.shapeOf(given[1])];
    if ((target?.objectFlags ?? 0) & compiler.ObjectFlags.Tuple)
      return { kind: 'tuple', elements: given.map((each) => this.shapeOf(each)) };
    const name = symbol?.declarations?.some((each) => each.getSourceFile().isDeclarationFile) ? symbol.name : '';
    if (lists.test(name))
      return {
        kind: 'list',
        of: first,
        isWider: name === 'AsyncIterable',
        isIterable: name === 'Iterable',
        isArray: /Array$/.test(name),
      };
    if (/^(Readonly)?Set$/.test(name)) return { kind: 'set', of: first };
    if (/^(Readonly)?Map$/.test(name)) return { kind: 'map', key: first, of: second };
    if (/^Promise(Like)?$/.test(name)) return { kind: 'promise', of: first };
    // A package's `Request` is not the standard class of that name.
    const isStandard = (file: ts.SourceFile) => !compiler.isExternalModule(file) || runtimeTypes.test(file.fileName);
    if (builtinTypes.test(name) && symbol?.declarations?.some((each) => isStandard(each.getSourceFile())))
      return { kind: 'builtin', name };
    const signatures = [...type.getCallSignatures(), ...type.getConstructSignatures()];
    if (signatures.length > 0 || name === 'Function') return this.functionOf(signatures);
    const properties = checker.getPropertiesOfType(type).filter((each) => !String(each.escapedName).startsWith('__@'));
    const [byText, byNumber] = [type.getStringIndexType(), type.getNumberIndexType()];
    if (properties.length === 0 && (byText ?? byNumber))
      return { kind: 'dict', key: () => [{ kind: byText ? 'str' : 'number' }], of: this.shapeOf(byText ?? byNumber) };
    const className = symbol && symbol.flags & compiler.SymbolFlags.Class ? symbol.name : undefined;
    if (properties.length === 0 && !className) return { kind: 'any' };
    const fields = properties.map((each): [string, Field] => [
      each.name,
      {
        shape: once(() => this.shapeOf(checker.getTypeOfSymbol(each))()),
        isOptional: (each.flags & compiler.SymbolFlags.Optional) !== 0,
        isMethod: (each.flags & compiler.SymbolFlags.Method) !== 0,
        isHidden: this.isHidden(each),
      },
    ]);
    const origin = className ? this.originOf(type) : undefined;
    return { kind: 'object', fields: new Map(fields), className, origin };
  }
}
