import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { projectWith } from '../../../../support/node-projects';
import type { Files } from '../../../../support/project';
import { judgedIn } from './verdicts';

const judged = (file: string, text: string, files: Files = {}) =>
  judgedIn(projectWith(['react', 'react-dom'], files), file, `import React from 'react';\n${text}`);

test.each<[string, string, string, RegExp]>([
  [
    'a clean-up that is deleted',
    'm.ts',
    `export function useResize(f: () => void) {
      React.useEffect(() => {
        window.addEventListener('resize', f);
        «return () => window.removeEventListener('resize', f);¦»
      }, [f]);
    }`,
    /^once unmounted, listeners.* 'window: resize'/,
  ],
  [
    'a guard against a late answer',
    'm.ts',
    `export function useName(id: string, load: (id: string) => Promise<string>) {
      const [name, setName] = React.useState('');
      React.useEffect(() => {
        let cancelled = false;
        load(id).then((n) => {
          «if (!cancelled) ¦»setName(n);
        });
        return () => { cancelled = true; };
      }, [id, load]);
      return name;
    }`,
    /result was .* with .*changes/,
  ],
  [
    'a hook after a return',
    'm.tsx',
    `export function List({ items }: { items: number[] }) {
      const [label] = React.useState('Total');
      «const total = React.useMemo(() => items.reduce((a, b) => a + b, 0), [items]);¦»
      if (items.length === 0) return <p>Empty</p>;
      «¦const total = React.useMemo(() => items.reduce((a, b) => a + b, 0), [items]);»
      return <p>{label} {total}</p>;
    }`,
    /Rendered (more|fewer) hooks/,
  ],
  [
    'a context that is no dependency',
    'm.tsx',
    `const T = React.createContext(1);
    export function C() {
      const t = React.useContext(T);
      const s = React.useMemo(() => t * 2, [«t¦»]);
      return <p>{s}</p>;
    }`,
    /the context of 1 changes/,
  ],
  [
    'a timer that is not cleared',
    'm.ts',
    `export function useDebounced(value: string, ms: number) {
      const [v, setV] = React.useState(value);
      React.useEffect(() => {
        const t = setTimeout(() => setV(value), 300);
        «return () => clearTimeout(t);¦»
      }, [value]);
      return v;
    }`,
    /setTimeout of 300 ms/,
  ],
  [
    'a request that is not aborted',
    'm.ts',
    `export function useJson(url: string) {
      const [data, setData] = React.useState<unknown>();
      React.useEffect(() => {
        const c = new AbortController();
        fetch(url, { signal: c.signal }).then((r) => r.json()).then(setData).catch(() => {});
        «return () => c.abort();¦»
      }, [url]);
      return data;
    }`,
    /fetch/,
  ],
  [
    "a class component's interval",
    'm.jsx',
    `export class Clock extends React.Component {
      state = { n: 0 };
      componentDidMount() { this.t = setInterval(() => this.setState({ n: this.state.n + 1 }), 1000); }
      componentWillUnmount() { «clearInterval(this.t);¦this.t = null;» }
      render() { return <p>{this.props.label} {this.state.n}</p>; }
    }`,
    /^once unmounted, timers/,
  ],
  [
    'a listener that keeps the first width',
    'm.ts',
    `export function useWidth() {
      const [w, setW] = React.useState(window.innerWidth);
      React.useEffect(() => {
        const on = () => setW(«window.innerWidth¦w»);
        window.addEventListener('resize', on);
        return () => window.removeEventListener('resize', on);
      }, []);
      return w;
    }`,
    /window: resize fires/,
  ],
  [
    'what a provider hands down',
    'm.tsx',
    `const C = React.createContext<unknown>(null);
    export function CartProvider({ children }: { children: React.ReactNode }) {
      const [items, setItems] = React.useState<string[]>([]);
      const add = (id: string) => setItems((all) => «[...all, id]¦[id, ...all]»);
      return <C.Provider value={{ items, add }}>{children}</C.Provider>;
    }`,
    /page.value.items/,
  ],
  [
    'two calls before a render',
    'm.ts',
    `export function useCounter() {
      const [n, setN] = React.useState(0);
      const inc = () => setN(«(p) => p + 1¦n + 1»);
      return { n, inc };
    }`,
    /inc is called twice/,
  ],
  [
    'a callback with stale state',
    'm.tsx',
    `export function Coupon({ dispatch }: { dispatch: (a: { code: string }) => void }) {
      const [code, setCode] = React.useState('');
      const apply = React.useCallback(() => { dispatch({ code }); setCode(''); }, [«code, ¦»dispatch]);
      return <div><input aria-label="coupon" value={code} onChange={(e) => setCode(e.target.value)} />
        <button onClick={apply} disabled={!code}>Apply</button></div>;
    }`,
    /onClick of <button> Apply.*code was/,
  ],
])('%s is a change', async (_, file, text, said) => {
  expect(await judged(file, text)).toEqual({ verdict: 'changed', said: expect.stringMatching(said) });
});

