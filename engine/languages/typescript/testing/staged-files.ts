import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join, relative } from 'node:path';
import { makeScratch, removeScratch } from '../../../process/scratch';
import { foldersUpFrom } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';
import { isPackageFile, Resolver } from '../resolver';

type Overlay = ReadonlyMap<string, string>;

const source = /\.[cm]?[jt]sx?$/;
const specifier = /(\b(?:from|import|require|(?:do|un)?[mM]ock|(?:import|require)Actual)\s*\(?\s*['"])([^'"\n]+)/g;

/** Tools read their own configuration, by no import. */
export const canOverlay = (path: string): boolean =>
  source.test(path) || !/^(package|[jt]sconfig|\.|(yarn|pnpm|bun)\W)/.test(basename(path));

/** No runner's loader can be given the text of a file that is not on the disk, nor that of JSON. */
export const needsStaging = (path: string): boolean => !source.test(path) || !existsSync(path);

/** Puts such files into a scratch folder, and points the imports of them, and their own, at the right place. */
export class StagedFiles {
  private readonly folders: string[] = [];

  constructor(private readonly workspace: Workspace) {}

  /** An overlay that a session can load, and that has the same effect. */
  stage(overlay: Overlay): Overlay {
    const { workspace } = this;
    const moved = [...overlay.keys()].filter(needsStaging);
    if (moved.length === 0) return overlay;
    const scratch = makeScratch();
    this.folders.push(scratch);
    const mirrorOf = (path: string) => join(scratch, path.replace(':', ''));
    const placeOf = (path: string) => (moved.includes(path) ? mirrorOf(path) : path);
    const resolver = new Resolver(new Map([...workspace.unsaved, ...overlay]));
    const imported = new Set<string>();
    const redirected = (path: string, text: string) =>
      text.replace(specifier, (whole, lead: string, name: string) => {
        const target = resolver.resolve(name, path);
        const isOwn = target && (moved.includes(target) || (existsSync(target) && !isPackageFile(target)));
        if (!isOwn || (!moved.includes(path) && !moved.includes(target))) return whole;
        imported.add(target);
        const ending = source.test(name) || !source.test(target) ? extname(name) : '';
        const stem = relative(dirname(placeOf(path)), placeOf(target)).slice(0, -extname(target).length);
        return `${lead}./${stem.replaceAll('\\', '/')}${ending}`;
      });

    const staged = new Map<string, string>();
    for (const path of new Set([
      ...workspace.listFiles(workspace.root, (each) => source.test(each)),
      ...overlay.keys(),
    ])) {
      const text = overlay.get(path) ?? workspace.unsaved.get(path) ?? workspace.readSaved(path) ?? '';
      const edited = source.test(path) ? redirected(path, text) : text;
      if (moved.includes(path)) this.write(path, edited, mirrorOf);
      else if (overlay.has(path) || edited !== text) staged.set(path, edited);
    }
    const data = moved.filter((path) => !source.test(path));
    // The probe hands these to whatever reads them as files.
    for (const path of data.filter((each) => existsSync(each))) staged.set(path, overlay.get(path) ?? '');
    const unread = data.find((path) => !staged.has(path) && !imported.has(path));
    if (!unread) return staged;
    const cause = `Nothing imports ${workspace.relative(unread)}, so tests can only read it from the disk.`;
    throw new ProblemError('bad-patch', cause, 'Save that file first, and try the rest of the patch.');
  }

  async close(): Promise<void> {
    await Promise.all(this.folders.splice(0).map(removeScratch));
  }

  /** It finds the same packages there, and is the same kind of module. */
  private write(path: string, text: string, mirrorOf: (path: string) => string): void {
    mkdirSync(dirname(mirrorOf(path)), { recursive: true });
    writeFileSync(mirrorOf(path), text);
    for (const folder of foldersUpFrom(dirname(path))) {
      const [packages, manifest] = [join(folder, 'node_modules'), join(folder, 'package.json')];
      if (existsSync(packages) && !existsSync(mirrorOf(packages)))
        symlinkSync(packages, mirrorOf(packages), 'junction');
      const described = this.workspace.readSaved(manifest);
      if (described) writeFileSync(mirrorOf(manifest), described);
    }
  }
}
