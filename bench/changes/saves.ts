import { join } from 'node:path';
import { RunnerPool } from '../../engine/experiments/runner-pool';
import { checkChanges } from '../../engine/features/changes/check-changes';
import { BaselineStore } from '../../extension/changes/baseline-store';
import { baselineFor } from '../../extension/changes/baselines';
import { pauseMilliseconds, SaveHistory } from '../../extension/changes/save-history';
import { processorMilliseconds } from '../common/processor-time';
import { median } from '../common/statistics';
import { printTable } from '../common/table';
import { medianSeconds } from './scores';
import { type EditSetting, layOut, type ProjectEdit, writeTexts } from './witness-tests';

const savesOfEdit = 7;

/** Saves each edit several times, and does for each what the editor does: it waits, finds the baseline and checks the file. */
export async function measureSaves(edits: ProjectEdit[], setting: EditSetting): Promise<object[]> {
  const rows: {
    id: string;
    verdict: string;
    ranTests: boolean;
    cold: number;
    milliseconds: number;
    processor: number;
  }[] = [];
  for (const edit of edits) {
    const cwd = layOut(edit, setting);
    writeTexts(cwd, edit.edited);
    const [[file = '', text = ''] = []] = Object.entries(edit.edited);
    const [pool, path] = [new RunnerPool(), join(cwd, file)];
    const saves: { milliseconds: number; processor: number; ranTests: boolean; verdict: string }[] = [];
    try {
      for (let count = 0; count <= savesOfEdit; count++) {
        // No two saves have the same text, so no report can be remembered.
        const saved = `${text}${file.endsWith('.py') ? '#' : '//'} ${count}\n`;
        writeTexts(cwd, { [file]: saved });
        const [started, used] = [performance.now(), processorMilliseconds()];
        let ranTests = false;
        const onProgress = (message: string) => {
          ranTests ||= message.startsWith('Running the tests');
        };
        const { baseline } = await baselineFor(
          path,
          saved,
          new BaselineStore(undefined, console.error),
          new SaveHistory(),
          cwd,
        );
        const request = {
          cwd,
          paths: [file],
          unsaved: { [path]: saved },
          baseline,
          isAutomatic: true,
          withBaselineText: true,
        };
        const { verdict } = await checkChanges(
          { ...request, overrides: { python: { interpreter: setting.python } } },
          { pool, onProgress },
        );
        const milliseconds = performance.now() - started + pauseMilliseconds.afterSave;
        saves.push({ milliseconds, processor: processorMilliseconds() - used, ranTests, verdict });
      }
    } finally {
      await pool.close();
    }
    const [cold, ...warm] = saves;
    const [milliseconds, processor] = [
      median(warm.map((each) => each.milliseconds)),
      median(warm.map((each) => each.processor)),
    ];
    rows.push({
      id: edit.id,
      verdict: cold?.verdict ?? '',
      ranTests: cold?.ranTests ?? false,
      cold: cold?.milliseconds ?? 0,
      milliseconds,
      processor,
    });
  }
  const cells = (name: string, some: typeof rows, verdict = '') => [
    name,
    verdict,
    ...(['cold', 'milliseconds', 'processor'] as const).map((field) => medianSeconds(some.map((each) => each[field]))),
  ];
  printTable(
    ['Edit', 'Verdict', 'First save', 'Warm save', 'Its processor time'],
    [
      ...rows.map((row) => cells(row.id, [row], row.verdict)),
      cells(
        'Median with no tests run',
        rows.filter(({ ranTests }) => !ranTests),
      ),
      cells(
        'Median with recorded inputs',
        rows.filter(({ ranTests }) => ranTests),
      ),
    ],
  );
  return rows;
}
