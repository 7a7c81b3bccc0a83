import * as vscode from 'vscode';
import { signed } from '../../engine/reports/clone-wording';
import type { SegmentValue } from '../../engine/reports/clones';

export type PairMarkKind = `segment ${SegmentValue}` | `line ${SegmentValue}` | 'struck' | 'score';

const colour = (name: string) => new vscode.ThemeColor(name);
/** The legend in media/styles/clones.css draws the same lines. */
const underlines: Record<SegmentValue, string> = { 2: 'solid', 1: 'dotted', [-1]: 'dashed', [-2]: 'double' };

function segmentStyle(value: SegmentValue): vscode.DecorationRenderOptions {
  const name = `inquest.clone${value > 0 ? 'Similarity' : 'Difference'}`;
  return {
    backgroundColor: Math.abs(value) === 2 ? colour(`${name}Background`) : undefined,
    borderColor: colour(`${name}Border`),
    borderStyle: underlines[value],
    borderWidth: `0 0 ${value === -2 ? 3 : 1}px`,
  };
}

/** A picture cannot take a theme's colour, so there is one for light themes and one for dark. */
function gutterStyle(value: SegmentValue): vscode.DecorationRenderOptions {
  const picture = (fill: string) => {
    const font = `font-family="monospace" font-size="11" font-weight="${Math.abs(value) === 2 ? 700 : 400}"`;
    const text = `<text x="9" y="13" text-anchor="middle" ${font} fill="${fill}">${signed(value)}</text>`;
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="18" height="18">${text}</svg>`;
    return { gutterIconPath: vscode.Uri.parse(`data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`) };
  };
  return { light: picture(value > 0 ? '#005fb8' : '#a64b00'), dark: picture(value > 0 ? '#59a4f9' : '#e8963c') };
}

/** Each value has a line of its own kind and a sign in the gutter, so colour is never needed. */
export const pairStyles: Record<PairMarkKind, vscode.DecorationRenderOptions> = {
  'segment 2': segmentStyle(2),
  'segment 1': segmentStyle(1),
  'segment -1': segmentStyle(-1),
  'segment -2': segmentStyle(-2),
  'line 2': gutterStyle(2),
  'line 1': gutterStyle(1),
  'line -1': gutterStyle(-1),
  'line -2': gutterStyle(-2),
  struck: { textDecoration: 'line-through', opacity: '0.6' },
  score: { after: { color: colour('editorCodeLens.foreground'), fontStyle: 'italic', margin: '0 0 0 2ch' } },
};
