const sameAsGlobal = (...names: string[]) =>
  names.map((name) => `type Own${name} = ${name}; export type { Own${name} as ${name} };`).join('\n');

/** For modules whose declarations are a package apart, which a project may not have: what gives a parameter its type. */
export const standInDeclarations = new Map([
  ['url', sameAsGlobal('URL', 'URLSearchParams')],
  ['buffer', sameAsGlobal('Buffer')],
  [
    'react',
    `export = React;
    export as namespace React;
    declare namespace React {
      type FC<Props = {}> = (props: Props) => Unresolved;
      type FunctionComponent<Props = {}> = FC<Props>;
      type PropsWithChildren<Props = unknown> = Props & { children?: Unresolved };
      function memo<Props>(component: FC<Props>): FC<Props>;
      function forwardRef<Target, Props>(render: (props: Props, ref: Unresolved) => Unresolved): FC<Props>;
    }`,
  ],
]);
