import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe } from 'vitest';
import { checkout, openSession, type Session } from './harness/session';
import { projects } from './projects';
import { adviceScenarios } from './scenarios/advice';
import { agentToolScenarios } from './scenarios/agent-tools';
import { assertionScenarios } from './scenarios/assertions';
import { cloneScenarios, untrustedCloneScenarios } from './scenarios/clones';
import { decisionScenarios } from './scenarios/decisions';
import { editScenarios } from './scenarios/edits';
import { freshnessScenarios } from './scenarios/freshness';
import { javaScenarios } from './scenarios/java';
import { lifecycleScenarios } from './scenarios/lifecycle';
import { menuScenarios } from './scenarios/menus';
import { modelScenarios } from './scenarios/models';
import { movedEditScenarios } from './scenarios/moved-edits';
import { noFolderScenarios } from './scenarios/no-folder';
import { observedScenarios } from './scenarios/observed';
import { ownIdeaScenarios } from './scenarios/own-ideas';
import { packageScenarios } from './scenarios/package';
import { reportScenarios } from './scenarios/report';
import { runSelectionScenarios } from './scenarios/run-selection';
import { typescriptScenarios } from './scenarios/typescript';
import { untrustedScenarios } from './scenarios/untrusted';
import { verdictScenarios } from './scenarios/verdict';
import { walkthroughScenarios } from './scenarios/walkthrough';

// Starting an editor is slow, so all scenarios share one window. Each leaves the files as it found them.
let session: Session;

beforeAll(async () => {
  session = await openSession({
    projects,
    extensions: [join(checkout, 'test/editor/fixture-extension')],
    userSettings: {
      'python.defaultInterpreterPath': process.env.INQUEST_TEST_PYTHON,
      'testing.automaticallyOpenTestResults': 'neverOpen',
    },
  });
  // These questions come only on a system with no OS sandbox, and from an editor that guards its models.
  const { page, dialog } = session.workbench;
  await page.addLocatorHandler(dialog.filter({ hasText: /without a sandbox|wants to access/ }), (question) =>
    question.getByRole('button', { name: /^Allow/ }).click(),
  );
  await page.addLocatorHandler(dialog.filter({ hasText: 'Do you want to save' }), (question) =>
    question.getByRole('button', { name: "Don't Save" }).click(),
  );
});
afterAll(() => session?.close());

afterEach(async ({ task }) => {
  const { workbench } = session;
  if (task.result?.state === 'fail') {
    const folder = join(checkout, '.cache', 'editor-failures');
    mkdirSync(folder, { recursive: true });
    await workbench.page.screenshot({ path: join(folder, `${task.name.replace(/\W+/g, '-')}.png`) });
    for (const question of await workbench.dialog.allInnerTexts()) console.error(`A dialog was open: ${question}`);
    await workbench.page.keyboard.press('Escape');
  }
  // Unsaved text would stop a later scenario at the question whether to save it.
  await workbench.discardEdits();
});

const current = () => session;

describe('The package', packageScenarios);

// Trust cannot be taken back without a reload, so these come first.
describe('Clones, untrusted', () => untrustedCloneScenarios(current));
describe('An untrusted workspace', () => untrustedScenarios(current));

describe('Trusted', () => {
  beforeEach(() => session.workbench.trust());
  describe('The report', () => reportScenarios(current));
  describe('Edits', () => editScenarios(current));
  describe('Edits that have moved', () => movedEditScenarios(current));
  describe('Menus', () => menuScenarios(current));
  describe('Long runs and odd places', () => lifecycleScenarios(current));
  describe('Run Selection', () => runSelectionScenarios(current));
  describe('Assertions', () => assertionScenarios(current));
  describe('Observed assertions', () => observedScenarios(current));
  describe('What a result rests on', () => freshnessScenarios(current));
  describe('Decisions', () => decisionScenarios(current));
  describe('Advice', () => adviceScenarios(current));
  describe('Own ideas', () => ownIdeaScenarios(current));
  describe('TypeScript and JavaScript', () => typescriptScenarios(current));
  describe('Java', () => javaScenarios(current));
  describe('Tools for agents', () => agentToolScenarios(current));
  describe('The walkthrough', () => walkthroughScenarios(current));
  describe('Choose Model', () => modelScenarios(current));
  describe('The verdict', () => verdictScenarios(current));
  describe('Clones', () => cloneScenarios(current));
  // The workspace does not come back.
  describe('No folder', () => noFolderScenarios(current));
});
