import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type * as Sarif from 'sarif';
import type { Location, Problem } from '../../engine/reports/common';
import { canonicalPath, portablePath } from '../../engine/workspace/paths';
import { repositoryOf } from '../../engine/workspace/workspace';
import { version } from '../../package.json';

const rules = {
  'behaviour-changed': ['error', 'There is an input on which the old and the new version of a function differ.'],
  'behaviour-inconclusive': ['note', "The runs could not tell whether a function's behaviour changed."],
  'documentation-contradicted': ['error', 'A call to a function contradicts its doc comment.'],
  clone: ['warning', 'A function is a copy of another, or does the same job.'],
} as const;

export interface Finding {
  rule: keyof typeof rules;
  message: string;
  location: Location;
  /** What makes it the same finding after its code has moved within the file. */
  identity: string;
  related?: { message: string; location: Location }[];
}

export interface Findings {
  findings: Finding[];
  /** What kept some or all of the job from being done. */
  problems: Problem[];
  /** What was passed over, so that a log with no finding does not vouch for it. */
  notices: string[];
}

/** `category` keeps the results of one command or shard from replacing those of another where they are uploaded. */
export function sarifLog({ findings, problems, notices }: Findings, cwd: string, category: string): Sarif.Log {
  const folder = canonicalPath(cwd);
  const root = repositoryOf(folder) ?? folder;
  const uriOf = (file: string) => portablePath(root, join(folder, file)).split('/').map(encodeURIComponent).join('/');
  const place = ({ file, ...region }: Location): Sarif.Location => ({
    physicalLocation: { artifactLocation: { uri: uriOf(file), uriBaseId: '%SRCROOT%' }, region },
  });
  const results = findings.map(
    ({ rule, message, location, identity, related }): Sarif.Result => ({
      ruleId: rule,
      level: rules[rule][0],
      message: textOf(message),
      locations: [place(location)],
      relatedLocations: related?.map((each, id) => ({ id, ...place(each.location), message: textOf(each.message) })),
      partialFingerprints: {
        'inquest/v1': createHash('sha256')
          .update(`${rule}\n${uriOf(location.file)}\n${identity}`)
          .digest('hex'),
      },
    }),
  );
  const descriptors = Object.entries(rules).map(([id, [level, text]]) => ({
    id,
    shortDescription: { text },
    defaultConfiguration: { level },
  }));
  const toolExecutionNotifications = [
    ...problems.map(({ cause, cure }) => ({ level: 'error' as const, message: textOf(`${cause} ${cure}`) })),
    ...notices.map((notice) => ({ level: 'warning' as const, message: textOf(notice) })),
  ];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Inquest', version, rules: descriptors } },
        automationDetails: { id: `inquest/${category}/` },
        invocations: [{ executionSuccessful: problems.length === 0, toolExecutionNotifications }],
        columnKind: 'utf16CodeUnits',
        results,
      },
    ],
  };
}

/** In a SARIF message, `[text](target)` is a link, and code must not be able to make one. */
const textOf = (text: string): Sarif.Message => ({ text: text.replaceAll('](', '\\](') });
