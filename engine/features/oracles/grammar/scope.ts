import type { Contracts, DocumentedFunction, Member, Notation } from '../../../languages/contracts';
import type { Term, ValueType } from '../../../languages/oracle-tree';
import type { Sentence } from '../reading/sentences';
import type { Word } from '../reading/words';

interface KnownTypes {
  /** Accessible, free of side effects, and with the inherited ones. */
  membersOf(type: ValueType): Member[];
  isSubtype(type: ValueType, other: ValueType): boolean;
}

/** All that an oracle for one function may speak of. */
export interface Scope {
  target: DocumentedFunction;
  contracts: Contracts;
  notation: Notation;
  types: KnownTypes;
  parameters: (Term & { node: 'parameter' })[];
  receiver?: Term;
  result?: Term;
  /** The types that the comment names and the function's file can name too, by the comment's word for them. */
  namedTypes: Map<string, ValueType>;
  /** The exceptions that the comment names and a test can name too. */
  exceptions: Set<string>;
}

/** One sentence, to be read in a scope. */
export interface Question {
  scope: Scope;
  sentence: Sentence;
  words: Word[];
}

export function termsOf(target: DocumentedFunction): Pick<Scope, 'parameters' | 'receiver' | 'result'> {
  const { parameters, owner, isStatic, role, result } = target;
  const hasResult = result.kind !== 'void' && parameters.every(({ name }) => name !== 'result');
  return {
    parameters: parameters.map(({ name, type }) => ({ node: 'parameter', name, type })),
    receiver: owner && !isStatic && role !== 'constructor' ? { node: 'this', type: owner } : undefined,
    result: hasResult ? { node: 'result', type: result } : undefined,
  };
}
