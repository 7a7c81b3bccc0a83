import { compileFunction } from 'node:vm';
import { type Transform, transform } from 'sucrase';
import { isPackageFile } from '../../../../engine/languages/typescript/resolver';
import { adapterOf } from '../adapters/adapters';
import { withDecoratorsApplied } from '../source/decorators';
import { withFieldsEnded } from '../source/field-ends';
import { exposing } from '../source/module-state';
import { isTypeScriptPath } from '../source/parse';
import { withOpenPrivateNames } from '../source/private-names';
import { ofPages } from '../values/keys';
import { currentWorld } from '../values/world';

export type Factory = ReturnType<typeof compileFunction>;

const wrapperNames = ['exports', 'require', 'module', '__filename', '__dirname', '__inquest'];

/** The project's modules share the stand-ins that the code itself has for a browser's objects. */
function pageFor(text: string): object[] {
  // A module that asks whether it is in a browser can do without one.
  const canDoWithout = /\btypeof (window|document|navigator)\b/.test(text);
  const read = (name: string) =>
    canDoWithout && !currentWorld().loaded.react.isMounted ? undefined : currentWorld().ofPage(name);
  const getters = ofPages.filter((name) => text.includes(name)).map((name) => [name, { get: () => read(name) }]);
  return getters.length > 0 ? [Object.defineProperties(Object.create(null), Object.fromEntries(getters))] : [];
}

const opened = (path: string, text: string): string =>
  withOpenPrivateNames(path, withDecoratorsApplied(path, text, '__inquest.decorate')) +
  exposing(text, '__inquest.expose');

const exportList = /^export\s*\{[^}]+\}(?!\s*from\b);?/gm;

/** A list may export what is declared further down, but Sucrase reads the values where the list stands. */
const withExportsLast = (text: string): string =>
  [text.replace(exportList, (list) => `;${list.replace(/[^\n]/g, '')}`), ...(text.match(exportList) ?? [])].join('\n;');

/** Makes a function of a module, in whatever form it is written. One with a top-level `await` gives `{ awaited }`. */
export function compile(path: string, text: string): Factory {
  const isOwn = !isPackageFile(path);
  const names = [...wrapperNames, ...Object.keys(adapterOf(path)?.globals ?? {})];
  const make = (code: string) =>
    compileFunction(code, names, { filename: path, contextExtensions: isOwn ? pageFor(text) : [] });
  if (path.endsWith('.json')) return make(`module.exports = JSON.parse(${JSON.stringify(text)});`);
  const plain = (isOwn ? opened(path, text) : text).replace(/^#!.*/, '');
  try {
    if (!isTypeScriptPath(path)) return make(plain);
  } catch {
    // It is an ES module, or it holds JSX.
  }
  const transforms: Transform[] = ['imports'];
  if (isTypeScriptPath(path)) transforms.push('typescript');
  if (!/\.[cm]?ts$/.test(path)) transforms.push('jsx');
  const { code } = transform(withExportsLast(isTypeScriptPath(path) ? withFieldsEnded(path, plain) : plain), {
    transforms,
    production: true,
    disableESTransforms: true,
    jsxPragma: '__inquest.jsx',
    jsxFragmentPragma: '__inquest.fragment',
  });
  // A name that is exported may turn out to be a type's.
  const safe = code
    .replace(/\bexports\.\s*(['"]module\.exports['"])/g, 'module.exports')
    .replace(/\b(exports\.\s*[\w$]+ = )([\w$]+);/g, "$1typeof $2 === 'undefined' ? undefined : $2;");
  // An ES module may declare its own `require` or `__dirname`, which the inner function allows.
  const body = `() => {${safe.replace(/\bimport\.meta\b/g, '__inquest.meta')}\n}`;
  try {
    return make(`(${body})()`);
  } catch (error) {
    if (!/\bawait\b/.test(body)) throw error;
    return make(`return { awaited: (async ${body})() }`);
  }
}
