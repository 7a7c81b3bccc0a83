import type * as t from '@babel/types';
import { isPackageFile } from '../../../../engine/languages/typescript/resolver';
import { isOpen, type Shape } from '../../../../engine/languages/typescript/types/shapes';
import type { Slot, Slots } from '../slots/slots';
import {
  dottedName,
  endOf,
  isClass,
  isField,
  isFunction,
  isMember,
  keyOf,
  type Node,
  parametersOf,
  startOf,
  walk,
} from '../source/ast';
import { ownName } from '../source/names';
import type { Source } from '../source/parse';
import { signatureOf } from '../source/signatures';
import type { ShapeReader } from './declared-shapes';
import type { TypeNames } from './type-names';

/** A constructor, a method or an accessor. */
export interface Member {
  name: string;
  kind: 'constructor' | 'factory' | 'method' | 'get' | 'set';
  parameters: { name: string; slot: Slot; isRest: boolean }[];
  /** It looks as if it changed its object. */
  isCommand: boolean;
  text: string;
}

/** What a caller can do with one of the project's classes. */
export interface Blueprint {
  name: string;
  path: string;
  /** Its constructor, or if that is private, the static methods that call it. With none, it cannot be made. */
  makers: Member[];
  /** The public ones, with those that it inherits from the project's classes. */
  members: Member[];
  /** Its private fields and methods. Those of a package's class that it extends are not its own to rework. */
  hidden: Set<string>;
}

interface Reading {
  names: TypeNames;
  shapes: ShapeReader;
  slots: Slots;
  /** The slots that the code's uses have given a function's parameters. */
  slotsOf(node: t.Function): Slot[] | undefined;
}

const mostClasses = 8;
const deepestPart = 4;
const mostBases = 5;
const commands = /^(push|pop|shift|unshift|splice|sort|reverse|fill|set|add|delete|clear)$/;

