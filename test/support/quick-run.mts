/** With INQUEST_TEST_QUICK=1, a pattern that passes over the tests whose full names hold one of these. */
export const unlessQuick = (slow: string[]): RegExp | undefined =>
  process.env.INQUEST_TEST_QUICK === '1' ? new RegExp(`^(?!.*(${slow.join('|')}))`) : undefined;
