const triedAlone = 3;

/**
 * Cuts down a list that passes as a whole to a part that still does, and from which no item can go. The likeliest items
 * come first, so one run is often enough. Whatever it returns was seen to pass, even if the budget ended it early.
 */
export async function narrow<Item>(
  items: Item[],
  passes: (part: Item[]) => Promise<boolean>,
  mayGoOn: () => boolean,
): Promise<Item[]> {
  if (items.length <= 1) return items;
  for (const item of items.slice(0, triedAlone)) if (mayGoOn() && (await passes([item]))) return [item];

  // The shortest start of the rest that passes ends in an item that is needed.
  let [needed, rest]: [Item[], Item[]] = [[], items];
  while (rest.length > 0) {
    if (!mayGoOn()) return [...rest, ...needed];
    if (needed.length > 0 && (await passes(needed))) break;
    let [tooShort, enough] = [0, rest.length];
    while (enough - tooShort > 1 && mayGoOn()) {
      const length = Math.floor((tooShort + enough) / 2);
      if (await passes([...rest.slice(0, length), ...needed])) enough = length;
      else tooShort = length;
    }
    needed = [...rest.slice(enough - 1, enough), ...needed];
    rest = rest.slice(0, enough - 1);
  }
  // An item may have been needed only for another that has since gone.
  for (const item of needed.length > 1 ? [...needed] : []) {
    const others = needed.filter((each) => each !== item);
    if (mayGoOn() && (await passes(others))) needed = others;
  }
  return needed;
}