const isPrivateName = (name: string): boolean => /^[#_]/.test(name);

/** The classes that one version of some code may need instances of, by name. */
export class Blueprints {
  readonly all = new Map<string, Blueprint>();

  constructor(private readonly reading: Reading) {}

  /** Adds the class that a name means in a file, and those that its constructor needs. */
  add(source: Source, name: string): void {
    const found = this.find(source, name);
    const own = found && ownName(found.node);
    if (!found || !own || this.all.has(own) || this.all.size >= mostClasses) return;
    const blueprint: Blueprint = { name: own, path: found.source.path, makers: [], members: [], hidden: new Set() };
    this.all.set(own, blueprint);
    this.read(blueprint, found.source, found.node);
    for (const { parameters } of [...blueprint.makers, ...blueprint.members])
      for (const { slot } of parameters) this.addWithin(found.source, slot.shape);
  }

  /** Adds the classes that a type names. */
  addWithin(source: Source, shape: Shape | undefined, depth = 0): void {
    for (const variant of depth > deepestPart ? [] : (shape?.() ?? [])) {
      if ('of' in variant) this.addWithin(source, variant.of, depth + 1);
      if (variant.kind !== 'object') continue;
      const { origin, fields } = variant;
      const home = origin && !isPackageFile(origin.from) && this.reading.names.sourceAt(origin.from, source);
      if (home) this.add(home, origin.name);
      else if (!origin && depth < 2 && fields.size < 20)
        for (const field of fields.values()) this.addWithin(source, field.shape, depth + 1);
    }
  }

  private find(source: Source, name: string): { source: Source; node: t.Class } | undefined {
    const [found] = this.reading.names.find(source, name).filter(({ node }) => isClass(node));
    return found && isClass(found.node) && !isPackageFile(found.source.path)
      ? { ...found, node: found.node }
      : undefined;
  }

  private read(blueprint: Blueprint, first: Source, firstNode: t.Class): void {
    const all: { member: Member; node: t.Function; isPublic: boolean }[] = [];
    let at: ReturnType<Blueprints['find']> = { source: first, node: firstNode };
    for (let depth = 0; at && depth < mostBases; depth++) {
      walk(at.node, (node) => {
        const name = isMember(node) || 'key' in node ? keyOf(node) : undefined;
        if (name && isPrivateName(name)) blueprint.hidden.add(name);
      });
      for (const each of at.node.body.body) {
        const node = isField(each) ? each.value : each;
        const name =
          keyOf(each) ??
          (/\[Symbol\.iterator\]/.test(at.source.text.slice(startOf(each), startOf(each) + 30)) ? iterator : '');
        for (const part of [each, ...(isFunction(node) ? node.params : [])])
          if (isHidden(part)) blueprint.hidden.add(part === each ? name : (signatureName(part) ?? ''));
        const kind = kindOf(each, at.source, depth);
        if (
          !name ||
          !kind ||
          !isFunction(node) ||
          all.some(({ member }) => member.name === name && member.kind === kind)
        )
          continue;
        const text = at.source.text.slice(startOf(node), endOf(node)).replace(/\s+/g, ' ');
        const parameters = this.parametersOf(`${blueprint.name}.${name}`, node, at.source);
        const member: Member = { name, kind, parameters, isCommand: kind === 'set' || writesThis(node), text };
        all.push({ member, node, isPublic: !isHidden(each) && !isPrivateName(name) });
      }
      const base: string | undefined = at.node.superClass ? dottedName(at.node.superClass) : undefined;
      at = base ? this.find(at.source, base) : undefined;
    }
    // Whatever calls a command is one.
    for (const _ of [1, 2])
      for (const { member } of all)
        member.isCommand ||= all.some(
          (each) => each.member.isCommand && member.text.includes(`this.${each.member.name}(`),
        );
    const of = (...kinds: Member['kind'][]) =>
      all.filter(({ member, isPublic }) => isPublic && kinds.includes(member.kind)).map(({ member }) => member);
    const own = all.find(({ member }) => member.kind === 'constructor');
    const implicit: Member = { name: 'constructor', kind: 'constructor', parameters: [], isCommand: false, text: '' };
    const isAbstract = firstNode.type === 'ClassDeclaration' && firstNode.abstract;
    blueprint.makers = isAbstract ? [] : !own || own.isPublic ? [own?.member ?? implicit] : of('factory');
    blueprint.members = of('method', 'get', 'set');
  }

  /** Each is drawn as the field that it most likely becomes, so that the code's own conditions steer it. */
  private parametersOf(owner: string, node: t.Function, source: Source): Member['parameters'] {
    const { slots, shapes, slotsOf } = this.reading;
    const nodes = parametersOf(node);
    return signatureOf(node).flatMap(({ key: name, isRest, isOptional }, at) => {
      const parameter = nodes[at];
      if (!parameter) return [];
      const fields = ['', '_', '#'].flatMap((mark) => slots.all.get(`.${mark}${name}`) ?? []);
      const hints = slotsOf(node)?.[at] ?? fields[0];
      const declared = shapes(parameter, source);
      // A leading digit ranks it behind the code's own inputs.
      const slot = slots.get(`0:${owner}(${at})`);
      if (isOpen(declared())) return [{ name, isRest, slot: hints ?? slot }];
      const mayBeLeftOut =
        !isRest &&
        (isOptional || (parameter.type === 'TSParameterProperty' && parameter.parameter.type === 'AssignmentPattern'));
      slot.declare(mayBeLeftOut ? () => [...declared(), { kind: 'none' }] : declared);
      slot.hints = hints?.hints ?? slot.hints;
      return [{ name, isRest, slot }];
    });
  }
}

export const iterator = '[Symbol.iterator]';

const isHidden = (node: Node): boolean =>
  'accessibility' in node && /^(private|protected)$/.test(node.accessibility ?? '');

const signatureName = (node: Node): string | undefined =>
  node.type === 'TSParameterProperty'
    ? dottedName(node.parameter.type === 'AssignmentPattern' ? node.parameter.left : node.parameter)
    : undefined;

function kindOf(member: Node, { text }: Source, depth: number): Member['kind'] | undefined {
  if (!('static' in member && member.static)) return 'kind' in member ? (member.kind as Member['kind']) : 'method';
  const makes = /\breturn new [A-Z]|\bnew this\b/.test(text.slice(startOf(member), endOf(member)));
  return makes && depth === 0 && !('async' in member && member.async) ? 'factory' : undefined;
}

function writesThis(root: t.Function): boolean {
  let writes = false;
  let hasAnswer = root.body.type !== 'BlockStatement' || root.generator === true;
  const isPart = (node: Node): boolean =>
    isMember(node) && (node.object.type === 'ThisExpression' || isPart(node.object));
  walk(root.body, (node) => {
    if (node.type === 'AssignmentExpression') writes ||= isPart(node.left);
    if (node.type === 'UpdateExpression' || (node.type === 'UnaryExpression' && node.operator === 'delete'))
      writes ||= isPart(node.argument);
    if (isMember(node)) writes ||= commands.test(keyOf(node) ?? '') && isPart(node.object);
    hasAnswer ||= node.type === 'ReturnStatement' && Boolean(node.argument);
  });
  return writes || !hasAnswer;
}
