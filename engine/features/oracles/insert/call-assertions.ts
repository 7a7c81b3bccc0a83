import { evaluate } from '../../../experiments/assertions/evaluate';
import type { CallInTest, TestFile } from '../../../languages/contract-checks';
import type { Bindings, DocumentedFunction } from '../../../languages/contracts';
import { languageOf } from '../../../languages/languages';
import { conditionsOf, type Oracle, partsOf } from '../../../languages/oracle-tree';
import type { CallAssertions } from '../../../reports/oracle-tests';
import { editBetween, linesOf } from '../../../workspace/line-edits';
import { subjectOf, withoutDismissed } from '../dismissals';
import type { CallAssertionsRequest } from '../oracle-actions';
import { suggestFiles } from '../suggest-files';
import type { SuggestedFile } from '../suggestion';
import { bindCall, chooseOverload } from './bind-call';
import { namesIn } from './test-cases';

type Suggest = (path: string) => Promise<SuggestedFile | undefined>;

const mostForwards = 3;

/** The documented postconditions of the calls in a test, each in its call's own variables. Nothing runs. */
export async function candidatesForCalls(request: CallAssertionsRequest): Promise<CallAssertions[]> {
  const { workspace, path } = subjectOf(request);
  const language = languageOf(path);
  const test: TestFile = { workspace, path, text: workspace.read(path) ?? '' };
  const checks = language?.contractChecks;
  if (!language || !checks || !language.testing?.holdsTests(path, () => test.text)) return [];
  const files = new Map<string, ReturnType<Suggest>>();
  const suggest: Suggest = (each) => {
    const file =
      files.get(each) ??
      suggestFiles({ ...request, paths: [each], line: undefined }).then(([found]) => found && withoutDismissed(found));
    files.set(each, file);
    return file;
  };
  const offers: CallAssertions[] = [];
  for (const call of await checks.callsIn(test)) {
    const { line = call.startLine } = request;
    const found = call.startLine <= line && line <= call.endLine && (await resolve(call, call.origins, test, suggest));
    const bindings = found && bindCall(found.target, call);
    if (!found || !bindings) continue;
    const { file, target } = found;
    const assertions: CallAssertions['assertions'] = [];
    for (const { oracle, report } of file.functions.find((each) => each.target === target)?.suggestions ?? []) {
      const fitted = fitTo(oracle, bindings);
      if (!fitted || !hasNamesOf(fitted, file, test)) continue;
      const condition = language.contracts?.notation(path).expression(fitted, bindings) ?? '';
      const { statement, text } = await checks.assertAfter(test, call, condition);
      const rest = linesOf(test.text, call.endLine + 1, Number.MAX_SAFE_INTEGER).split(/\n\s*\n/, 1)[0];
      if (rest?.includes(statement)) continue;
      const edit = editBetween(workspace.relative(path), test.text, text);
      assertions.push({ key: report.key, statement, sentence: report.sentence, edit });
    }
    const location = workspace.locate(path, call.startLine, call.endLine);
    if (assertions.length > 0) offers.push({ location, function: target.qualifiedName, assertions });
  }
  return offers;
}

/** Follows modules that only pass a name on. */
async function resolve(
  call: CallInTest,
  origins: CallInTest['origins'],
  test: TestFile,
  suggest: Suggest,
  forwards = 0,
): Promise<{ file: SuggestedFile; target: DocumentedFunction } | undefined> {
  for (const { path, name } of origins.filter((each) => test.workspace.read(each.path) !== undefined)) {
    const file = await suggest(path);
    if (!file) continue;
    const namesakes = file.outline.functions.filter(({ qualifiedName }) => qualifiedName === name);
    const chosen = chooseOverload(namesakes, call);
    const target = file.functions.find((each) => each.target.startLine === chosen?.startLine)?.target;
    if (namesakes.length > 0) return target && { file, target };
    const [first = '', ...rest] = name.split('.');
    const further = (file.language.contracts?.locate(first, file.outline, test.workspace) ?? [])
      .filter((each) => each.path !== path)
      .map((each) => ({ ...each, name: [each.name, ...rest].join('.') }));
    const found = forwards < mostForwards && (await resolve(call, further, test, suggest, forwards + 1));
    if (found) return found;
  }
  return undefined;
}

/** The postcondition as far as it applies to this call, if all that it reads is at hand afterwards. */
function fitTo(oracle: Oracle, bindings: Bindings): Oracle | undefined {
  if (oracle.kind !== 'post') return undefined;
  const side = oracle.guard ? evaluate(oracle.guard, { parameters: bindings.parameters ?? {} }) : true;
  const consequent = side === false ? oracle.alternative : oracle.consequent;
  if (!consequent) return undefined;
  const fitted: Oracle = side === undefined ? oracle : { kind: 'post', consequent };
  const isAtHand = conditionsOf(fitted)
    .flatMap(partsOf)
    .every((part) => {
      if (part.node === 'parameter') return bindings.parameters?.[part.name];
      return part.node === 'this' ? bindings.receiver : part.node !== 'example' && part.node !== 'unchanged';
    });
  return isAtHand ? fitted : undefined;
}

/** Whether the test can name the constants and types that the function's own file declares or imports. */
function hasNamesOf(oracle: Oracle, { outline }: SuggestedFile, test: TestFile): boolean {
  const words = new Set(test.text.split(/[^\w$]+/));
  const declared = [
    ...outline.imports.map(({ local }) => local),
    ...outline.types.flatMap(({ name }) => name.split('.')),
  ];
  return namesIn(conditionsOf(oracle))
    .map((name) => name.split('.')[0] ?? name)
    .every((name) => words.has(name) || !(declared.includes(name) || /^[A-Z\d_]+$/.test(name)));
}
