export const packageOf = (text: string): string =>
  /^\s*package\s+([\p{L}\d_$.\s]+);/mu.exec(text.replace(/\/\*.*?\*\//gs, ''))?.[1]?.replace(/\s/g, '') ?? '';

/** As they stand after the word `import`. */
export const importsOf = (text: string): string[] =>
  [...text.matchAll(/^import\s+((?:static\s+)?[\p{L}\d_$.*]+)\s*;/gmu)].flatMap((match) => match[1] ?? []);
