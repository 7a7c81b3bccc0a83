/**
 * Counts the pages that a list of search results fills.
 *
 * @param total - How many results there are. Must not be negative.
 * @param pageSize - How many results fit on a page.
 * @returns How many pages there are. Always positive.
 * @throws {RangeError} If pageSize is less than 1.
 */
export function pageCount(total: number, pageSize: number): number {
  if (pageSize < 1) throw new RangeError('pageSize must be at least 1');
  return Math.ceil(total / pageSize);
}
