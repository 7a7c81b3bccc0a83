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
}

/** Reads the argument of whichever menu was used: a file, a line in the gutter, a test item or a failure message. */
export function testTarget<Uri>(argument: unknown, uri: z.ZodType<Uri>): TestTarget<Uri> | undefined {
  const item: z.ZodType<Item<Uri>> = z.object({
    id: z.string(),
    label: z.string(),
    uri: uri.optional(),
    range: z.object({ start: z.object({ line: z.int() }) }).optional(),
    parent: z.lazy(() => item).optional(),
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
function caseName({ id, label, parent }: Item<unknown>): string | undefined {
  const nodeId = /^.+?\.py::(.+\])$/s.exec(id)?.[1];
  if (nodeId) return nodeId;
  if (/^\w+(\[.*\]| [[(].*[\])])$/s.test(label)) return label;
  return parent && /^[[(].*[\])]$/s.test(label) ? `${parent.label} ${label}` : undefined;
}
