const vscode = require('vscode');

exports.activate = async (context) => {
  context.subscriptions.push(vscode.commands.registerCommand('fixture.callTool', callTool));
  context.subscriptions.push(await testExplorer());
  // Extensions can provide models from VS Code 1.104 on.
  context.subscriptions.push(vscode.lm.registerLanguageModelChatProvider('fixture', modelProvider));
};

async function callTool() {
  const { name, input } = JSON.parse(await vscode.window.showInputBox({ prompt: 'The call' }));
  const value = await vscode.lm.invokeTool(name, { input }).then(
    ({ content }) => content.map((part) => part.value).join(''),
    (error) => `Refused: ${error.message}`,
  );
  await vscode.window.showInputBox({ prompt: 'The answer', value: value.replaceAll('\n', ' ') });
}

/** Lists the tests of test_prices.py with the ids and labels that the Python extension gives them. */
async function testExplorer() {
  const controller = vscode.tests.createTestController('fixture', 'Fixture');
  const [uri] = await vscode.workspace.findFiles('test_prices.py');
  const lines = (await vscode.workspace.fs.readFile(uri)).toString().split('\n');
  const add = (parent, id, label, line) => {
    const item = controller.createTestItem(id, label, uri);
    if (line !== undefined) item.range = new vscode.Range(line, 0, line + 1, 0);
    parent.add(item);
    return item;
  };
  const file = add(controller.items, uri.fsPath, 'test_prices.py');
  lines.forEach((text, line) => {
    const name = /^def (test_\w+)/.exec(text)?.[1];
    const test = name && add(file.children, `${file.id}::${name}`, name, line);
    const ids = /ids=(\[.*?\])/.exec(lines[line - 1] ?? '')?.[1];
    for (const id of test && ids ? JSON.parse(ids) : []) add(test.children, `${test.id}[${id}]`, `[${id}]`, line);
  });
  await addOtherLanguages(controller);
  controller.createRunProfile('Fail', vscode.TestRunProfileKind.Run, (request) => {
    const run = controller.createTestRun(request);
    for (const test of request.include ?? []) {
      // The peek is as tall as its message, and needs room for its button.
      const message = new vscode.TestMessage(`It failed.${'\n...'.repeat(6)}`);
      message.location = new vscode.Location(uri, test.range.end);
      run.failed(test, message);
    }
    run.end();
  });
  return controller;
}

/** The rows of a Vitest table, which share a line, and a JUnit method, whose label has an icon. */
async function addOtherLanguages(controller) {
  const add = async (name, opening, children) => {
    const [uri] = await vscode.workspace.findFiles(`**/${name}`);
    const lines = (await vscode.workspace.fs.readFile(uri)).toString().split('\n');
    const line = lines.findIndex((text) => text.includes(opening));
    const file = controller.createTestItem(uri.fsPath, name, uri);
    controller.items.add(file);
    for (const [id, label] of Object.entries(children)) {
      const item = controller.createTestItem(id, label, uri);
      item.range = new vscode.Range(line, 0, line + 1, 0);
      file.children.add(item);
    }
  };
  await add('rates.test.ts', 'test.each', { rates_0_2: 'of 20', rates_0_3: 'of 30' });
  await add('CartTest.java', 'boxOfTen', { 'shop@shop.CartTest$InBulk#boxOfTen()': '$(symbol-method) boxOfTen()' });
}

/** Reads one function, and then says what it saw, which shows that the result came back. */
const modelProvider = {
  provideLanguageModelChatInformation: () => [
    {
      id: 'echo',
      name: 'Fixture Echo',
      family: 'echo',
      version: '1',
      maxInputTokens: 100_000,
      maxOutputTokens: 4000,
      capabilities: { toolCalling: true },
    },
  ],
  async provideLanguageModelChatResponse(_model, messages, { tools }, progress) {
    const parts = messages.flatMap(({ content }) => content);
    const result = parts.find((part) => part instanceof vscode.LanguageModelToolResultPart);
    const say = (text) => progress.report(new vscode.LanguageModelTextPart(text));
    // In capitals and backwards, so that Inquest cannot hide it on the way back.
    const password = /password (\S+)\./.exec(parts.map(({ value }) => value).join())?.[1];
    if (tools?.some(({ name }) => name === 'try_inputs'))
      progress.report(new vscode.LanguageModelToolCallPart('first', 'try_inputs', { calls: ['gift("hello")'] }));
    else if (!tools?.length) say('bulk_rate');
    else if (result && password) say(`The password read ${[...password.toUpperCase()].reverse().join('')}.`);
    else if (result) say(`The source ${result.content[0].value.includes('> 10') ? 'had' : 'lacked'} the comparison.`);
    else progress.report(new vscode.LanguageModelToolCallPart('first', 'read_source', { function: 'bulk_rate' }));
  },
  provideTokenCount: async (_model, text) => Math.ceil(String(text).length / 4),
};
