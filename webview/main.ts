import './without-eval';
import { render } from 'lit-html';
import { viewStateSchema } from '../engine/reports/view-messages';
import { emptyView } from './empty-view';
import { host } from './host';
import { taskView } from './task-view';

const root = document.body.appendChild(document.createElement('main'));

window.addEventListener('message', ({ data }: MessageEvent<unknown>) => {
  const state = viewStateSchema.safeParse(data).data;
  if (!state) return;
  const focused = document.activeElement;
  host.showing(state.task?.revision ?? 0);
  render(state.task ? taskView(state.task) : emptyView(state.model), root);
  // Rendering keeps elements, but one that moves in the ranking drops the focus on its way.
  const lost = document.hasFocus() && focused !== document.activeElement;
  if (lost && focused instanceof HTMLElement && focused.isConnected) focused.focus({ preventScroll: true });
});
host.ready();
