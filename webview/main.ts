import './without-eval';
import { render } from 'lit-html';
import { viewStateSchema } from '../engine/reports/view-messages';
import { emptyView } from './empty-view';
import { host } from './host';
import { keepingPlace } from './keep-place';
import { taskView } from './task-view';

const root = document.body.appendChild(document.createElement('main'));

window.addEventListener('message', ({ data }: MessageEvent<unknown>) => {
  const state = viewStateSchema.safeParse(data).data;
  if (!state) return;
  host.showing(state.task);
  keepingPlace(() => render(state.task ? taskView(state.task, state.decision) : emptyView(state.model), root));
});
host.ready();
