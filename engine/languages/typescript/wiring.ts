import { firstLine, lastLine, type SyntaxNode } from '../../syntax/grammar';
import type { Wiring } from '../language';
import { functionTypes } from './outline';

const nameTypes = [
  'identifier',
  'type_identifier',
  'shorthand_property_identifier',
  'shorthand_property_identifier_pattern',
];
const passesOn = /^((object|array|pair)_pattern|variable_declarator|(lexical|variable)_declaration)$/;

export function wiringOf(root: SyntaxNode): Wiring {
  return { unused: unusedIn(root), calls: callsIn(root), limits: limitsIn(root), fields: fieldsIn(root) };
}

function unusedIn(root: SyntaxNode): Wiring['unused'] {
  const only = new Map<string, SyntaxNode | undefined>();
  for (const node of root.descendantsOfType(nameTypes)) {
    const { text } = node;
    only.set(text, only.has(text) ? undefined : node);
  }
  // The compiler turns elements into calls of these.
  if (root.descendantsOfType(['jsx_element', 'jsx_self_closing_element']).length > 0) {
    for (const name of ['React', 'h', 'Fragment', ...(root.text.match(/(?<=@jsx(Frag)? )\w+/g) ?? [])])
      only.delete(name);
  }
  return [...only].flatMap(([name, node]) => {
    const declaration = node && !name.startsWith('_') ? declarationOf(node) : undefined;
    const scope = declaration?.parent;
    if (!declaration || !scope || !/^(program|statement_block)$/.test(scope.type)) return [];
    const [definition] = declaration.descendantsOfType(functionTypes);
    // An unused local value is a matter for its own function alone.
    if (!definition && scope.type !== 'program') return [];
    const parameters = definition?.childForFieldName('parameters')?.descendantsOfType(nameTypes) ?? [];
    return {
      name,
      line: firstLine(declaration),
      parameters: parameters.map(({ text }) => text),
      scope: { startLine: firstLine(scope), endLine: lastLine(scope) },
    };
  });
}

/** The statement that declares a name, if this is where it does so. */
function declarationOf(name: SyntaxNode): SyntaxNode | undefined {
  let { parent } = name;
  if (parent && /^(function|class)_declaration$/.test(parent.type)) return parent;
  if (parent?.type === 'import_specifier' && parent.lastNamedChild?.id === name.id) {
    return parent.parent?.parent?.parent ?? undefined;
  }
  let node = name;
  for (; parent && passesOn.test(parent.type); parent = parent.parent) {
    if (parent.type === 'variable_declarator' && parent.firstNamedChild?.id !== node.id) return undefined;
    node = parent;
  }
  return node.type.endsWith('_declaration') ? node : undefined;
}

const withoutComments = (list: SyntaxNode) => list.namedChildren.filter(({ type }) => type !== 'comment');

function callsIn(root: SyntaxNode): Wiring['calls'] {
  return root.descendantsOfType('arguments').flatMap((list) => {
    const callee = list.parent?.firstNamedChild;
    const name = callee?.childForFieldName('property') ?? callee;
    if (!name?.type.endsWith('identifier')) return [];
    return { name: name.text, line: firstLine(list), given: withoutComments(list).map(({ text }) => text) };
  });
}

function limitsIn(root: SyntaxNode): Wiring['limits'] {
  return root.descendantsOfType('formal_parameters').flatMap((list) => {
    const takesAll = list.text.includes('...') || /\barguments\b/.test(list.parent?.text ?? '');
    return takesAll ? [] : { line: firstLine(list), most: withoutComments(list).length };
  });
}

function fieldsIn(root: SyntaxNode): Wiring['fields'] {
  const members = root.descendantsOfType('member_expression').map((node) => {
    const { parent, firstNamedChild: object } = node;
    const isSet = /assignment_expression$/.test(parent?.type ?? '') && parent?.firstNamedChild?.id === node.id;
    const holder = object?.childForFieldName('property') ?? object;
    const owner = holder?.childCount === 0 ? holder.text : '';
    const use = isSet ? (owner === 'prototype' ? 'declared' : 'set') : 'read';
    return { name: node.lastNamedChild?.text ?? '', line: firstLine(node), owner, use } as const;
  });
  const kinds = ['pair', 'shorthand_property_identifier', 'method_definition', 'public_field_definition'];
  const declared = root.descendantsOfType([...kinds, 'field_definition']).map((node) => {
    const name = (node.childForFieldName('name') ?? node.firstNamedChild ?? node).text;
    const use = /^(pair|shorthand)/.test(node.type) ? 'listed' : 'declared';
    return { name, line: firstLine(node), owner: '', use } as const;
  });
  return [...members, ...declared];
}
