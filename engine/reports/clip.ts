// A text that is cut always says so. It is by this mark that the rest of a cut secret is found and hidden.

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

export const clipStart = (text: string, length: number): string =>
  text.length > length ? `…${text.slice(1 - length)}` : text;
