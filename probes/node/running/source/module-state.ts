const declarations = /^(?:export\s+)?(?:let|var|const)\s+([\w$]+)/gm;
const assigning = String.raw`\s*(\+\+|--|([-+*]|\|\||\?\?)?=[^=>])`;
const changing = String.raw`\.(push|pop|shift|unshift|splice|set|add|delete|clear)\(`;

/** A statement that hands `expose` a reader for each variable that the module's own code seems to change. */
export function exposing(text: string, expose: string): string {
  const isChanged = (name: string) =>
    new RegExp(
      String.raw`(?<![\w$.]|(let|var|const)\s+)${name.replaceAll('$', '\\$')}(\.[\w$]+|\[[^\]]*\])*(${assigning}|${changing})`,
    ).test(text);
  // What a cache holds shows nowhere.
  const names = [...text.matchAll(declarations)].flatMap(([, name = '']) =>
    !/cache|memo/i.test(name) && isChanged(name) ? [name] : [],
  );
  return names.length > 0
    ? `\n;${expose}({${[...new Set(names)].map((name) => `${name}: () => ${name}`).join()}});`
    : '';
}
