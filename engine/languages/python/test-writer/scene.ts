import type { Snapshot } from '../../observations';
import { type TestSubject, Unwritable } from '../../test-writer';

/** How a test brings about a call. */
export interface Scene {
  imports: string[];
  setup: string[];
  /** The set-up or the call touches files, and so needs a folder of its own. */
  needsFolder?: boolean;
  /** The items of a `with` statement around the call. */
  patches: string[];
  /** An expression. Without one, the set-up does all. */
  act?: string;
  after: string[];
  /** What to look at afterwards, beside the result. */
  subjects: string[];
  /** The variable that holds an input, if it has one. */
  variableOf?(key: string): string | undefined;
}

const plain = /^(None|True|False|-?\d[\d.e+-]*|b?'.*'|b?".*")$/s;
const standardHomes: Record<string, string> = {
  Decimal: 'decimal',
  Fraction: 'fractions',
  UUID: 'uuid',
  Path: 'pathlib',
  deque: 'collections',
};

/** Spells recorded values as source, and collects the imports that this takes. */
export class Literals {
  readonly imports: string[] = [];

  constructor(private readonly subject: TestSubject) {}

  sourceText(): string {
    return this.subject.workspace.read(this.subject.path) ?? '';
  }

  /** A name as the module under test knows it. */
  imported(dotted: string): string {
    const [name = ''] = dotted.split('.');
    const known = this.subject.links.imports.get(name);
    const isOwn = new RegExp(`^(class|def|async def) ${name}\\b|^${name}\\b[^=\\n]*=`, 'm').test(this.sourceText());
    const isAbsolute = known && !known.module.startsWith('.') && known.name === name;
    if (known?.name === '*')
      this.imports.push(`import ${known.module}${known.module.split('.').at(-1) === name ? '' : ` as ${name}`}`);
    else if (isAbsolute) this.imports.push(`from ${known.module} import ${name}`);
    else if (known?.name === name && this.isOnlyForTypes(known.module))
      this.imports.push(`from ${this.absolute(known.module)} import ${name}`);
    else if (known || isOwn || name === this.subject.function.split('.')[0])
      this.imports.push(`from ${this.subject.moduleName} import ${name}`);
    else if (Object.hasOwn(standardHomes, name)) this.imports.push(`from ${standardHomes[name]} import ${name}`);
    return dotted;
  }

  /** An indented import, as under `if TYPE_CHECKING`, may leave the module without the name. */
  private isOnlyForTypes(module: string): boolean {
    return this.sourceText().includes(` from ${module} import `);
  }

  private absolute(relative: string): string {
    const { moduleName, path } = this.subject;
    const tail = relative.replace(/^\.+/, '');
    const up = relative.length - tail.length - Number(path.endsWith('__init__.py'));
    return [...moduleName.split('.').slice(0, up > 0 ? -up : undefined), tail].filter(Boolean).join('.');
  }

  /** Imports what a piece of source starts its expressions with. */
  source(text: string): string {
    const code = text.replace(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/g, '');
    for (const [name] of code.matchAll(/(?<![\w.])[A-Za-z_]\w*(?![\w=])/g)) this.imported(name);
    return text;
  }

  /** Source with parts that `repr` wrote. `datetime` is always the class here, as one name cannot also be its module. */
  shown(text: string): string {
    const dated = /\bdatetime\.(datetime|date|timedelta|timezone|time)\b/g;
    this.source(text.replace(dated, ''));
    return text.replace(dated, (_, name: string) => {
      this.imports.push(`from datetime import ${name}`);
      return name;
    });
  }

  /** `special` may spell any part first, by its label under the whole. */
  of(
    snapshot: Snapshot,
    special: (part: Snapshot, path: string) => string | undefined = () => undefined,
    path = '',
  ): string {
    const own = special(snapshot, path);
    if (own !== undefined) return own;
    if (typeof snapshot === 'string') return this.leaf(snapshot);
    const { type, shape, entries } = snapshot;
    const inner = (label: string, part: Snapshot) =>
      this.of(part, special, shape ? `${path}[${label}]` : `${path}.${label}`);
    if (!shape) throw new Unwritable(`a ${type} cannot be written as a literal`);
    const items = entries.map(
      ([label, part]) => (shape === 'mapping' ? `${this.of(label, special)}: ` : '') + inner(label, part),
    );
    if (type === 'tuple') return `(${items.join(', ')}${items.length === 1 ? ',' : ''})`;
    if (shape === 'set' && items.length === 0) return 'set()';
    const listed = shape === 'sequence' ? `[${items.join(', ')}]` : `{${items.join(', ')}}`;
    return type === 'deque' ? `${this.imported(type)}(${listed})` : listed;
  }

  private leaf(text: string): string {
    if (/^-?(nan|inf)$/.test(text)) return `float('${text}')`;
    if (plain.test(text)) return text;
    if (text.startsWith('datetime.')) return this.shown(text);
    if (!/^[A-Za-z_][\w.]*(\(.*\))?$/s.test(text)) throw new Unwritable(`${text} cannot be written as a literal`);
    return this.source(text.replace(/^(Posix|Windows)Path\(/, 'Path('));
  }
}
