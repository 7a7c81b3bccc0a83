import type { Grammar, SyntaxNode } from '../../syntax/grammar';
import type { Use, Used } from '../linking';

interface Field {
  name: string;
  annotation: string;
  isRequired: boolean;
  /** The whole statement. */
  text: string;
}

interface Model {
  fields: Field[];
  /** Its header, decorators and settings. */
  rest: string;
  /** Whether it checks the values that it is given, or only holds them. Undefined for an unknown base. */
  nature: 'checks' | 'holds' | undefined;
}

const plainSpellings = [
  String.raw`\d[\d_]*|None|True|False|Optional|Union|Annotated|[Ff]ield|int|float|str|bool|[Ll]ist|[Dd]ict`,
  '[gl][te]|(min|max)_length|default(_factory)?|description|title',
].join('|');
/** An edit that is made of these alone changes which values are taken, or nothing. */
const plainWords = new RegExp(`^(${plainSpellings})$`);

/** A class with annotated fields is made with the required ones, and again with each optional one that was edited. */
export function usesOfModel(grammar: Grammar, name: string, versions: [Used, Used]): Use[] {
  const [old, now] = versions.map(({ text }) => grammar.read(text, (root) => modelOf(root, name)));
  if (!old || !now || old.fields.length === 0) return [];
  const textIn = ({ fields }: Model, field: Field) => fields.find((each) => each.name === field.name)?.text ?? '';
  const edited = old.fields.filter((field) => textIn(now, field) !== field.text);
  const bothTexts = (field: Field) => [field.text, textIn(now, field)];
  const isTelling =
    old.rest === now.rest &&
    old.fields.map(({ name }) => name).join() === now.fields.map(({ name }) => name).join() &&
    old.nature !== undefined &&
    (old.nature === 'checks' ||
      edited.every(({ name, annotation }) =>
        now.fields.some((each) => each.name === name && each.annotation === annotation),
      )) &&
    edited.every((field) => isPlainEdit(bothTexts(field)));
  // Where it is not installed, a stand-in would take any value.
  const needs = old.nature === 'checks' ? ['exec("import pydantic", {})'] : [];
  const required = old.fields.filter(({ isRequired }) => isRequired);
  const isBoundByName = ({ text }: Field) => /\b([gl][te]|m(in|ax)_\w+)\s*=\s*[a-z_]/i.test(text);
  const optional = old.fields.filter((field) => !field.isRequired && (edited.includes(field) || isBoundByName(field)));
  return [required, ...optional.map((field) => [...required, field])].map((given) => ({
    parameters: given.map((field) => `${field.name}: ${field.annotation}`).join(', '),
    hints: [...needs, ...given.flatMap((field) => hintsFor(field, bothTexts(field).join(' ')))],
    expression: `${name}(${given.map((field) => `${field.name}=${field.name}`).join(', ')})`,
    isTelling,
  }));
}

function isPlainEdit(texts: string[]): boolean {
  const [before = [], after = []] = texts.map(
    (text): string[] => text.replace(/(description|title)\s*=\s*(['"]).*?\2/g, '').match(/\w+|(['"]).*?\1/g) ?? [],
  );
  const differing = [...before, ...after].filter((word) => before.includes(word) !== after.includes(word));
  return differing.every((word) => plainWords.test(word));
}

/** The numbers in a field's declaration are likely to be bounds on it, or on its length. */
function hintsFor({ name, annotation }: Field, declarations: string): string[] {
  const measure =
    /\b(int|float|Decimal)\b/.test(annotation) && !/(list|dict|set)\[/i.test(annotation) ? name : `len(${name})`;
  const bounds = [...declarations.matchAll(/\b(?:[gl][te]|m(?:in|ax)_\w+)\s*=\s*(-?[\w.]+)\s*[,)]/g)].map(
    ([, bound]) => bound,
  );
  return [...new Set(bounds)].map((bound) => `${name} is None or ${measure} <= ${bound}`);
}

/** With what it inherits from classes of its own file. */
function modelOf(root: SyntaxNode, name: string, depth = 0): Model | undefined {
  const outer = root.namedChildren.findLast(
    (node) => (node.childForFieldName('definition') ?? node).childForFieldName('name')?.text === name,
  );
  const node = outer?.childForFieldName('definition') ?? outer;
  const body = node?.childForFieldName('body');
  const bases = node?.childForFieldName('superclasses')?.namedChildren ?? [];
  if (!outer || !body || node?.type !== 'class_definition' || (bases.length === 0 && node === outer)) return undefined;
  const inherited = depth < 5 ? bases.flatMap(({ text }) => modelOf(root, text, depth + 1) ?? []) : [];
  const fields = new Map(inherited.flatMap((base) => base.fields).map((field) => [field.name, field]));
  let rest = outer.text.slice(0, body.startIndex - outer.startIndex);
  const own = /\bBase(Model|Settings)\b/.test(rest)
    ? 'checks'
    : /\b(dataclass|NamedTuple)\b/.test(rest)
      ? 'holds'
      : undefined;
  for (const member of body.namedChildren) {
    if (/^(comment|string)$/.test((member.firstNamedChild ?? member).type) || member.type === 'function_definition')
      continue;
    if (member.type === 'decorated_definition' && !/^@(property|\w+method)\s+(async|def)/.test(member.text))
      rest += member.text;
    if (member.type === 'decorated_definition') continue;
    const field = fieldOf(member.type === 'expression_statement' ? (member.firstNamedChild ?? member) : member);
    if (field) fields.set(field.name, field);
    else rest += member.text;
  }
  // A class with its own constructor is judged there, and an ORM's does not look at its values.
  const isMadeFromFields = !/\bdef __init__\(/.test(body.text) && !/\b(Mapped\[|Column\(|Protocol\b)/.test(outer.text);
  return isMadeFromFields ? { fields: [...fields.values()], rest, nature: own ?? inherited[0]?.nature } : undefined;
}

function fieldOf(node: SyntaxNode): Field | undefined {
  const [name, annotation, value] = ['left', 'type', 'right'].map((part) => node.childForFieldName(part)?.text);
  if (!name || !annotation || name.startsWith('_') || /\bClassVar\b|\binit=False/.test(node.text)) return undefined;
  const hasNoDefault = /^(\w+\.)?[Ff]ield\(\s*(\.\.\.|\)|\w+\s*=)/.test(value ?? '') && !/\bdefault/.test(value ?? '');
  return { name, annotation, isRequired: value === undefined || hasNoDefault, text: node.text };
}
