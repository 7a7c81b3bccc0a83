export const useKinds = ['variable', 'attribute', 'return'] as const;
export type UseKind = (typeof useKinds)[number];

/** A place where code reads a value. */
export interface ValueSite {
  /** The variable's or the attribute's name, or the last name of the called function. */
  name: string;
  kind: UseKind;
  /** The source text up to the name's start. */
  before: string;
  /** The source text from the name's end, so for a call it begins with the arguments. */
  after: string;
}

/** How many characters of `before` and of `after` the predictor reads. */
export const contextLength = 600;
