const waysOutByName = [
  String.raw`environb?|getenvb?|dotenv\w*|getProperty|getProperties|process\s*(\.\s*env|\[)`,
  String.raw`meta\s*\.\s*env|open(Sync)?\s*\(|read_(text|bytes)|readFile\w*|createReadStream|Files\s*\.`,
  String.raw`File(Reader|InputStream)|subprocess|child_process|popen|ProcessBuilder|eval\s*\(|exec\w*\s*\(`,
  String.raw`__import__|globals\s*\(`,
].join('|');
/** The usual ways to the environment, to files and to other programs, in Python, JavaScript and Java. */
const waysOut = new RegExp(`\\b(${waysOutByName})`, 'g');

/**
 * Why code that a model wrote may not run, if it may not. Secrets are hidden by their text, so code that fetched one
 * and cut it up would get it past. `replaced` is the code that it takes the place of.
 */
export function refusalOfModelCode(code: string, replaced = ''): string | undefined {
  const uses = (text: string) => text.match(waysOut) ?? ([] as string[]);
  const count = (text: string, way: string) => uses(text).filter((each) => each === way).length;
  const added = uses(code).find((way) => count(code, way) > count(replaced, way));
  return added && `Your code may not read the environment or files, nor run other code, as \`${added}\` would.`;
}

const quoted = /(['"`])(?:\\.|(?!\1).)*\1/gs;
const name = /[\p{L}_$][\p{L}\p{N}_$]*/u.source;
const operand = new RegExp(`(?<![\\p{L}\\p{N}_$.])(${name}(?:\\.${name})*)(\\s*\\((?:\\s*\\))?)?`, 'gu');
const words = /^(and|or|not|in|is|if|else|for|lambda|new|typeof|instanceof|None|True|False|null|true|false)$/;

/** The variables, fields and plain calls whose values an expression works on. A lone one works on none. */
export function operandsOf(expression: string): string[] {
  // A template may hold code.
  const code = expression.replace(quoted, (text) => (text.includes('{') ? text : "''"));
  const found = [...code.matchAll(operand)].flatMap(([, chain = '', call]) => {
    if (!call) return chain;
    return [chain.replace(/\.?[^.]+$/, ''), call.endsWith(')') ? `${chain}()` : ''];
  });
  return [...new Set(found)].filter((each) => each && each !== expression.trim() && !words.test(each));
}
