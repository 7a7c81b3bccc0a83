import type { Command, Option } from 'commander';
import * as z from 'zod';
import { allCommands } from '../../cli/commands/all';
import { agentTools } from '../../engine/agent/tools';
import { dismissalFormat as dismissedClones } from '../../engine/features/clones/labels/dismissals';
import { labelFormat } from '../../engine/features/clones/labels/label-store';
import { dismissalFormat as dismissedAssertions } from '../../engine/features/oracles/dismissals';
import { checkReportSchema } from '../../engine/reports/check';
import { cloneAuditReportSchema } from '../../engine/reports/clone-audit';
import { cloneEditSchema } from '../../engine/reports/clone-edits';
import { cloneLabelsReportSchema, labelChangeSchema } from '../../engine/reports/clone-labels';
import { cloneExplanationSchema, clonesReportSchema } from '../../engine/reports/clones';
import { lineEditSchema, locationSchema, problemSchema } from '../../engine/reports/common';
import { doctorReportSchema } from '../../engine/reports/doctor';
import { explainReportSchema } from '../../engine/reports/explain';
import { oraclesReportSchema } from '../../engine/reports/oracles';
import { runReportSchema } from '../../engine/reports/run';
import { evaluationReportSchema, patchReportSchema } from '../../engine/reports/trials';
import { defaultSettings, settingsFileSchema } from '../../engine/workspace/settings-schema';
import { contributes } from '../../package.json';
import { FieldLister, fixedValues, unwrap } from './schema-fields';

const code = (text: unknown) => `\`${text}\``;
const codes = (texts: unknown[]) => texts.map(code).join(', ');
const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line)].join('\n');
}

function commands(): string {
  const withChildren = (command: Command): Command[] => [command, ...command.commands.flatMap(withChildren)];
  const all = allCommands().flatMap(withChildren);
  const describe = (command: Command, option: Option) =>
    `- ${code(option.flags)}: ${command.createHelp().optionDescription(option)}`;
  const lines = all.flatMap((command) => command.options.map((option) => describe(command, option)));
  const shared = new Set(lines.filter((line, index) => lines.indexOf(line) !== index));
  const sections = all.map((command) => {
    const name = [command.parent?.name(), command.name()].filter(Boolean).join(' ');
    const usage = command.usage().replace(/\[(options|command)\] ?/g, '');
    const own = command.options.map((option) => describe(command, option)).filter((line) => !shared.has(line));
    const others = command.options.filter((option) => shared.has(describe(command, option)));
    return [
      `## ${name}`,
      `${code(`inquest ${name} ${usage}`.trim())}: ${command.description()}.`,
      own.join('\n'),
      others.length > 0 ? `Shared options: ${codes(others.map(({ long }) => long))}.` : '',
    ];
  });
  return [...sections.flat(), '## Shared options', [...shared].join('\n')].filter(Boolean).join('\n\n');
}

const descriptionOf = (field: z.ZodType): string | undefined =>
  field.description ?? (field instanceof z.ZodOptional ? descriptionOf(field.unwrap() as z.ZodType) : undefined);

function projectSettings(): string {
  const rows = (schema: z.ZodObject, defaults: object, prefix: string): string[][] =>
    Object.entries(schema.shape).flatMap(([key, field]) => {
      const [inner, fallback] = [unwrap(field), Reflect.get(defaults, key)];
      if (inner instanceof z.ZodObject) return rows(inner, fallback, `${key}.`);
      const values = fixedValues(inner);
      const meaning = [
        descriptionOf(field),
        values.length > 1 && `One of ${codes(values)}.`,
        ['number', 'boolean'].includes(typeof fallback) && `Default: ${fallback}.`,
      ];
      return key === '$schema' ? [] : [[code(prefix + key), meaning.filter(Boolean).join(' ')]];
    });
  return table(['Setting', 'Meaning'], rows(settingsFileSchema, defaultSettings, ''));
}

interface EditorSetting {
  default: unknown;
  scope?: string;
  enum?: string[];
  description?: string;
  markdownDescription?: string;
}

function editorSettings(): string {
  const settings: Record<string, EditorSetting> = contributes.configuration.properties;
  const rows = Object.entries(settings).map(([name, setting]) => {
    const text = setting.markdownDescription ?? setting.description ?? '';
    const meaning = [
      // The later sentences say what this page says once.
      text.split(/(?<=\.) /)[0]?.replace(/\[(.+?)\]\(command:.+?\)|(?<=`)#(.+?)#/g, '$1$2'),
      setting.enum && `One of ${codes(setting.enum)}.`,
      String(setting.default) && `Default: ${setting.default}.`,
      setting.scope === 'machine' && 'User only.',
    ];
    return [code(name), meaning.filter(Boolean).join(' ')];
  });
  return table(['Setting', 'Meaning'], rows);
}

function editorCommands(): string {
  const lines = contributes.commands.map(({ command, title }) => {
    const key = contributes.keybindings.find((binding) => binding.command === command)?.key;
    return `- ${title}: ${code(command)}${key ? `, or ${code(key.split(' ').map(capitalised).join(' '))}` : ''}`;
  });
  return `${lines.join('\n')}\n\nThemes can set ${codes(contributes.colors.map(({ id }) => id))}.`;
}

function tools(): string {
  const rows = Object.entries(agentTools).map(([name, { input }]) => {
    const names = Object.entries(input.shape).map(([key, field]) =>
      z.safeParse(field, undefined).success ? `${key}?` : key,
    );
    const inPrompt = contributes.languageModelTools.find((tool) => tool.name === name)?.toolReferenceName;
    return [code(name), code(`#${inPrompt}`), codes(names)];
  });
  return table(['Tool', 'In a prompt', 'Arguments'], rows);
}

function reports(): string {
  const lister = new FieldLister();
  const parts = { location: locationSchema, problem: problemSchema, edit: lineEditSchema };
  const common = Object.entries(parts).flatMap(([name, schema]) => lister.list(schema, name));
  const schemas = {
    explain: explainReportSchema,
    'explain --try': patchReportSchema,
    'explain --eval': evaluationReportSchema,
    run: runReportSchema,
    check: checkReportSchema,
    oracles: oraclesReportSchema,
    clones: clonesReportSchema,
    'clones explain': cloneExplanationSchema,
    'clones merge and follow': cloneEditSchema,
    'clones audit': cloneAuditReportSchema,
    'clones labels': cloneLabelsReportSchema,
    'Other commands of clones': labelChangeSchema,
    doctor: doctorReportSchema,
  };
  // A report that another holds is listed under its own heading.
  for (const schema of Object.values(schemas)) lister.reserve(schema);
  const sections = Object.entries(schemas).map(([name, schema]) => `## ${name}\n\n${lister.list(schema).join('\n')}`);
  return [`## In every report\n\n${common.join('\n')}`, ...sections].join('\n\n');
}

const storedFiles = () =>
  [dismissedAssertions, dismissedClones, labelFormat]
    .map(
      ({ file, version, schema }) =>
        `${code(`.inquest/${file}`)}, with ${code('version')} ${version}:\n\n${new FieldLister().list(schema).join('\n')}`,
    )
    .join('\n\n');

/** What stands after each `generated` mark in docs/reference. */
export const referenceParts: Record<string, () => string> = {
  commands,
  'project-settings': projectSettings,
  'editor-settings': editorSettings,
  'editor-commands': editorCommands,
  'agent-tools': tools,
  reports,
  'stored-files': storedFiles,
};
