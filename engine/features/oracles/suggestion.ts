import type { ContractOutline, DocumentedFunction } from '../../languages/contracts';
import type { Language } from '../../languages/language';
import type { Oracle } from '../../languages/oracle-tree';
import type { OracleReport, UnreadSentence } from '../../reports/oracles';
import type { Workspace } from '../../workspace/workspace';

export interface Suggestion {
  oracle: Oracle;
  report: OracleReport;
}

export interface SuggestedFunction {
  target: DocumentedFunction;
  suggestions: Suggestion[];
}

export interface SuggestedFile {
  path: string;
  language: Language;
  workspace: Workspace;
  /** Also holds the functions with nothing to suggest, such as constructors. */
  outline: ContractOutline;
  /** Only those with something to suggest. */
  functions: SuggestedFunction[];
  /** How many documented functions were read. */
  documented: number;
  /** The sentences that gave no assertion. */
  unread?: UnreadSentence[];
  notices: string[];
}
