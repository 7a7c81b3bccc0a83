import * as z from 'zod';

export interface TestTarget<Uri> {
  uri: Uri;
  /** Counts from 1. */
  line?: number;
  /** Given only where the line does not tell one case of a test from another. */
  test?: string;
  /** What the user clicked, where it had a name. */
  label?: string;
}

interface Item<Uri> {
  id: string;
  label: string;
  uri?: Uri;
  range?: { start: { line: number } };
  parent?: Item<Uri>;
  children?: Iterable<[id: string, child: Pick<Item<Uri>, 'range'>]>;
}

/** Reads the argument of whichever menu was used: a file, a line in the gutter, a test item or a failure message. */
export function testTarget<Uri>(argument: unknown, uri: z.ZodType<Uri>): TestTarget<Uri> | undefined {
  const item: z.ZodType<Item<Uri>> = z.object({
    id: z.string(),
    // Java's test explorer puts an icon before each name.
    label: z.string().transform((label) => label.replace(/^\$\([\w-]+\) */, '')),
    uri: uri.optional(),
    range: z.object({ start: z.object({ line: z.int() }) }).optional(),
    parent: z.lazy(() => item).optional(),
    children: z.custom<Item<Uri>['children']>((value) => Symbol.iterator in Object(value)).optional(),
  });
  const message = z.object({ location: z.object({ uri, range: z.object({ start: z.object({ line: z.int() }) }) }) });
  const target: z.ZodType<TestTarget<Uri> | undefined> = z.union([
    uri.transform((uri) => ({ uri })),
    z.object({ uri, lineNumber: z.int() }).transform(({ uri, lineNumber }) => ({ uri, line: lineNumber })),
    item.transform(fromItem),
    z.object({ test: item }).transform(({ test }) => fromItem(test)),
    // A test that was discovered anew since its run is missing from its message.
    z.object({ message }).transform(({ message: { location } }) => ({
      uri: location.uri,
      line: location.range.start.line + 1,
    })),
  ]);
  return target.safeParse(argument).data;
}

function fromItem<Uri>(item: Item<Uri>): TestTarget<Uri> | undefined {
  const parent = item.parent && fromItem(item.parent);
  const uri = item.uri ?? parent?.uri;
  if (uri === undefined) return undefined;
  const test = caseName(item);
  const line = item.range ? item.range.start.line + 1 : test && parent?.line;
  return { uri, line: line || undefined, test, label: test ?? item.label };
}

/** The name of a parametrized case or a subtest. Test explorers label these in full, or by their suffix alone. */
function caseName(item: Item<unknown>): string | undefined {
  const { id, label, parent } = item;
  const nodeId = /^.+?\.py::(.+\])$/s.exec(id)?.[1];
  if (nodeId) return nodeId;
  if (/^\w+(\[.*\]| [[(].*[\])])$/s.test(label)) return label;
  if (parent && /^[[(].*[\])]$/s.test(label)) return `${parent.label} ${label}`;
  return sharesItsLine(item) ? label : undefined;
}

/** The rows of a table stand on one line, or have none but that of the test above them. */
function sharesItsLine({ id, range, parent }: Item<unknown>): boolean {
  if (!range) return parent?.range !== undefined;
  const siblings = [...(parent?.children ?? [])].flatMap(([other, child]) => (other === id ? [] : child));
  return [parent, ...siblings].some((other) => other?.range?.start.line === range.start.line);
}
