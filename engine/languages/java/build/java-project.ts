import * as z from 'zod';

const paths = z.array(z.string());

/** What a build says of one module, together with the modules of the same build that it depends on. */
export const projectSchema = z.object({
  sourceRoots: paths,
  testRoots: paths,
  /** By root, the patterns of sources that the build does not compile. */
  excludes: z.record(z.string(), paths),
  resources: z.array(
    z.object({ folder: z.string(), target: z.string(), includes: paths, excludes: paths, filtered: z.boolean() }),
  ),
  /** What filtered resources are filled in with. */
  properties: z.record(z.string(), z.string()),
  /** The classpath of the tests, less the project's own classes. `id` is `group:name:version`, where known. */
  libraries: z.array(z.object({ path: z.string(), id: z.string() })),
  /** What only the compiler needs besides. */
  compileOnly: paths,
  processors: paths,
  compilerFlags: paths,
  /** The version of the language, if the build names one. */
  release: z.string(),
  encoding: z.string(),
  jvmFlags: paths,
  variables: z.record(z.string(), z.string()),
  workingFolder: z.string(),
  excludedTags: paths,
  /** Which classes the build runs as tests. With no includes, all are. */
  testPatterns: z.object({ includes: paths, excludes: paths }),
  /** The answer holds while these stay the same. */
  buildFiles: paths,
});

export type JavaProject = z.infer<typeof projectSchema> & { tool: 'Maven' | 'Gradle' | 'no build'; key: string };
