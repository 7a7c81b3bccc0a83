import { html, nothing } from 'lit-html';
import type { ExplainReport, Failure } from '../../engine/reports/explain';
import { breakable, codeBlock } from '../parts/code';
import { disclosure, section } from '../parts/disclosure';
import { locationLink } from '../parts/links';
import { icon, originTag } from '../parts/marks';
import { plural } from '../parts/text';

const phases: Record<Failure['phase'], string> = {
  import: 'While importing, at',
  setup: 'In a fixture’s set-up, at',
  call: 'At',
  teardown: 'In a fixture’s teardown, at',
};
const shortMessage = { lines: 5, characters: 300 };

export function failureView({ failure, output, tests }: ExplainReport) {
  if (!failure) return nothing;
  const { type, message, stack, phase } = failure;
  const whole = message ? `${type}: ${message}` : type;
  const start = whole.split('\n', shortMessage.lines).join('\n').slice(0, shortMessage.characters);
  const innermost = stack.at(-1);
  const failed = tests.filter(({ status }) => status === 'failed');
  const more = (key: string, summary: string, body: unknown) => disclosure({ key, summary }, body);
  return section(
    'Failure',
    { open: true, aside: originTag('observed') },
    html`<pre class="failure">${start === whole ? whole : `${start}…`}</pre>
      ${innermost ? html`<p>${phases[phase]} ${locationLink(innermost.location)}</p>` : nothing}
      ${start === whole ? nothing : more('message', 'Whole message', codeBlock(whole))}
      ${stack.length > 0 ? more('stack', `Stack (${plural(stack.length, 'frame')})`, stackView(stack)) : nothing}
      ${output?.trim() ? more('output', 'Output', codeBlock(output)) : nothing}
      ${failed.length > 1 ? more('tests', plural(failed.length, 'failing test'), testsView(failed)) : nothing}`,
  );
}

function stackView(stack: Failure['stack']) {
  const frames = stack.map(
    ({ name, location, code }) =>
      html`<li><span class="name">${breakable(name)}</span> ${locationLink(location)}${code ? codeBlock(code.trim()) : nothing}</li>`,
  );
  return html`<ol>${frames}</ol>`;
}

function testsView(tests: ExplainReport['tests']) {
  const rows = tests.map(
    ({ id, location }) =>
      html`<li class="with-icon">${icon('error', 'bad')}<span>${location ? locationLink(location, id) : id}</span></li>`,
  );
  return html`<ul>${rows}</ul>`;
}
