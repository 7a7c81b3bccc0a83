import { siteFeatures } from '../../engine/experiments/inputs/prediction/site-features';
import { valueClasses } from '../../engine/experiments/inputs/prediction/value-classes';
import { useKinds } from '../../engine/experiments/inputs/prediction/value-site';
import type { Tensor } from '../../engine/learned/tensor';
import { sum } from '../common/statistics';
import { asFragment, Census, isObvious, type RecordedSite } from './recorded-sites';

/** One site: the rows of its features as seen in its file and as seen in a fragment, and its recorded classes. */
interface Example {
  inFile: number[];
  inFragment: number[];
  classes: number[];
  /** Shared by the examples of one project that have the same name and kind. */
  namesakes: { count: number };
}

export interface TrainingSet {
  rows: Map<string, number>;
  examples: Example[];
  frequencies: Tensor;
  census: Census;
}

// A feature that only one project has would teach that project's names, which no user's code shares.
const fewestProjects = 2;
// Most features are met twice at a site, once in each view.
const fewestSightings = 16;
const keepOneObviousSiteIn = 12;

export async function buildTrainingSet(sites: AsyncIterable<RecordedSite> | RecordedSite[]): Promise<TrainingSet> {
  const census = new Census();
  const counts = useKinds.map(() => valueClasses.map(() => 0));
  const seen = new Map<string, { id: number; sightings: number; projects: Set<string> }>();
  const identify = (features: string[], project: string) =>
    features.map((feature) => {
      const entry = seen.get(feature) ?? { id: seen.size, sightings: 0, projects: new Set<string>() };
      if (entry.sightings++ === 0) seen.set(feature, entry);
      if (entry.projects.size < fewestProjects) entry.projects.add(project);
      return entry.id;
    });
  const examples: Example[] = [];
  const names = new Map<string, Example['namesakes']>();
  let obvious = 0;
  for await (const site of sites) {
    census.count(site);
    const classes = site.classes.map((name) => valueClasses.indexOf(name));
    const ofKind = counts[useKinds.indexOf(site.kind)] ?? [];
    for (const index of classes) ofKind[index] = (ofKind[index] ?? 0) + 1;
    if (isObvious(site) && obvious++ % keepOneObviousSiteIn !== 0) continue;
    const key = `${site.project} ${site.kind} ${site.name}`;
    const namesakes = names.get(key) ?? { count: 0 };
    if (namesakes.count++ === 0) names.set(key, namesakes);
    const inFile = identify(siteFeatures(site), site.project);
    examples.push({ inFile, inFragment: identify(siteFeatures(asFragment(site)), site.project), classes, namesakes });
  }

  const rows = new Map<string, number>();
  const rowOfId = [...seen].map(([feature, { sightings, projects }]) =>
    projects.size >= fewestProjects && sightings >= fewestSightings ? rows.set(feature, rows.size).size - 1 : -1,
  );
  if (rows.size === 0) throw new Error(`No feature occurs in ${fewestProjects} projects. Train on more projects.`);
  const known = (ids: number[]) => ids.map((id) => rowOfId[id] ?? -1).filter((row) => row >= 0);
  for (const example of examples) {
    example.inFile = known(example.inFile);
    example.inFragment = known(example.inFragment);
  }
  const shares = counts.flatMap((ofKind) => ofKind.map((count) => (count + 1) / (sum(ofKind) + ofKind.length)));
  const frequencies = { shape: [useKinds.length, valueClasses.length], values: Float64Array.from(shares) };
  return { rows, examples, frequencies, census };
}
