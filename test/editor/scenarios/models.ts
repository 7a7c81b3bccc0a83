import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { calls, fails, investigator, type Script, startScriptedModelServer } from '../../support/scripted-model-server';
import { expectNoSecret, madeUp } from '../../support/secrets';
import { shares } from '../documented-project';
import type { Session } from '../harness/session';
import { assertion, showAssertions } from './assertions';
import { clear, confirmed, startExplaining } from './explain-steps';

const model = investigator({
  steps: [calls('read_source', { function: 'bulk_rate' }), calls('recorded_values', { function: 'bulk_rate' })],
  explanation: 'In `bulk_rate`, `quantity` is 12, so <b>no discount</b> is given.',
  culprits: 'bulk_rate',
});

export function modelScenarios(session: () => Session): void {
  async function serve(script: Script) {
    const server = await startScriptedModelServer(script, ['scripted']);
    onTestFinished(() => server.close());
    return server;
  }

  async function chooseServer(baseUrl: string, key: string | undefined): Promise<void> {
    const { workbench } = session();
    await workbench.command('Inquest: Choose Model');
    await workbench.pick('Another server');
    await workbench.answer('The server’s address', baseUrl);
    await workbench.answer('The API key', key);
    await workbench.pick('scripted');
    expect(await workbench.dialog.innerText()).toContain(baseUrl);
    await workbench.dialog.getByRole('button', { name: 'Allow' }).click();
  }

  test('a server’s tool calls show live, and the reader’s place is kept', async () => {
    const { workbench, path } = session();
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    const server = await serve(async (request, index) => {
      if (index === 0) return fails(500, 'Broken.');
      if (request.body.messages.some(({ role }) => role === 'tool')) await released;
      return model(request);
    });
    await chooseServer(server.baseUrl, 'first-secret');
    await startExplaining(workbench);

    const investigation = workbench.side.section('Investigation');
    const call = investigation.locator('.trail details', { hasText: 'read_source bulk_rate' }).first();
    await call.locator('summary').click();
    expect(await workbench.view.getByRole('button', { name: 'Cancel' }).isVisible()).toBe(true);
    release();
    expect(await workbench.side.finished()).toBe(confirmed);
    expect(await call.innerText()).toContain('if quantity > 10:');
    const place = await call.locator('summary').evaluate((summary) => {
      const { top } = summary.getBoundingClientRect();
      return { focused: document.activeElement === summary, inSight: top > 0 && top < window.innerHeight };
    });
    expect(place).toEqual({ focused: true, inSight: true });
    expect(await investigation.innerText()).toMatch(/scripted: 2 of 2 runs[\s\S]+\d tokens[\s\S]+recorded_values/);

    expect(await investigation.innerText()).toContain('failed with status 500, which cost a wait of 1 s');
    expect(await workbench.view.locator('body').innerText()).not.toContain('Waiting');

    const account = workbench.view.locator('blockquote').first();
    expect(await account.innerText()).toMatch(/<b>no discount<\/b>[\s\S]+\[1\] Contradicted: .*10/);
    expect(await account.locator('mark').innerText()).toContain('12');
    expect(new Set(server.requests.map(({ headers }) => headers.authorization))).toEqual(
      new Set(['Bearer first-secret']),
    );
    expect(readFileSync(path('demo.code-workspace'), 'utf8')).not.toContain('scripted');
  });

  test('a key stays with its server, a workspace cannot redirect it, and a failing model leaves the evidence', async () => {
    const { workbench, path } = session();
    const [chosen, named] = [await serve([fails(401, 'No key.')]), await serve(model)];
    mkdirSync(path('shop/.vscode'));
    const redirect = { 'inquest.model.provider': 'server', 'inquest.model.baseUrl': named.baseUrl };
    writeFileSync(path('shop/.vscode/settings.json'), JSON.stringify(redirect));
    const workspace = JSON.parse(readFileSync(path('demo.code-workspace'), 'utf8'));
    writeFileSync(path('demo.code-workspace'), JSON.stringify({ ...workspace, settings: redirect }));

    await chooseServer(chosen.baseUrl, undefined);
    await startExplaining(workbench);
    expect(await workbench.side.finished()).toBe(confirmed);
    expect(await workbench.view.locator('.lead').innerText()).toMatch(
      /The model added nothing.*Choose Model" to enter its key/,
    );
    await workbench.view.getByRole('button', { name: 'Choose Model' }).click();
    await workbench.quickInput.getByText('Another server').waitFor();
    await workbench.page.keyboard.press('Escape');
    expect(new Set(chosen.requests.map(({ headers }) => headers.authorization))).toEqual(new Set([undefined]));
    expect(named.requests).toEqual([]);
  });

  test('assertions are asked of it once, and only on request', async () => {
    const { workbench } = session();
    const server = await serve(({ body }) => {
      const sentence = /(\d+)\. \[.*\] Must not be negative/.exec(body.messages[1]?.content ?? '')?.[1];
      return calls('propose_assertions', { assertions: sentence ? [{ sentence, assertion: '$total >= 0' }] : [] });
    });
    await chooseServer(server.baseUrl, undefined);
    await workbench.open('shares.py');
    await workbench.rewrite(shares.replace(' Never None.', ''));
    await expect.poll(() => workbench.lenses()).toEqual(['2 suggested assertions']);
    await showAssertions(workbench, 'shares.py');
    expect(server.requests).toEqual([]);

    await workbench.view.getByRole('button', { name: 'Ask a model' }).click();
    await assertion(workbench, 'Must not be negative').getByText('model-written').waitFor();
    const asked = server.requests.length;
    await workbench.view.getByRole('button', { name: 'Check by running' }).click();
    await assertion(workbench, 'model-written').getByText('observed').waitFor();
    expect(server.requests.length).toBe(asked);
    await workbench.revert();
  });

  test('one of the editor’s models investigates', async () => {
    const { workbench } = session();
    await workbench.command('Inquest: Choose Model');
    await workbench.pick('The editor’s models');
    await workbench.pick('Fixture Echo');
    await workbench.dialog.getByRole('button', { name: 'Allow' }).click();
    await startExplaining(workbench);
    expect(await workbench.side.finished()).toBe(confirmed);
    expect(await workbench.side.section('Investigation').innerText()).toMatch(
      /Fixture Echo: 2 of 2 runs[\s\S]+read_source/,
    );
    expect(await workbench.view.locator('blockquote').first().innerText()).toContain('The source had the comparison.');
  });

  test('neither the editor’s model nor the view gets a secret', async () => {
    const { workbench, path } = session();
    const files = {
      'shop/.env': `DB_PASS=${madeUp.word}`,
      'shop/test_login.py': [
        'import os',
        'from prices import total',
        '',
        'def test_login():',
        "    assert total(2.0, 10) == 18.0, 'password ' + os.environ['DB_PASS'] + '.'",
        '',
      ].join('\n'),
    };
    for (const [file, text] of Object.entries(files)) {
      writeFileSync(path(file), text);
      onTestFinished(() => rmSync(path(file)));
    }
    await startExplaining(workbench, 'test_login.py', 5);
    await workbench.side.finished();
    const shown = await workbench.view.locator('body').innerText();
    expect(shown).toContain('password [secret].');
    expect(shown).toContain('The password read ]TERCES[.');
    expectNoSecret(shown);
    await workbench.command('View: Close All Editors');
  });

  test('the editor’s model proposes inputs for a verdict when it is asked to, and not on a save', async () => {
    const { workbench, path } = session();
    // No search finds the code whose digest this is.
    const gift = (count: number) =>
      `import hashlib\ndef gift(code: str):\n    if hashlib.md5(code.encode()).hexdigest()[:8] == "5d41402a":\n        return ${count}\n`;
    writeFileSync(path('unversioned/gift.py'), gift(1));
    onTestFinished(() => rmSync(path('unversioned/gift.py')));
    await workbench.open('gift.py');
    await workbench.rewrite(gift(2));
    await workbench.save();
    await expect.poll(() => workbench.verdict.innerText()).toContain('Inconclusive');
    await workbench.verdict.click();
    await workbench.view.getByRole('button', { name: 'Ask a model for inputs' }).click();
    await expect.poll(() => workbench.side.headline()).toBe('gift.py: Behaviour changed');
    const card = await workbench.view.locator('.hypothesis').innerText();
    expect(card).toMatch(/model-written[\s\S]+Fixture Echo wrote[\s\S]+gift\("hello"\)/);
    await workbench.command('View: Close All Editors');
  });

  test('“No model” turns it off', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.command('Inquest: Choose Model');
    await workbench.pick('No model');
    await expect.poll(() => workbench.view.locator('.empty').innerText()).toContain('No language model is needed');
  });
}
