import type { SyntaxNode } from '../syntax/grammar';
import type { LineSpan } from './line-span';

/** One statement, less any block that it opens. */
export interface Step {
  line: number;
  /** Equal for two statements that differ in comments, layout and annotations alone. */
  form: string;
  /** The blocks that it lies in, within its definition. */
  nesting: string;
  /** Every name in it, those of members too. */
  mentions: string[];
  /** The variable that it assigns, and whether it works the new value out from the one before. */
  assigns?: { name: string; isRework: boolean };
}

/** What a statement assigns, from the two sides of its assignment. */
export function assignmentOf(
  target?: SyntaxNode | null,
  value?: SyntaxNode | null,
  isAugmented = false,
): Step['assigns'] {
  if (target?.type !== 'identifier' || !value) return undefined;
  const isRead = value.descendantsOfType('identifier').some(({ text }) => text === target.text);
  return { name: target.text, isRework: isAugmented || isRead };
}

/** A part of a file outside any function: a function or method with all that is inside it, or a statement. */
export interface Definition extends LineSpan {
  /** `value` gives a name its value, and `code` is any other statement. */
  kind: 'function' | 'class' | 'import' | 'value' | 'code';
  /** With the classes around it. For `code`, the name that it starts with, which it may well change. */
  name: string;
  /** The first of a function's is its header, without its name and decorators. */
  steps: Step[];
  /** For a function that only its own file can call: the number and kinds of its parameters. */
  privateSignature?: string;
  /** The compiler keeps every other file from using it. */
  isSealed?: boolean;
  /** Adding it changes its class though nothing names it, as an override or an enum's constant does. */
  isImplicit?: boolean;
  /** The form of a function's or a class's decorators. */
  decorators: string;
  /** For a function with a decorator that may read them. */
  annotations?: string;
  /** The names in such decorators and annotations, and in those of a field. A class has it if it may be a model. */
  around?: string[];
}
