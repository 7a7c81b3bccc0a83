export const isQuick = process.env.INQUEST_TEST_QUICK === '1';

/** With INQUEST_TEST_QUICK=1, a pattern that passes over the tests whose full names hold one of these. */
export const unlessQuick = (slow: string[]): RegExp | undefined =>
  isQuick ? new RegExp(`^(?!.*(${slow.join('|')}))`) : undefined;
