import type { Blueprint, Blueprints, Member } from './blueprints';

const isLike = (one: Member) => (other: Member) =>
  one.name === other.name && one.kind === other.kind && one.parameters.length === other.parameters.length;

/** The project's classes, as the versions of some code have them in common. */
export class Classes {
  private readonly shared: Map<string, Blueprint>[];

  constructor(private readonly versions: Blueprints[]) {
    this.shared = versions.map(
      ({ all }) => new Map([...all].flatMap(([name, own]) => this.sharedOf(own).map((each) => [name, each] as const))),
    );
  }

  /** With the members that every version has alike, since both must get the same calls. */
  blueprintOf(name: string, program: number): Blueprint | undefined {
    return this.shared[program]?.get(name);
  }

  /** The public members, other than the target, that the last version has edited. */
  editedBeside(target: string | undefined): string[] {
    const [old, now = []] = this.versions.map(({ all }) => [...all.values()].flatMap(({ members }) => members));
    const isKept = ({ name, text }: Member) => old?.some((each) => each.name === name && each.text === text);
    return now.filter((each) => !isKept(each) && each.name !== target).map(({ name }) => name);
  }

  privateNames(program: number): string[] {
    return [...(this.versions[program]?.all.values() ?? [])].flatMap(({ hidden }) => [...hidden]);
  }

  private sharedOf(own: Blueprint): Blueprint[] {
    const versions = this.versions.map(({ all }) => all.get(own.name));
    const [first] = versions;
    if (!first || versions.includes(undefined)) return [];
    const members = first.members.filter((each) => versions.every((version) => version?.members.some(isLike(each))));
    // A constructor may have gained a parameter.
    const makers = own.makers.map((each) => first.makers.find(isLike(each)) ?? each);
    return [{ ...own, members, makers }];
  }
}
