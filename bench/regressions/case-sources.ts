import { javaCases } from './java/java-cases';
import { npmCases } from './npm/npm-cases';
import { type CaseSource, pythonCases } from './prepared-cases';

/** By the `language` of a manifest's rows. Each language's own cases are in cases/LANGUAGE.jsonl. */
export const caseSources: Record<string, CaseSource> = {
  python: pythonCases,
  typescript: npmCases,
  java: javaCases,
};
