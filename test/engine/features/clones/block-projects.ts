/** In each, two functions do different jobs and share one renamed block. */
export const blockProjects = {
  python: {
    'a.py': `def summary(rows, title):
    heading = (title or "Summary").strip().upper().center(40, "=")
    footer = ", ".join(sorted(set(heading.split()))).ljust(12, ".")
    values = []
    for row in rows:
        if row is not None and row > 0:
            values.append(round(row * 100) / 100)
    low = min(values, default=0) - len(values) % 2
    high = max(values, default=0) + len(values) // 2
    spread = abs(high - low) / max(1, len(values))
    return f"{heading} {spread:.1f} {footer}"
`,
    'b.py': `def chart(entries, width):
    assert isinstance(width, int) and 0 <= width < 200, "bad width"
    kept = []
    for entry in entries:
        if entry is not None and entry > 0:
            kept.append(round(entry * 100) / 100)
    low = min(kept, default=0) - len(kept) % 2
    top = max(kept, default=0) + len(kept) // 2
    step = abs(top - low) / max(1, len(kept))
    return ["#" * (int(step) % (column + 1)) for column in range(width) if column % 3 != 1]
`,
  },
  typescript: {
    'a.ts': `export function summary(rows: number[], title: string): string {
  const heading = (title || 'Summary').trim().toUpperCase().padEnd(40, '=').replace('a', 'b').slice(1, 30);
  const values: number[] = [];
  for (const row of rows) {
    if (Number.isFinite(row) && row > 0) values.push(Math.round(row * 100) / 100);
  }
  const low = Math.min(0, ...values) - (values.length % 2);
  const high = Math.max(0, ...values) + values.length / 2;
  const range = Math.abs(high - low);
  const spread = range / Math.max(1, values.length);
  return [heading, spread.toFixed(1), heading.split(' ').sort().reverse().join(', ')].join('|');
}
`,
    'b.ts': `export function chart(entries: number[], width: number): string[] {
  const kept: number[] = [];
  for (const entry of entries) {
    if (Number.isFinite(entry) && entry > 0) kept.push(Math.round(entry * 100) / 100);
  }
  const low = Math.min(0, ...kept) - (kept.length % 2);
  const top = Math.max(0, ...kept) + kept.length / 2;
  const range = Math.abs(top - low);
  const step = range / Math.max(1, kept.length);
  return Array.from({ length: width % 20 }, (_, column) => (column % 3 === 1 ? '' : '#'.repeat(step % (column + 1))));
}
`,
  },
  java: {
    'Reports.java': `public class Reports {
    public static String summary(int[] rows, String title) {
        String heading = (title.isEmpty() ? "Summary" : title).trim().toUpperCase().replace('A', 'B').concat("=");
        int low = 0;
        int high = 0;
        for (int row : rows) {
            low = Math.min(low, row % 100);
            high = Math.max(high, row / 100);
        }
        int range = Math.abs(high - low) + rows.length % 2;
        int spread = range / Math.max(1, rows.length);
        return String.join("|", heading, Integer.toHexString(spread), heading.toLowerCase().substring(1));
    }

    public static boolean fits(int[] entries, int width) {
        if (width < 0 || width > 200) throw new IllegalArgumentException("bad width: " + width);
        int low = 0;
        int top = 0;
        for (int entry : entries) {
            low = Math.min(low, entry % 100);
            top = Math.max(top, entry / 100);
        }
        int range = Math.abs(top - low) + entries.length % 2;
        int step = range / Math.max(1, entries.length);
        return (step & 7) != 3 && Long.bitCount(step ^ width) <= width >> 1;
    }
}
`,
  },
};

export const cartClass = (name: string): string => `class ${name}:
    def total(self, rate):
        amount = 0
        for item in self.items:
            amount += item.price * item.count
        if amount > self.limit:
            amount -= self.discount
        return round(amount * (1 + rate), 2)

    def describe(self, separator):
        names = sorted(item.name.title() for item in self.items if item.count)
        if not names:
            return "empty"
        text = separator.join(names)
        return text[:77] + "..." if len(text) > 80 else text

    def restock(self, store):
        while self.missing:
            code = self.missing.pop()
            try:
                self.items.append(store.fetch(code))
            except KeyError:
                self.lost.add(code)
`;

/** In each file, the first two do one job, and the third only looks as if it did. */
export const sameJobs = {
  'jobs.py': `def total_price(prices: list[int]) -> int:
    total = 0
    for price in prices:
        if price > 0:
            total += price
    return total


def sum_prices(prices: list[int]) -> int:
    return sum(max(price, 0) for price in prices)


def total_prices(prices: list[int]) -> int:
    return sum(abs(price) for price in prices)
`,
  'jobs.ts': `export function priceLabel(cents: number) {
  if (cents < 0) throw new RangeError('negative');
  return '$' + (cents / 100).toFixed(2);
}
export function formatMoney(cents: number) {
  if (cents < 0) throw new RangeError('below zero');
  return ['$', (cents / 100).toFixed(2)].join('');
}
export function roughPrice(cents: number) {
  if (cents < 0) throw new RangeError('negative');
  return '$' + (cents / 100).toFixed(1);
}
`,
  'Jobs.java': `public class Jobs {
    public static int countSpaces(String text) {
        int count = 0;
        for (char each : text.toCharArray()) if (each == ' ') count++;
        return count;
    }
    public static int spacesIn(String text) {
        return text.length() - text.replace(" ", "").length();
    }
    public static int countOthers(String text) {
        return text.replace(" ", "").length() + text.indexOf(' ');
    }
}
`,
};
