const ofModules = new Set(['require', 'module', 'exports', '__dirname', '__filename']);
/** Newer versions of Node have these, though not as the code that names them expects. */
const ofBrowsers = new Set(['navigator', 'localStorage', 'sessionStorage']);
export const ofPages = ['window', 'document', 'location', 'history', ...ofBrowsers];
const longestKey = 160;

export const isRealGlobal = (name: string): boolean =>
  ofModules.has(name) || (Object.hasOwn(globalThis, name) && !ofBrowsers.has(name) && name !== 'fetch');

const ofOtherHosts = new RegExp(
  '^(window|self|document|location|history|navigator|screen|(local|session)Storage|indexedDB|caches|alert|confirm|' +
    'prompt|customElements|chrome|browser|(request|cancel)(AnimationFrame|IdleCallback)|getComputedStyle|matchMedia|' +
    '(add|remove)EventListener|reportError|(use|define)[A-Z]\\w*|[A-Z][a-zA-Z]*[a-z]\\w*|' +
    'URL\\w*|CSS|[_$]|__\\w+|.*\\$.*)$',
);

/** Whether a browser, another runtime or a build tool may supply it. */
export const mayBeGlobal = (name: string): boolean => ofOtherHosts.test(name);

/** What a missing module is called, whatever name it is imported under. */
export function moduleKey(specifier: string): string {
  const parts = specifier.replace(/^node:|\.[cm]?[jt]sx?$/g, '').split('/');
  const name = parts.findLast((part) => /\w/.test(part) && part !== 'index') ?? 'index';
  return name.replace(/[^\w$]+(.?)/g, (_, letter: string) => letter.toUpperCase());
}

export const isName = (text: string): boolean => /^#?[\p{L}_$][\p{L}\d_$]*$/u.test(text);

export const quote = (text: string): string =>
  /^[\w .,:/-]*$/.test(text)
    ? `'${text}'`
    : `'${JSON.stringify(text).slice(1, -1).replace(/\\"/g, '"').replace(/'/g, "\\'")}'`;

const ofNothing = /Cannot (read|set) properties of \w+ \(\w+ '.*?'\)|Cannot destructure property .*? as it is \w+\./g;
const ofOtherType = /(?<!\S)\S+ is not (a function|iterable)( \(.*?\)\))?/g;
const accident = 'a value had the wrong type';

/** A stack, and the words for a value of the wrong type, say how the code is written and not what it does. */
export const withoutWording = (text: string): string =>
  text
    .replace(/\n\s+at .*?( \{)?$/gm, '$1')
    .replace(ofNothing, accident)
    .replace(ofOtherType, accident);

/** Of an inspected value: private fields get their names back, and a promise loses Node's bookkeeping. */
export const withoutInternals = (text: string): string =>
  text
    .replace(/\[?Symbol\((#[^\s)]+)[^)]*\)\]?:/g, '$1:')
    .replace(/,\s+\[?Symbol\((async_id_symbol|trigger_async_id_symbol|kResourceStore)\)\]?: \w+( \{[^{}]*\})?/g, '');

/** FNV-1a, with a last scramble so that like texts give unlike numbers. */
export function digest(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  return (hash ^ (hash >>> 13)) >>> 0;
}

export const shortened = (key: string): string =>
  key.length > longestKey ? `${key.slice(0, longestKey / 2)}…${digest(key).toString(36)}` : key;

/** As `node.left.right.left` is. An invented tree has to have leaves. */
export function isRecursive(key: string): boolean {
  const members = key.split(/[(?]/)[0]?.match(/\.[\w$#]+/g) ?? [];
  return members.length > 2 && new Set(members).size < members.length;
}
