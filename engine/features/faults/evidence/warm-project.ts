import { extname } from 'node:path';
import { fileStamps } from '../../../experiments/recorded/warm-tests';
import type { ExplainRequest } from '../explain-request';
import { TestProject } from './test-project';

/** The project of the latest request. It serves the next as it is, or else hands on what an edit has left good. */
export class WarmProject {
  private latest?: { project: TestProject; subject: string; stamps: Map<string, string> };

  constructor(
    private readonly signal: AbortSignal,
    private readonly willBeKept: boolean,
  ) {}

  async projectFor(request: ExplainRequest): Promise<TestProject> {
    const { file, workspace } = TestProject.locate(request);
    const subject = JSON.stringify([request.cwd, file, request.seed]);
    const stamps = this.willBeKept ? fileStamps(workspace, extname(file)) : new Map<string, string>();
    const { latest } = this;
    const paths = new Set([...stamps.keys(), ...(latest?.stamps.keys() ?? [])]);
    const changed = [...paths].filter((path) => stamps.get(path) !== latest?.stamps.get(path));
    if (latest?.subject === subject && changed.length === 0) return latest.project;
    const project = await (latest
      ? latest.project.successor(request, changed)
      : TestProject.open(request, this.signal));
    this.latest = { project, subject, stamps };
    return project;
  }

  async close(): Promise<void> {
    await this.latest?.project.close();
  }
}
