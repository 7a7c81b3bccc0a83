// An application or a router of Express 4 or 5 is a function, so it is compared by the table of its routes.
import { inspect } from 'node:util';
import { standInOf } from '../values/invented';

type Callable = (...given: unknown[]) => unknown;

interface Layer {
  handle: Callable;
  method?: string;
  route?: { path: unknown; stack: Layer[] };
}

/** One handler. `name` is such as `POST /orders`, and `made` says how a package's middleware was made. */
interface Route {
  name: string;
  handler: unknown;
  made?: string;
}

const mountPaths = new WeakMap<Layer, string>();
const makings = new WeakMap<object, string>();
/** Express 4 starts every application with these. */
const builtIn = /^(query|expressInit)$/;

export const expressAdapter = {
  files: /[\\/]node_modules[\\/]express[\\/]index\.js$/,
  adapt(_path: string, exports: unknown): void {
    const express = exports as Record<string, Callable> & { Router: Callable };
    const routers = 'use' in express.Router ? express.Router : express.Router.prototype;
    const { use } = routers;
    routers.use = function (this: { stack: Layer[] }, ...given: unknown[]) {
      const count = this.stack.length;
      const answer = use.apply(this, given);
      for (const layer of this.stack.slice(count))
        mountPaths.set(layer, typeof given[0] === 'function' ? '' : String(given[0]));
      return answer;
    };
    for (const name of ['json', 'urlencoded', 'raw', 'text', 'static'])
      express[name] = notingMiddleware(express[name] as Callable, `express.${name}`);
  },
};

/** Middleware keeps its options to itself, so they are noted as it is made. */
export const notingMiddleware = (make: Callable, name: string): Callable =>
  new Proxy(make, {
    apply(_, self, given) {
      const made = Reflect.apply(make, self, given);
      const options = given.map((each) => inspect(each, { sorted: true, breakLength: Number.POSITIVE_INFINITY }));
      if (typeof made === 'function')
        makings.set(made, `${name}(${options.join(', ').replace(/\[\w*Function[^\]]*\]/g, 'a function')})`);
      return made;
    },
  });

/** In the order in which requests meet them, with those of the routers inside it. Undefined for any other value. */
export function routesOf(value: unknown, prefix = ''): Route[] | undefined {
  if (typeof value !== 'function' || standInOf(value) || !('handle' in value && 'use' in value)) return undefined;
  const { stack = [] }: { stack?: Layer[] } =
    'stack' in value ? value : Object(Reflect.get(value, 'lazyrouter' in value ? '_router' : 'router'));
  const joined = (path: unknown) => `${prefix}${path}`.replace(/(?<=.)\/$/, '').replace('//', '/') || '/';
  const routeOf = (name: string, handler: Callable): Route => ({ name, handler, made: makings.get(handler) });
  return stack.flatMap((layer) => {
    const { route, handle } = layer;
    if (route)
      return route.stack.map((each) =>
        routeOf(`${each.method?.toUpperCase() ?? 'ALL'} ${joined(route.path)}`, each.handle),
      );
    const path = joined(mountPaths.get(layer) ?? '');
    return builtIn.test(handle.name)
      ? []
      : (routesOf(handle, path) ?? routeOf(`${handle.length > 3 ? 'ERROR' : 'USE'} ${path}`, handle));
  });
}