test.each([
  [
    'two pieces of state as one',
    'm.ts',
    `export function usePanel() {
      «const [open, setOpen] = React.useState(false);
      const [tab] = React.useState(0);
      return { open, tab, show: () => setOpen(true) };¦const [s, set] = React.useState({ open: false, tab: 0 });
      return { open: s.open, tab: s.tab, show: () => set((p) => ({ ...p, open: true })) };»
    }`,
  ],
  [
    'derived state with no effect',
    'm.tsx',
    `export function Name({ a, b }: { a: string; b: string }) {
      «const [full, setFull] = React.useState('');
      React.useEffect(() => { setFull(a + ' ' + b); }, [a, b]);¦const full = \`\${a} \${b}\`;»
      return <b className="x">{full}</b>;
    }`,
  ],
  [
    'an extracted hook',
    'm.tsx',
    `«¦function useToggle() { const [on, set] = React.useState(false); return [on, () => set((x) => !x)] as const; }»
    export const Panel = ({ title }: { title: string }) => {
      «const [open, setOpen] = React.useState(false);¦const [open, toggle] = useToggle();»
      return <div style={{ margin: 4 }}><h2 onClick={«() => setOpen(!open)¦toggle»}>{title}</h2>{open ? <p>body</p> : null}</div>;
    };`,
  ],
  [
    'a listener that is renewed less often',
    'm.tsx',
    `export function Modal({ onClose, children }: { onClose: () => void; children: React.React.ReactNode }) {
      const onKey = «(e: KeyboardEvent) => { if (e.key === 'Escape') onClose(); }¦React.useCallback(
        (e: KeyboardEvent) => { if (e.key === 'Escape') onClose(); }, [onClose])»;
      React.useEffect(() => { document.addEventListener('keydown', onKey); return () => document.removeEventListener('keydown', onKey); }, [onKey]);
      return <div role="dialog">{children}</div>;
    }`,
  ],
  [
    'a spread of state that starts as a prop',
    'm.jsx',
    `export function List({ first }) {
      const [all, setAll] = React.useState(first);
      return <p onClick={() => setAll(«all.concat([1])¦[...all, 1]»)}>{all.length}</p>;
    }`,
  ],
  [
    'a text for a prop that forwardRef declares',
    'm.tsx',
    `export const Name = React.forwardRef<HTMLElement, { name: string }>(({ name }, ref) => <b ref={ref}>{«name¦String(name)»}</b>);`,
  ],
])('%s is no change', async (_, file, text) => {
  expect(await judged(file, text)).toEqual({ verdict: 'preserved', said: expect.stringMatching(/^likely/) });
});

test("the project's own context gets a value, and a package's hook that lacks its provider is a stand-in", async () => {
  const files = {
    'auth.js': `import { createContext, useContext } from 'react';
      const Auth = createContext(null);
      export const useAuth = () => useContext(Auth) ?? fail();`,
    'node_modules/router/index.js': `const { createContext, useContext } = require('react');
      const Router = createContext(null);
      exports.useNavigate = () => useContext(Router).push;
      exports.Link = () => useContext(Router).link;`,
  };
  const text = `import { Link, useNavigate } from 'router';
    import { useAuth } from './auth';
    export function Menu() {
      const [{ user }, navigate] = [useAuth(), useNavigate()];
      return user && <Link to="/me"><b onClick={() => navigate('«/home¦/»')}>Home</b></Link>;
    }`;
  expect((await judged('m.jsx', text, files)).said).toMatch(/onClick of <b> Home.* was '\/home', and is now '\/'/);
});

test('with no React, an edit that needs a renderer is inconclusive, and the cure is named', async () => {
  const text = `import React from 'react';
    export function usePanel() {
      «const [open, setOpen] = React.useState(false);
      const [tab] = React.useState(0);
      return { open, tab, show: () => setOpen(true) };¦const [s, set] = React.useState({ open: false, tab: 0 });
      return { open: s.open, tab: s.tab, show: () => set((p) => ({ ...p, open: true })) };»
    }`;
  expect(await judgedIn(tmpdir(), 'm.ts', text)).toEqual({
    verdict: 'inconclusive',
    said: expect.stringContaining('install react and react-dom'),
  });
});
