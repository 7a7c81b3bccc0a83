import { dedent } from '../../../support/project';

const python = `
  async def gather(self, urls, *rest, limit=3, **options):
      """Fetches them all."""
      global hits
      seen, pending = set(), (urls,)
      async with self.session(limit, timeout=5) as session, lock:
          for url in sorted(urls, key=lambda each: -len(each)):  # longest first
              if url in seen: continue
              elif not url or url.startswith(("#", "?")):
                  break
              else:
                  seen.add(url); hits += 1
              try:
                  page = (await session.get(url)).text().strip()
              except (OSError, ValueError) as error:
                  raise RuntimeError(f"{url!r}: {error}") from error
              except KeyError:
                  pass
              else:
                  yield {"url": url, **options}
              finally:
                  del page
          else:
              print(*rest, sep=", ")
  ---
  def describe(shape, scale):
      total = 0

      @cache
      def grow(by):
          nonlocal total
          total += by * \\
              scale
          return total

      while (side := shape.next()) and side > 0:
          match side:
              case 1 | 2 if scale:
                  grow(sum(x * x for x in range(side)))
              case _:
                  continue
      class Box: size = total
      assert total >= 0, """never
  negative"""
      return [Box, total] if total else None
`;

const typescript = `
  async function* load<T>(this: Store, keys: string[], { retries = 2, ...rest }: Options): AsyncGenerator<T> {
    const seen = new Map<string, T>(), log = (text: string) => console.log(\`load: \${text}\`);
    outer: for (const key of keys) {
      for (let attempt = 0; attempt < retries && !this.closed; attempt++) {
        const value = seen.get(key) ?? (rest.fallback || null);
        if (value) continue outer;
        else if (attempt > 1) break;
        else log(key);
        try {
          const value = await (await import(key)).open(...keys).read<T>();
          yield { key, value, [key]: -attempt * 2 } as T;
        } catch {
          throw new Error(key + ' failed');
        } finally {
          this.count--;
        }
      }
    }
  }
  ---
  const rank = (items: Item[], order?: Order) => {
    let best
    do best = items.pop(); while (best && !best.valid)
    switch (order) {
      case 'up':
        items.reverse()
      case 'down': {
        const copy = [...items, best]
        if (copy.length) break
        return copy
      }
      default:
        if (!best) return
    }
    if (order) {
      function helper() { return /[a-z]\\/+/g.test(order) }
      helper()
    }
    ;[best, order] = [order, best]
    return items.filter((item) => item !== best).map(({ name }) => ({ name }))
  }
`;

const java = `
  @Override
  public <T> List<String> read(Path path, int... widths) throws IOException {
      List<String> lines = new ArrayList<>();
      int[][] table = {{1, 2}, {3}};
      try (var reader = Files.newBufferedReader(path)) {
          next:
          for (String line; (line = reader.readLine()) != null; ) {
              for (int width : widths) if (line.length() > width) continue next; else table[0][0]++;
              synchronized (lines) { lines.add(line.trim().toLowerCase() + "!"); }
          }
      } catch (IOException | RuntimeException error) {
          throw new IllegalStateException("unreadable", error);
      }
      try { check(table); } finally { close(); }
      lines.sort(new Comparator<>() {
          public int compare(String a, String b) { return a.length() - b.length(); }
      });
      return lines.stream().filter(line -> { return !line.isEmpty(); }).toList();
  }
  ---
  Grade(Object mark, int bonus) {
      super(mark, bonus > 0 ? bonus : 0);
      int points = switch (bonus) {
          case 1, 2 -> 10;
          case 3 -> { log(mark); yield 20; }
          default -> throw new IllegalArgumentException();
      };
      switch (points) {
          case 10: points++;
          case 20: if (mark instanceof String text && !text.isEmpty()) break;
          default: do points -= 2; while (points > 0);
      }
      new Thread(this::run).start();
      this.points = points;
  }
`;

/** Functions with the syntax that is easiest to break by taking something out, by the name of a file. */
export const awkwardFunctions = Object.entries({ 'a.py': python, 'a.ts': typescript, 'A.java': java }).map(
  ([path, text]) => ({ path, sources: dedent(text).trim().split('\n---\n') }),
);
