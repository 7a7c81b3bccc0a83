import * as vscode from 'vscode';
import { invokeTool } from './agent/invoke-tool';
import { assertOnCall } from './assertions/assert-on-call';
import { Hints } from './assertions/assertion-hints';
import { Findings } from './assertions/findings';
import { offerAssertions } from './assertions/lenses';
import { observeFile, observeFunction } from './assertions/observe-assertions';
import { checkAssertion, suggestAssertions } from './assertions/suggest-assertions';
import { chooseBaseline, startRefactoring } from './changes/baseline-commands';
import { acceptChanges } from './changes/baseline-decisions';
import { BaselineDocuments } from './changes/baseline-documents';
import { BaselineStore } from './changes/baseline-store';
import { checkChanges, tryInput } from './changes/check-changes';
import { Checker } from './changes/checker';
import { finishRefactoring, reviewRefactoring } from './changes/refactoring-task';
import { displayVerdicts } from './changes/verdict-display';
import { Verdicts } from './changes/verdicts';
import { cloneCommands } from './clones/commands';
import { LiveIndex } from './clones/live-index';
import { displayClones } from './clones/quiet-marks';
import { AddedTests } from './decisions/added-tests';
import { Decisions } from './decisions/decisions';
import { showDoctor } from './doctor/show-doctor';
import { explainFailingTest, explainSince, explainSuite } from './explain/explain-failing-test';
import { evaluate, tryPatch } from './explain/own-ideas';
import { chooseModel } from './model/choose-model';
import { ModelChoice } from './model/model-choice';
import { runSelection } from './run/run-selection';
import type { Services } from './services';
import { Presenter } from './view/presenter';
import { SideView } from './view/side-view';
import { SourceMarks } from './view/source-marks';
import { openExample } from './walkthrough/open-example';
import { openManual } from './walkthrough/open-manual';
import { EngineClient } from './worker/engine-client';
import { pathOf } from './workspace/documents';
import { noteFileUses } from './workspace/files-read';
import { SandboxConsent } from './workspace/sandbox-consent';

export interface Inquest {
  run(command: string, argument: unknown): Promise<void>;
  invoke(tool: string, input: unknown, token: vscode.CancellationToken): Promise<vscode.LanguageModelToolResult>;
  attach(view: vscode.WebviewView): void;
  stop(): Promise<void>;
}

const commands: Record<string, (services: Services, argument: unknown) => Promise<void> | void> = {
  'inquest.explainFailingTest': explainFailingTest,
  'inquest.explainSuite': explainSuite,
  'inquest.explainSince': explainSince,
  'inquest.evaluate': evaluate,
  'inquest.tryPatch': tryPatch,
  'inquest.runSelection': runSelection,
  'inquest.checkChanges': checkChanges,
  'inquest.tryInput': tryInput,
  'inquest.acceptChanges': acceptChanges,
  'inquest.chooseBaseline': chooseBaseline,
  'inquest.startRefactoring': startRefactoring,
  'inquest.finishRefactoring': finishRefactoring,
  'inquest.reviewRefactoring': reviewRefactoring,
  'inquest.checkAssertion': checkAssertion,
  'inquest.suggestAssertions': suggestAssertions,
  'inquest.observeFunction': observeFunction,
  'inquest.observeFile': observeFile,
  'inquest.assertOnCall': assertOnCall,
  'inquest.chooseModel': chooseModel,
  'inquest.doctor': showDoctor,
  'inquest.openExample': ({ context }, id) => openExample(context, id),
  'inquest.openManual': ({ context }) => openManual(context),
  ...cloneCommands,
  'inquest.runAgain': ({ presenter }) => presenter.runAgain(),
  'inquest.saveAndRunAgain': ({ presenter }) => presenter.saveAndRunAgain(),
  'inquest.undoDecision': ({ decisions }) => decisions.undo(),
  'inquest.cancel': ({ presenter }) => presenter.cancel(),
  'inquest.clear': ({ presenter }) => presenter.clear(),
  'inquest.resetPermissions': async ({ models, sandbox }) => {
    await Promise.all([models.forgetNotices(), sandbox.forget()]);
    void vscode.window.showInformationMessage(
      'Inquest will ask again before it sends code to a model or runs code with no sandbox.',
    );
  },
};

export function startInquest(context: vscode.ExtensionContext): Inquest {
  const log = vscode.window.createOutputChannel('Inquest', { log: true });
  const worker = context.asAbsolutePath('dist/worker.js');
  const engine = new EngineClient(worker, (line) => log.warn(line));
  engine.onFileUses = noteFileUses;
  // The index lives in its process, and takes seconds to load again.
  const clones = new LiveIndex(new EngineClient(worker, (line) => log.warn(line), 60), log);
  const view = new SideView(context.extensionUri, log);
  const marks = new SourceMarks(context.extensionUri);
  const presenter = new Presenter(view, marks);
  const models = new ModelChoice(context);
  const sandbox = new SandboxConsent(context.workspaceState);
  const storeFile = context.storageUri && pathOf(vscode.Uri.joinPath(context.storageUri, 'baselines.json'));
  const store = new BaselineStore(storeFile, (line) => log.warn(line));
  const verdicts = new Verdicts(new Checker(engine, store), store, sandbox);
  const baselineDocuments = new BaselineDocuments();
  const hints = new Hints(engine, (line) => log.warn(line));
  const findings = new Findings();
  const decisions = new Decisions();
  const services = {
    context,
    engine,
    presenter,
    clones,
    models,
    sandbox,
    verdicts,
    baselineDocuments,
    hints,
    findings,
    decisions,
    addedTests: new AddedTests(context.workspaceState),
    log,
  };

  const showModel = () => view.update({ model: models.current()?.name });
  showModel();
  context.subscriptions.push(
    log,
    view,
    marks,
    presenter,
    displayClones(clones),
    clones,
    displayVerdicts(verdicts),
    verdicts,
    baselineDocuments,
    offerAssertions(hints, findings),
    hints,
    findings,
    decisions,
    decisions.onDidChange(({ decision, isUndone }) => {
      presenter.offerUndo(isUndone ? undefined : decision.summary);
      void presenter.followDecision(decision.topic);
    }),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('inquest.model') && showModel()),
  );
  return {
    async run(command, argument) {
      const handler = commands[command];
      if (!handler) throw new Error(`The manifest names ${command}, which has no handler.`);
      await handler(services, argument);
    },
    invoke: (tool, input, token) => invokeTool(services, tool, input, token),
    attach: (webviewView) => view.attach(webviewView),
    async stop() {
      await Promise.all([engine.stop(), clones.engine.stop()]);
    },
  };
}
