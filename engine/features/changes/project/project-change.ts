import type { Definition } from '../../../languages/definitions';
import type { Syntax } from '../../../languages/language';
import type { Workspace } from '../../../workspace/workspace';
import { callName, formOf, isFunction, lastName, type Origin, rootName } from '../definition-keys';
import { isLarge } from '../narrowing/narrow-to-edit';
import { type Counterparts, type FileDefinitions, pairAcross } from './moves';
import { type Place, ProjectVersion, type Target } from './project-version';

/** A file that the baseline has differently. A text is undefined where its version lacks the file. */
export interface TouchedFile {
  path: string;
  oldPath: string;
  texts: [old: string | undefined, now: string | undefined];
}

interface ChangeSetting {
  syntax: Syntax;
  workspace: Workspace;
  touched: TouchedFile[];
  /** Whether a file was asked about. What was edited in any other is judged through the code that uses it. */
  isAsked(path: string): boolean;
  /** The project's source files, less its tests. Missing where the baseline is of one file alone. */
  sources?(): string[];
  isSource?(path: string): boolean;
  /** A file that is read however large it is. */
  subject?: string;
}

type Side = 0 | 1;

/** All that differs between a project's baseline and its present files, in one language. */
export class ProjectChange {
  readonly versions: [ProjectVersion, ProjectVersion];
  private readonly counterparts = new Map<Definition, Counterparts>();
  private readonly reshaped = new Map<Counterparts, boolean>();
  private readonly newPaths: Map<string, string>;
  private readonly touchedPaths: Set<string>;

  constructor(readonly setting: ChangeSetting) {
    const { syntax, workspace, touched, subject } = setting;
    this.newPaths = new Map(touched.map(({ path, oldPath }) => [oldPath, path]));
    this.touchedPaths = new Set(touched.map(({ path }) => path));
    const versionOf = (side: Side) => {
      const texts = new Map<string, string | undefined>(touched.map(({ path }) => [path, undefined]));
      for (const file of touched) texts.set(side === 0 ? file.oldPath : file.path, file.texts[side]);
      const overlay = new Map(
        [...texts].flatMap(([path, text]) => (text === undefined ? [] : [[path, text] as const])),
      );
      const read = (path: string) => (texts.has(path) ? texts.get(path) : workspace.read(path));
      const own = side === 0 ? touched.find(({ path }) => path === subject)?.oldPath : subject;
      return new ProjectVersion(syntax, { root: workspace.root, overlay, read }, own);
    };
    this.versions = [versionOf(0), versionOf(1)];
    // What moved to or from the tests has left the product, or is new to it.
    const edited = touched.filter(
      ({ path }) => this.isEdited(path) && (path === subject || setting.isSource?.(path) !== false),
    );
    for (const each of pairAcross(edited.map(({ path }) => this.definitionsOf(path)))) {
      for (const definition of each.pair) this.counterparts.set(definition, each);
    }
  }

  /** The same change, with these texts for one file, which is read however large it is. */
  about(file: TouchedFile): ProjectChange {
    const isRead = !isLarge(file.texts.map((text) => text ?? ''));
    const known = [this.versions[0].module(file.oldPath), this.versions[1].module(file.path)];
    const isKnown = known.every(({ text, isOpaque }, side) => !isOpaque && text === file.texts[side]);
    if (isRead && isKnown && this.setting.isSource?.(file.path) !== false) return this;
    const others = this.setting.touched.filter(({ path }) => path !== file.path);
    return new ProjectChange({ ...this.setting, touched: [...others, file], subject: file.path });
  }

  definitionsOf(path: string): FileDefinitions {
    const oldPath = this.setting.touched.find((each) => each.path === path)?.oldPath ?? path;
    const [old, now] = [this.versions[0].module(oldPath), this.versions[1].module(path)];
    const after = old.isOpaque ? [] : now.definitions;
    // An unchanged text has one list for both sides.
    const isSame = old.isOpaque || now.isOpaque || (old.text === now.text && oldPath === path);
    return { path, oldPath, definitions: [isSame ? after : old.definitions, after] };
  }

  presentPathOf(oldPath: string): string {
    return this.newPaths.get(oldPath) ?? oldPath;
  }

  counterpartsOf(definition: Definition): Counterparts | undefined {
    return this.counterparts.get(definition);
  }

  /** Its signature changed along with all its callers, and none can lie outside the repository. */
  isReshaped(counterparts: Counterparts): boolean {
    const known = this.reshaped.get(counterparts) ?? this.changedWithCallers(counterparts);
    this.reshaped.set(counterparts, known);
    return known;
  }

  /** The definitions that make one name mean something else now. Undefined if it means the same. */
  differences(targets: [Target, Target]): Origin[] | undefined {
    const [before, after] = [this.meaningOf(targets[0], 0), this.meaningOf(targets[1], 1)];
    const oneSided = [...before, ...after].filter(([token]) => !before.has(token) || !after.has(token));
    const origins = oneSided.flatMap(([, origin]) => (origin && this.touchedPaths.has(origin.path) ? [origin] : []));
    return oneSided.length > 0 ? [...new Map(origins.map((each) => [keyOf(each), each])).values()] : undefined;
  }

