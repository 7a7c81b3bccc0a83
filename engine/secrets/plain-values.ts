import { existsSync } from 'node:fs';
import { delimiter, isAbsolute } from 'node:path';

// These lists say what may be shown. Whatever they forget is hidden, so a gap in them leaks nothing.

/** Variables by which a system, a terminal or a tool describes the machine and the run. */
const descriptiveVariables = new RegExp(
  `^(${[
    '(PYTHON|NODE_|CLASS|MAN|INFO|LD_LIBRARY_|PSMODULE|HOME)?PATH|PATHEXT|HOME|(OLD)?PWD|SHELL|_|TMPDIR|TE?MP|TZ',
    'USER(NAME|DOMAIN|PROFILE)?|LOGNAME|(HOST|COMPUTER|SESSION)NAME|OS|(OS|HOST|MACH)TYPE|PROCESSOR_\\w+',
    'LANG(UAGE)?|LC_(ALL|CTYPE|COLLATE|MESSAGES|NUMERIC|TIME)|(COLOR)?TERM|TERM_PROGRAM(_VERSION)?|LS_?COLORS|PS[1-4]',
    'EDITOR|VISUAL|PAGER|DISPLAY|XDG_\\w+|DESKTOP_SESSION|DEBIAN_FRONTEND|WSL_DISTRO_NAME',
    '(NODE|APP|FLASK|RAILS|CONDA_DEFAULT)_ENV|VIRTUAL_ENV(_PROMPT)?|PYENV_VERSION|DJANGO_SETTINGS_MODULE|DEBUG',
    'INQUEST_MODEL|VSCODE_(\\w+_ENTRYPOINT|CRASH_REPORTER_PROCESS_TYPE|NLS_CONFIG)',
    'npm_(command|lifecycle_(event|script)|package_(name|version)|config_user_agent)',
    'GITHUB_(SHA|(BASE_|HEAD_)?REF(_NAME|_TYPE)?|REPOSITORY(_OWNER)?|ACTOR|ACTION|JOB|WORKFLOW|EVENT_NAME)',
    'RUNNER_(OS|ARCH|NAME)|CI_(COMMIT_(SHA|BRANCH|REF_NAME)|PROJECT_(NAME|PATH)|JOB_(NAME|STAGE))',
  ].join('|')})$`,
  'i',
);

const settingWords = new Set(
  `enabled disabled always default automatic production development staging testing preview release sandbox stable latest
   verbose warning critical notice silent strict normal console stdout stderr memory localhost public private secret
   python pytest unittest vitest sqlite sqlite3 postgres postgresql mariadb mongodb docker windows darwin ubuntu unknown
   undefined function module string number object boolean passed failed skipped success utf-8 utf8 latin-1 sha256 hs256
   rs256 x86_64 amd64 arm64 aarch64 application/json text/plain text/html`.split(/\s+/),
);

const nameEndings =
  'com|org|net|io|dev|local|localhost|internal|test|invalid|example|db|sqlite3?|json|ya?ml|toml|ini|xml|txt|csv|log|html|py|[jt]s';

const plainShapes = [
  /^(.{0,3}|\p{L}{4,5})$/su,
  // A long number may be a code, unless it is round.
  /^-?(\d{1,5}|\d{1,4}0{3,})(\.\d{1,5})?\s?(ms|min|[smhd]|[kmg]i?b?|%)?$/i,
  /^[v^~]?\d{1,4}(\.\d{1,4}){1,3}(:\d{1,5})?$/,
  /^\d{4}-\d\d-\d\d([T ][\d:.+Z-]+)?$/,
  /^([a-z]{2}[-_][A-Z]{2}|C)(\.[\w-]{4,10})?$/,
  /^(Africa|America|Asia|Atlantic|Australia|Etc|Europe|Pacific)\/[A-Za-z_/]+$/,
  /^[a-z]{2}-[a-z]+-\d$/,
  /^[a-z]+:\d{2,5}$/,
];
const hostOrFile = new RegExp(`^[\\w./-]+\\.(${nameEndings})(:\\d{1,5})?$`);
const path = /^(\/|\.\.?[/\\]|~\/|[A-Za-z]:[/\\])[\p{L}\p{N} ._@/\\-]*$/u;
const address = /^[a-z][a-z\d+.:-]*:\/\/(?<host>[\w.-]*(?::\d+)?)(?<rest>[/?][^@]*)?$/i;

export const describesTheMachine = (variable: string): boolean => descriptiveVariables.test(variable);

/** A weak password has the shape of a setting, so only its variable's name tells it from one. */
export const isWeakPassword = (variable: string, value: string): boolean =>
  /(PASS(WORD|WD)|(^|_)(PASS|PWD?|PIN|SECRET))$/i.test(variable) &&
  value.length >= 4 &&
  !/^(true|false|none|null)$/i.test(value);

/** Whether a value has a shape that settings have and secrets do not: a switch, a port, a path, a bare address, a list of those. */
export function isPlain(value: string): boolean {
  if (settingWords.has(value.toLowerCase()) || plainShapes.some((shape) => shape.test(value))) return true;
  if (isAbsolute(value) && !/^[/\\]{2}/.test(value) && existsSync(value)) return true;
  const lists = [value.split(/, ?/), value.split(delimiter)].filter(({ length }) => length > 1);
  if (lists.some((items) => items.every((item) => item.length >= 6 && isPlain(item)))) return true;
  if (hostOrFile.test(value) || path.test(value)) return !holdsToken(value);
  const { host, rest = '' } = address.exec(value)?.groups ?? {};
  const steps = rest.split(/[/?&=;#]/);
  // One short word may name a database or a service. Several may together be a key, as in a webhook's address.
  const words = steps.filter((step) => /^\p{L}{4,5}$/u.test(step));
  return host !== undefined && !holdsToken(host) && words.length <= 1 && steps.every(isPlain);
}

/** No word of a language mixes letters with digits, or changes case again and again. */
export const looksRandom = (text: string): boolean =>
  (/\d/.test(text) && /\p{L}/u.test(text)) || (text.match(/\p{Ll}\p{Lu}/gu)?.length ?? 0) >= 3;

/** Whether some stretch of it can only have been drawn at random, as in a generated key. */
export function holdsToken(text: string): boolean {
  const changes = (stretch: string) => stretch.match(/\d(?=\D)|\D(?=\d)|[a-z](?=[A-Z])/g)?.length ?? 0;
  return (text.match(/[A-Za-z\d]{8,}/g) ?? []).some((stretch) => stretch.length >= 24 || changes(stretch) >= 3);
}
