import { type Field, type Shape, type Variant, valueVariant } from '../types/shapes';

const text: Shape = () => [{ kind: 'str' }];
const fieldsOf = (shapes: Record<string, Shape>): Variant => ({
  kind: 'object',
  fields: new Map(Object.entries(shapes).map(([name, shape]): [string, Field] => [name, { shape, isOptional: false }])),
});
const table: Variant = { kind: 'map', key: text, of: text };
const methods = ['GET', 'POST', 'PUT', 'DELETE', 'OPTIONS', 'HEAD'].map(valueVariant);
const statuses = [200, 404, 500, 201, 302, 400, 401, 403, 429, 503].map(valueVariant);
const headers: Shape = () => [{ kind: 'builtin', name: 'Headers' }];
const origin = 'https://example.com';

/** The plain values that an object of the web's classes is made from. They follow the code's uses, as any others do. */
const ingredients: Record<string, Variant> = {
  Headers: table,
  URLSearchParams: table,
  URL: fieldsOf({ pathname: text, searchParams: () => [{ kind: 'builtin', name: 'URLSearchParams' }] }),
  Request: fieldsOf({ url: text, method: () => methods, headers }),
  Response: fieldsOf({ status: () => statuses, headers }),
};

export const ingredientsOf = (variant: Variant): Variant | undefined =>
  variant.kind === 'builtin' && Object.hasOwn(ingredients, variant.name) ? ingredients[variant.name] : undefined;

export function webObject(name: string, parts: unknown): object {
  if (parts instanceof Map) return name === 'Headers' ? headersOf(parts) : new URLSearchParams([...parts]);
  const { url = '', pathname = '', searchParams = '', ...init } = parts as Record<string, string | undefined>;
  if (name === 'URL') return Object.assign(new URL(origin), { pathname, search: String(searchParams) });
  if (name === 'Response') return new Response('{"key":1}', init);
  const address = /^https?:/.test(url) && URL.canParse(url) ? url : `${origin}/${url.replace(/^\//, '')}`;
  return new Request(address, { ...init, body: /^P/.test(init.method ?? '') ? '{"key":1}' : undefined });
}

function headersOf(entries: Map<string, string>): Headers {
  const made = new Headers();
  for (const [name, value] of entries) {
    try {
      made.append(name, value);
    } catch {
      // No real message has such a header.
    }
  }
  return made;
}
