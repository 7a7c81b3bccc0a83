// npm releases leave their tests out, so these put each package to its ordinary use. Its dependencies come along.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const read = (folder, file) => readFileSync(join(folder, file), 'utf8');
const manifests = (folder) =>
  ['express', 'eslint', 'koa'].map((name) => JSON.parse(read(folder, `${name}/package.json`)));
const order = { id: 7, paid: false, total: 12.5, note: null, tags: ['new', 'a b'], buyer: { name: 'Zoë', roles: [] } };
const style =
  '@media (min-width: 10em) { a:hover, .b > c { color: red !important; /* why */ top: 0 } } @import "x.css";';
const patterns = ['**/*.{js,ts}', 'src/[a-c]?/!(x).js', '!lib/**', '+(a|b)/*', 'a/{1..3}'];
const paths = ['src/a1/y.js', 'lib/x.ts', '.git/config', 'a/2'];

async function visit(load, server, routes) {
  await once(server, 'listening');
  const baseURL = `http://127.0.0.1:${server.address().port}`;
  const client = load('axios').create({ baseURL, proxy: false, timeout: 60_000, validateStatus: () => true });
  client.interceptors.request.use((config) => config);
  for (const route of routes) {
    await client.get(route, { params: order, headers: { cookie: 'a=1; b=2', 'accept-language': 'de, en;q=0.5' } });
    await client.post(route, order);
    await client.put(route, new URLSearchParams('a=1&b[c]=2'), { headers: { range: 'bytes=0-9' } });
  }
  server.close();
}

function versions(load, folder) {
  const semver = load('semver');
  const ranges = manifests(folder).flatMap(({ dependencies }) => Object.values(dependencies));
  for (const range of [...ranges, '1.x || >=2.5.0 <3', '1.2 - 2']) {
    const least = semver.minVersion(range).version;
    semver.maxSatisfying([least, '2.0.0-beta.1', semver.inc(least, 'preminor', 'rc')], range);
    semver.diff(least, semver.coerce('v3.1'));
    semver.subset(range, '>=1');
    semver.intersects(range, '^2');
    semver.gtr('9.0.0', range);
  }
}

function formats(load, folder) {
  const [yaml, qs] = [load('js-yaml'), load('qs')];
  for (const value of [order, ...manifests(folder)]) {
    yaml.load(yaml.dump(value, { sortKeys: true, flowLevel: 2 }));
    qs.parse(qs.stringify(value, { arrayFormat: 'brackets' }), { allowDots: true });
    load('flatted').parse(load('flatted').stringify(value));
    load('object-inspect')(value, { indent: 2 });
    load('lodash.merge')({}, value, order);
  }
  yaml.load('a: &x [1, 2.5, ~]\nb: *x\nc: |\n  text\nd: 2024-01-15\n');
  const markdown = load('markdown-it')({ html: true, linkify: true, typographer: true });
  for (const file of ['koa/Readme.md', 'commander/Readme.md']) markdown.render(read(folder, file));
  const plugin = {
    postcssPlugin: 'copy',
    Declaration: (each) => each.prop === 'top' && each.cloneAfter({ prop: 'left' }),
  };
  return load('postcss')([plugin]).process(style, { from: 'a.css', map: { inline: false } });
}

function commandLines(load) {
  for (const pattern of patterns) {
    for (const path of paths) {
      load('picomatch')(pattern)(path);
      load('minimatch')(path, pattern);
      load('ignore')().add(pattern).ignores(path);
    }
    load('picomatch').scan(pattern, { parts: true });
  }
  const program = new (load('commander').Command)('tool').version('1.0.0').option('-v, --verbose', 'say more');
  program
    .command('copy <from> [to...]')
    .description('copy files')
    .option('-n, --count <n>', 'how many', Number, 1)
    .action(() => {});
  program.parse(['-v', 'copy', 'a', 'b', '-n', '3'], { from: 'user' }).helpInformation();
  const parser = new (load('argparse').ArgumentParser)({ description: 'A tool', prog: 'tool' });
  parser.add_argument('-n', '--count', { type: 'int', default: 1, help: 'how many' });
  parser.add_argument('files', { nargs: '+' });
  parser.parse_args(['-n', '3', 'a', 'b']);
  parser.format_help();
  const options = load('optionator')({
    options: [{ option: 'size', alias: 's', type: '[Int]', description: 'sizes' }],
  });
  options.parse(['node', 'tool', '-s', '1,2', 'file']);
  options.generateHelp();
}

async function state(load) {
  const { produce, enablePatches } = load('immer');
  enablePatches();
  const reducer = (orders = [order], { type }) =>
    produce(
      orders,
      (draft) => void draft[0].tags.push(type),
      () => {},
    );
  const store = load('redux').createStore(load('redux').combineReducers({ reducer }));
  store.subscribe(() => {});
  store.dispatch({ type: 'add' });
  const mobx = load('mobx');
  const cart = mobx.observable({ orders: [order], seen: new Map(), ids: new Set([1]) });
  const total = mobx.computed(() => cart.orders.reduce((sum, each) => sum + each.total, 0));
  const stop = mobx.reaction(
    () => total.get() + cart.seen.size,
    () => mobx.toJS(cart),
  );
  mobx.runInAction(() => cart.seen.set('a', cart.orders.push(order)));
  stop();
  const { QueryClient, QueryObserver } = load('@tanstack/query-core');
  const [client, query] = [new QueryClient(), { queryKey: ['order', 7], queryFn: async () => order }];
  const leave = new QueryObserver(client, query).subscribe(() => {});
  await client.fetchQuery(query);
  await client.invalidateQueries({ queryKey: ['order'] });
  leave();
}

async function servers(load, folder) {
  const express = load('express');
  const app = express().use(express.json(), express.urlencoded({ extended: true }), express.static(join(folder, 'qs')));
  app.all('/orders/:id', (request, response) =>
    response.cookie('seen', '1').json([request.ip, request.accepts('json')]),
  );
  app.all('/old', (_, response) => response.redirect('/orders/1'));
  await visit(load, app.listen(0, '127.0.0.1'), ['/orders/7', '/old', '/package.json', '/missing']);
  const koa = new (load('koa'))({ keys: ['key'] }).use((context) => {
    context.assert(context.path !== '/missing', 404);
    context.cookies.set('seen', context.cookies.get('a') ?? '', { signed: true });
    context.attachment('order.json');
    context.body = [context.query, context.acceptsLanguages('en'), context.is('json'), context.fresh];
  });
  await visit(load, koa.listen(0, '127.0.0.1'), ['/orders', '/missing']);
  const WebSocket = load('ws');
  const server = new WebSocket.Server({ port: 0, host: '127.0.0.1', perMessageDeflate: true });
  server.on('connection', (socket) => socket.on('message', (data) => socket.send(data)));
  await once(server, 'listening');
  const socket = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
  await once(socket, 'open');
  socket.send(JSON.stringify(order).repeat(30));
  await once(socket, 'message');
  socket.close();
  await once(socket, 'close');
}

function linting(load, folder) {
  const rules = [
    'no-var',
    'prefer-const',
    'no-unused-vars',
    'eqeqeq',
    'curly',
    'quotes',
    'semi',
    'complexity',
    'camelcase',
  ];
  const config = { rules: Object.fromEntries(rules.map((rule) => [rule, 'error'])) };
  for (const file of ['qs/lib/utils.js', 'koa/lib/application.js'])
    new (load('eslint').Linter)().verifyAndFix(read(folder, file), config);
}

export const workloads = [versions, formats, commandLines, state, servers, linting];
