// The order of imports that docs/architecture.md describes. A layer may import only those below it.
const layers = [
  'extension|cli',
  'engine/agent',
  'engine/features',
  'engine/experiments|engine/secrets',
  'engine/languages',
  'engine/syntax|engine/model|engine/learned|engine/process|engine/workspace',
  'engine/reports',
];
const within = (...folders) => `^(${folders.join('|')})/`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    forbid('no-import-circle', {}, { circular: true }),
    ...layers.map((layer, index) =>
      forbid('imports-point-down', { path: within(layer) }, { path: within('bench', ...layers.slice(0, index)) }),
    ),
    forbid(
      'hosts-are-apart',
      { path: within('extension', 'cli') },
      { path: within('extension', 'cli'), pathNot: '^$1/' },
    ),
    forbid('only-the-view-is-the-view', { pathNot: within('webview') }, { path: within('webview') }),
    forbid('the-view-reads-reports', { path: within('webview') }, { path: within('bench', ...layers.slice(0, -1)) }),
    forbid('the-view-has-no-node', { path: within('webview', 'engine/reports') }, { dependencyTypes: ['core'] }),
    forbid('only-the-extension-sees-the-editor', { pathNot: within('extension') }, { path: '(^|/@types/)vscode($|/)' }),
    forbid(
      'features-are-apart',
      { path: '^engine/features/([^/]+)/' },
      { path: within('engine/features'), pathNot: '^engine/features/$1/' },
    ),
    forbid(
      'languages-are-capabilities',
      { path: within('engine/features', 'engine/experiments', 'engine/secrets') },
      { path: '^engine/languages/(python|typescript|java)/' },
    ),
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};
