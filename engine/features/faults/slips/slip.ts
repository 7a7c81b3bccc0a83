export const slipKinds = ['misspelt', 'swapped', 'unawaited', 'telltale', 'unread', 'unused'] as const;

/** Something in code that ran which sound code seldom has. */
export interface Slip {
  kind: (typeof slipKinds)[number];
  line: number;
  /** A sentence for the report. */
  text: string;
  /** From 0 to 1: how much of the blame falls on this function, where it could fall on several. */
  share: number;
  /** What to write in place of a piece of that line. */
  mend?: { from: string; to: string };
}
