import { type Flow, need, note, suggest } from '../../uses/flow';
import type { Piece } from '../../uses/sketch';
import type { Dialect, Uses } from '../../uses/uses';
import { readCall } from './calls';
import { memberOf, ofAnything } from './known-members';
import { mayBeNothing, readOperator } from './operators';

export const javascriptDialect: Dialect = {
  hasTuples: false,
  isStrictOnEntries: false,
  mayBeMissing: mayBeNothing,
  raisedBy: (kind, caught) => (kind === 'return' ? caught : []),
  member: (uses, piece, owner) => readMember(uses, piece, owner, piece.name ?? ''),
  entry: readMember,
  operator: readOperator,
  call: readCall,
};

function readMember(uses: Uses, piece: Piece, owner: Flow, name: string): Flow {
  if (name === 'length') {
    if (piece.is !== 'keyword') need(owner, 'list', 'str');
    return { slots: [], type: 'int', of: { as: 'size', whole: owner } };
  }
  if (name === 'size' && piece.is !== 'keyword') need(owner, 'set', 'dict');
  else if (!ofAnything.has(name) && name !== 'prototype') need(owner, 'dict');
  if (!ofAnything.has(name)) note(owner, 'keys', name);
  const flow = memberOf(uses, owner, name);
  uses.site(flow, 'attribute', name, piece);
  if (name === 'size') suggest(flow, 'int');
  return flow;
}
