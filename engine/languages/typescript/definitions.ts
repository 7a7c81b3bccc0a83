import type { SyntaxNode } from '../../syntax/grammar';
import type { Definition } from '../definitions';

export const definitionsOf = (_root: SyntaxNode): Definition[] => [];
