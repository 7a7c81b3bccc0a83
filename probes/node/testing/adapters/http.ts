import { type Adapter, isA, ownField } from './sight';

/** The requests and responses of Node, Express, Fastify, supertest, axios and `fetch`. */
export const http: Adapter = (value, show) => {
  const field = (name: string) => ownField(value, name);
  const told = (label: string, part: unknown) => {
    const text = typeof part === 'string' ? part : part === undefined ? '' : show(part);
    return text === '' || /^(\[Object: null prototype\] )?\{\s*\}$/.test(text) ? '' : `${label}${text}`;
  };
  const parts = (...names: string[]) =>
    names.flatMap((name): [string, unknown][] => (field(name) === undefined ? [] : [[name, field(name)]]));

  const raw = field('raw');
  const incoming = isA(value, 'IncomingMessage') ? value : raw && isA(Object(raw), 'IncomingMessage') ? raw : undefined;
  if (typeof ownField(incoming, 'method') === 'string') {
    const target = `${ownField(incoming, 'method')} ${field('originalUrl') ?? ownField(incoming, 'url')}`;
    const text = `Request(${target}${told(', params ', field('params'))}${told(': ', field('body'))})`;
    return { text, parts: parts('method', 'url', 'params', 'query', 'body') };
  }
  if (isA(value, 'ServerResponse'))
    return { text: `Response(${value.statusCode})`, parts: parts('statusCode', 'locals') };

  const status = field('status') ?? field('statusCode');
  const asked = field('req') ?? field('request') ?? ownField(raw, 'req');
  if (typeof status === 'number' && asked && field('headers')) {
    const [method, path] = [ownField(asked, 'method'), ownField(asked, 'path') ?? ownField(asked, 'url')];
    const body = field('text') ?? field('payload') ?? field('data');
    const text = `Response(${status}${method && path ? ` to ${method} ${path}` : ''}${told(': ', body)})`;
    const parsed: [string, unknown][] = field('_body') === undefined ? [] : [['body', field('_body')]];
    return { text, parts: [...parts('status', 'statusCode', 'body', 'text', 'data'), ...parsed] };
  }
  // Reading the body of one of these would use it up.
  if (!('bodyUsed' in value)) return undefined;
  if (isA(value, 'Request') || isA(value, '_Request')) return { text: `Request(${value.method} ${value.url})` };
  const shown: [string, unknown][] = [
    ['status', value.status],
    ['ok', value.ok],
  ];
  return { text: `Response(${value.status}${told(' to ', value.url)})`, parts: shown };
};
