import type { Language } from 'web-tree-sitter';
import type { TokenKind } from '../structure';
import type { StructureRules } from './rules';

const punctuation = new Set(['(', ')', '[', ']', '{', '}', ',', ';', ':', '.', '?.', '${', '`']);
const unseen = new Set(['comment', 'line_comment', 'block_comment', 'html_comment', 'line_continuation']);

/** What a node's type settles. */
export interface Traits {
  type: string;
  named: boolean;
  /** Of its token. Undefined where the text decides. */
  kind: TokenKind | undefined;
  isUnseen: boolean;
  isFunction: boolean;
  isClass: boolean;
  isIdentifier: boolean;
  isLiteral: boolean;
  isStatement: boolean;
  closesBlock: boolean;
  /** The field in which it binds a name, or `*` for all. */
  binds: string | undefined;
  /** The field in which a name is a label. */
  labels: string | undefined;
}

export const kindOfWord = (word: string): TokenKind =>
  punctuation.has(word) ? 'punctuation' : /^\w/.test(word) ? 'keyword' : 'operator';

/** V8 keeps one copy of each property key, and compares such strings by address. Types are compared all the time. */
const interned = (text: string): string => Object.keys({ [text]: 0 })[0] ?? text;

/** Both lists go by id. */
export interface GrammarTraits {
  types: Traits[];
  fields: string[];
  error: Traits;
}

const known = new Map<Language, GrammarTraits>();

export function traitsIn(language: Language, rules: StructureRules): GrammarTraits {
  const traits = known.get(language) ?? {
    types: Array.from(language.types, (type = 'ERROR', id) =>
      traitsOf(interned(type), language.nodeTypeIsNamed(id), rules),
    ),
    fields: language.fields.map((field) => interned(field ?? '')),
    error: traitsOf('ERROR', true, rules),
  };
  known.set(language, traits);
  return traits;
}

function traitsOf(type: string, named: boolean, rules: StructureRules): Traits {
  const is = (types?: ReadonlySet<string>) => named && types?.has(type) === true;
  return {
    type,
    named,
    kind: !named ? kindOfWord(type) : is(rules.literals) ? 'literal' : type.includes('identifier') ? 'name' : undefined,
    isUnseen: unseen.has(type),
    isFunction: is(rules.functions),
    isClass: is(rules.classes),
    isIdentifier: named && type.endsWith('identifier') && !/^(scoped|nested)/.test(type),
    isLiteral: is(rules.literals),
    isStatement: type.endsWith('_statement'),
    closesBlock: rules.emptyBlock !== undefined && is(rules.blocks),
    binds: named ? rules.binders[type] : undefined,
    labels: named ? rules.labels[type] : undefined,
  };
}
