// The only file that imports the toolkit or names its tags, so that its successor replaces this file alone.
import { provideVSCodeDesignSystem, vsCodeButton } from '@vscode/webview-ui-toolkit';
import { html, nothing, type TemplateResult } from 'lit-html';

provideVSCodeDesignSystem().register(vsCodeButton());

interface ButtonOptions {
  primary?: boolean;
  /** For screen readers, where the same label stands on several buttons. */
  description?: string;
}

export function button(label: string, onClick: () => void, options: ButtonOptions = {}): TemplateResult {
  return html`<vscode-button
    appearance=${options.primary ? 'primary' : 'secondary'}
    aria-label=${options.description ?? nothing}
    @click=${onClick}
  >${label}</vscode-button>`;
}

export function iconButton(icon: TemplateResult, label: string, onClick: () => void): TemplateResult {
  return html`<vscode-button appearance="icon" aria-label=${label} title=${label} @click=${onClick}>${icon}</vscode-button>`;
}
