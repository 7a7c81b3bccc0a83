import { telltale } from '../../../languages/mutation-kit';
import { isTooLong } from '../../../workspace/limits';
import { onLinesRun } from '../evidence/lines-run';
import type { TestProject } from '../evidence/test-project';
import type { FoundSlip, Trail } from '../evidence/trail-marks';

/** Each costs a walk of its function's tree. */
const mostRead = 30;

/** Code that the language's own rules know to be seldom right, such as a result that is dropped. */
export function telltales(project: TestProject, trails: Trail[]): FoundSlip[] {
  const share = ({ failed, passed }: Trail) => failed.length / (failed.length + passed.length);
  return (
    trails
      .filter(({ unit }) => !unit.topLevel && !isTooLong(unit.location))
      .sort((a, b) => share(b) - share(a))
      .slice(0, mostRead)
      // The parser keeps only its latest tree.
      .sort((a, b) => a.unit.path.localeCompare(b.unit.path))
      .flatMap((trail) => {
        const { path, location } = trail.unit;
        const edits = project.syntax.mutations(project.workspace.read(path) ?? '', location);
        const told = edits.filter(({ likelihood }) => likelihood >= telltale);
        return onLinesRun(project, trail, told).map(({ line, description }): FoundSlip => {
          const text = `Line ${line} is seldom right as it stands. The usual mend: ${description}.`;
          return [trail, { kind: 'telltale', line, text, share: 1 }];
        });
      })
  );
}