  /** The forms of all that a name rests on, wherever each lies. A function that is judged by itself is only named. */
  private meaningOf(target: Target, side: Side): Map<string, Origin | undefined> {
    const tokens = new Map<string, Origin | undefined>();
    const [version, seen] = [this.versions[side], new Set<string>()];
    const pending = [{ target, isUnderFunction: false }];
    for (const { target: each, isUnderFunction } of pending) {
      if (each.kind === 'outside') tokens.set(each.label, undefined);
      if (each.kind !== 'own' && each.kind !== 'missing') continue;
      const path = side === 0 ? this.presentPathOf(each.path) : each.path;
      // Where it was asked about, the functions that rest on it are judged too.
      if (seen.has(keyOf(each)) || (isUnderFunction && this.setting.isAsked(path))) continue;
      seen.add(keyOf(each));
      if (each.kind === 'missing') tokens.set(`missing ${each.name}`, { path, name: each.name, kind: 'import' });
      for (const definition of each.kind === 'own' ? (version.module(each.path).byName.get(each.name) ?? []) : []) {
        if (definition.isSealed && this.setting.isAsked(path)) continue;
        const { token, follows } = this.tokenOf(definition, path);
        tokens.set(token, { path, name: definition.name, kind: definition.kind });
        const isFollowed = follows === 'always' || (follows === 'from-the-top' && each === target);
        for (const reference of isFollowed ? version.references(each.path, [definition]) : []) {
          const under = isUnderFunction || follows === 'from-the-top';
          pending.push({ target: version.find(each.path, reference), isUnderFunction: under });
        }
      }
    }
    return tokens;
  }

  private tokenOf(definition: Definition, path: string): { token: string; follows?: 'always' | 'from-the-top' } {
    const form = `${definition.name} ${formOf(definition)}`;
    if (!isFunction(definition)) return { token: form, follows: 'always' };
    const isMethod = definition.name !== rootName(definition);
    const found = this.counterparts.get(definition);
    const isByItself = found ? !this.isReshaped(found) : !this.isEdited(path);
    if (!isByItself) return { token: form, follows: isMethod ? undefined : 'always' };
    const place = { path: found?.to.path ?? path, name: (found?.pair[1] ?? definition).name };
    // A method goes by the name that its callers use, which no import keeps up to date.
    const token = `${keyOf(place)} ${isMethod ? lastName(definition) : ''}`;
    const isJudged = [place.path, found?.from.path ?? path].some(this.setting.isAsked);
    return isJudged ? { token } : { token: token + formOf(definition), follows: isMethod ? undefined : 'from-the-top' };
  }

  /** Whether some file calls a function with `new`, which not every form of function allows. */
  isCalledWithNew({ path, name }: Place): boolean {
    const now = this.versions[1];
    return [path, ...(this.setting.sources?.() ?? [])].some((each) => {
      const target = now.files.read(each)?.includes(`new ${name}(`) ? now.find(each, { word: name }) : undefined;
      return target?.kind === 'own' && target.path === path;
    });
  }

  private isEdited(path: string): boolean {
    const { definitions } = this.definitionsOf(path);
    return definitions[0] !== definitions[1];
  }

  private changedWithCallers({ pair: [old, now], from, to }: Counterparts): boolean {
    const { sources, syntax } = this.setting;
    if (!sources || old.steps[0]?.form === now.steps[0]?.form) return false;
    // A decorator may hand it to a framework.
    if (now.annotations !== undefined) return false;
    const [before = '', after = ''] = [from.oldPath, to.path].map((path, side) => {
      const { name } = side === 0 ? old : now;
      const outlines = syntax.functions(this.versions[side]?.module(path).text ?? '');
      return outlines.find((each) => each.name === name)?.parameters.replace(/\s|,?\s*\)$/g, '');
    });
    const isExtended = after.startsWith(before) && /[=?]/.test(after.slice(before.length));
    if (isExtended || this.versions[0].isPublished({ path: from.oldPath, name: rootName(old) })) return false;
    const callsIn = (side: Side, path: string, called: Definition) =>
      this.definitionsOf(path)
        .definitions[side].filter((each) => each !== called)
        .flatMap(({ steps }) => steps)
        .filter(({ mentions }) => mentions.includes(callName(called)))
        .map(({ form }) => form);
    const mayCall = (path: string) =>
      this.touchedPaths.has(path) || this.versions[1].files.read(path)?.includes(callName(old));
    const reaches = (path: string) => {
      const target = this.versions[1].find(path, { word: now.name });
      return (
        old.name !== rootName(old) || target.kind !== 'own' || (target.path === to.path && target.name === now.name)
      );
    };
    const calls = sources()
      .filter((path) => mayCall(path) && reaches(path))
      .map((path) => [callsIn(0, path, old), callsIn(1, path, now)] as const);
    const isLeft = calls.some(([earlier, present]) => present.some((form) => earlier.includes(form)));
    return !isLeft && calls.some(([earlier]) => earlier.length > 0) && calls.some(([, present]) => present.length > 0);
  }
}

export const keyOf = ({ path, name }: Place): string => `${path}\n${name}`;
