import { existsSync } from 'node:fs';
import { type Command, InvalidArgumentError } from 'commander';
import {
  type DetectorServices,
  defaultCommandSeconds,
  failingDetector,
  withDetector,
} from '../../engine/features/clones/detectors/choose-detector';
import type { Detector } from '../../engine/features/clones/detectors/detector';
import {
  commandForms,
  commandWords,
  type DetectorChoice,
  detectorChoiceSchema,
} from '../../engine/features/clones/detectors/detector-choice';
import { ProblemError } from '../../engine/workspace/problem-error';
import { plain } from '../print/text';
import { type ModelOptions, wholeNumber, withModelOptions } from '../shared-options';

export interface DetectorOptions extends ModelOptions {
  detector?: DetectorChoice[];
  detectorTimeout?: number;
}

const forms = 'built-in, model[:NAME], embeddings:NAME[@THRESHOLD], "command:PROGRAM ARGUMENT…" or recorded:FILE';

export const withDetectorOptions = (command: Command): Command =>
  withModelOptions(
    command
      .option('--detector <detector>', `${forms} (default: built-in)`, (text, earlier: DetectorChoice[] = []) => [
        ...earlier,
        parseDetector(text),
      ])
      .option(
        '--detector-timeout <seconds>',
        `how long a command may take over one answer (default: ${defaultCommandSeconds})`,
        wholeNumber(1, 86_400),
      ),
  );

function parseDetector(text: string): DetectorChoice {
  const [, kind = '', rest = ''] = /^([^:]*):?(.*)$/s.exec(text.trim()) ?? [];
  const [, name = rest, threshold] = /^(.*)@(\d*\.\d+)$/.exec(rest) ?? [];
  const fields = new Map<string, () => object>([
    ['model', () => ({ name: rest || undefined })],
    ['embeddings', () => ({ name, threshold: threshold && Number(threshold) })],
    ['command', () => ({ argv: wordsOf(rest.trim()) })],
    ['recorded', () => ({ file: rest })],
  ]);
  const choice = detectorChoiceSchema.safeParse({ kind, ...fields.get(kind)?.() });
  if (choice.success) return choice.data;
  throw new InvalidArgumentError(`Give ${forms}.${threshold ? ' A threshold lies between 0 and 1.' : ''}`);
}

function wordsOf(text: string): string[] {
  const words = existsSync(text) ? [text] : commandWords(text);
  if (words) return words;
  throw new InvalidArgumentError(commandForms);
}

/** Says, before any code is sent, where it will go. */
export function chosenDetectors(options: DetectorOptions): { choices: DetectorChoice[]; services: DetectorServices } {
  const { detector = [], detectorTimeout: seconds, model } = options;
  const baseUrl = options.baseUrl || undefined;
  const choices = detector.map((choice): DetectorChoice => {
    if (choice.kind === 'model') return { ...choice, name: choice.name ?? (model || undefined) };
    return choice.kind === 'command' ? { ...choice, seconds } : choice;
  });
  const host = baseUrl && URL.canParse(baseUrl) ? new URL(baseUrl).host : (baseUrl ?? 'OpenAI');
  for (const choice of choices) {
    if ('name' in choice && choice.name) console.error(plain(`Code will be sent to ${choice.name} at ${host}.`));
  }
  const said = new Set<string>();
  const onProgress = (message: string): void => {
    if (!said.has(message)) console.error(plain(message.endsWith('.') ? message : `${message}…`));
    said.add(message);
  };
  return { choices, services: { endpoint: { baseUrl, apiKey: process.env.OPENAI_API_KEY }, onProgress } };
}

/** For the commands that take one detector. `work` gets none if the built-in one is meant. */
export function withChosenDetector<Report>(
  options: DetectorOptions,
  paths: string[],
  work: (detector: Detector | undefined) => Promise<Report>,
): Promise<Report> {
  if ((options.detector?.length ?? 0) > 1) {
    const problem = new ProblemError(
      'many-detectors',
      'Only an audit takes several detectors.',
      'Give one --detector.',
    );
    return work(failingDetector('detectors', problem));
  }
  const {
    choices: [choice],
    services,
  } = chosenDetectors(options);
  return !choice || choice.kind === 'built-in'
    ? work(undefined)
    : withDetector(choice, { cwd: process.cwd(), paths }, services, work);
}
