import type * as vscode from 'vscode';
import type { Hints } from './assertions/assertion-hints';
import type { Findings } from './assertions/findings';
import type { BaselineDocuments } from './changes/baseline-documents';
import type { Verdicts } from './changes/verdicts';
import type { LiveIndex } from './clones/live-index';
import type { AddedTests } from './decisions/added-tests';
import type { Decisions } from './decisions/decisions';
import type { ModelChoice } from './model/model-choice';
import type { Presenter } from './view/presenter';
import type { EngineClient } from './worker/engine-client';
import type { SandboxConsent } from './workspace/sandbox-consent';

/** What the features share. */
export interface Services {
  context: vscode.ExtensionContext;
  engine: EngineClient;
  presenter: Presenter;
  clones: LiveIndex;
  models: ModelChoice;
  sandbox: SandboxConsent;
  verdicts: Verdicts;
  baselineDocuments: BaselineDocuments;
  hints: Hints;
  findings: Findings;
  decisions: Decisions;
  addedTests: AddedTests;
  log: vscode.LogOutputChannel;
}
