import { inspect } from 'node:util';
import {
  type Field,
  type Shape,
  type Variant,
  valueVariant,
} from '../../../../engine/languages/typescript/types/shapes';

const text: Shape = () => [{ kind: 'str' }];
const fieldsOf = (shapes: Record<string, Shape>): Variant => ({
  kind: 'object',
  fields: new Map(Object.entries(shapes).map(([name, shape]): [string, Field] => [name, { shape, isOptional: false }])),
});
const table: Variant = { kind: 'map', key: text, of: text };
const headers: Shape = () => [{ kind: 'builtin', name: 'Headers' }];
const oneOf = (...values: (string | number)[]): Shape => {
  const variants = values.map(valueVariant);
  return () => variants;
};
const origins = oneOf('https://example.com', 'http://localhost:8080');
const body = '{"key":1}';

/** The plain values that an object of the web's classes is made from. They follow the code's uses, as any others do. */
const ingredients: Record<string, Variant> = {
  Headers: table,
  URLSearchParams: table,
  URL: fieldsOf({
    origin: origins,
    pathname: text,
    hash: oneOf('', '#top'),
    searchParams: () => [{ kind: 'builtin', name: 'URLSearchParams' }],
  }),
  Request: fieldsOf({
    origin: origins,
    url: text,
    method: oneOf('GET', 'POST', 'PUT', 'DELETE', 'OPTIONS', 'HEAD'),
    headers,
  }),
  Response: fieldsOf({ status: oneOf(200, 404, 500, 201, 302, 400, 401, 403, 429, 503), headers }),
};

export const ingredientsOf = (variant: Variant): Variant | undefined =>
  variant.kind === 'builtin' && Object.hasOwn(ingredients, variant.name) ? ingredients[variant.name] : undefined;

export function webObject(name: string, parts: unknown): object {
  if (parts instanceof Map) return name === 'Headers' ? headersOf(parts) : new URLSearchParams([...parts]);
  const { origin = '', url = '', pathname, searchParams, hash, ...init } = parts as Record<string, string | undefined>;
  if (name === 'URL') {
    const made = Object.assign(new URL(origin), { pathname, search: String(searchParams), hash });
    return shownAs(made, () => [made.href]);
  }
  if (name === 'Response') {
    const made = new Response(body, init);
    return shownAs(made, () => [body, { status: made.status, headers: Object.fromEntries(made.headers) }]);
  }
  const address = /^https?:/.test(url) && URL.canParse(url) ? url : `${origin}/${url.replace(/^\//, '')}`;
  const options = { method: init.method, ...(/^P/.test(init.method ?? '') && { body }) };
  const made = new Request(address, { ...init, ...options });
  return shownAs(made, () => [made.url, { ...options, headers: Object.fromEntries(made.headers) }]);
}

/** Node would list a dozen fields that say nothing about the input. */
function shownAs(made: object, given: () => unknown[]): object {
  const shown = () => given().map((each) => inspect(each, { breakLength: Number.POSITIVE_INFINITY }));
  return Object.defineProperty(made, inspect.custom, {
    value: () => `new ${made.constructor.name}(${shown().join(', ')})`,
  });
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
