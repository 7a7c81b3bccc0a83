import type { FlowRules } from '../flow/flow-rules';
import { setOf } from '../shared-structure/rules';

export const pythonFlow: FlowRules = {
  functions: setOf('function_definition lambda'),
  lambdas: setOf('lambda'),
  classes: setOf('class_definition'),
  constructorName: '__init__',
  statement: /^block$|_statement$|^(elif|else|except|finally|case)_clause$|^decorated_definition$/,
  branches: setOf('if_statement elif_clause match_statement case_clause'),
  loops: setOf('for_statement while_statement'),
  results: setOf('return_statement yield'),
  jumps: setOf('return_statement raise_statement break_statement continue_statement'),
  outerNames: setOf('global_statement nonlocal_statement'),
  names: setOf('identifier'),
  members: { attribute: ['object', 'attribute'] },
  indexes: { subscript: ['value', 'subscript'] },
  calls: { call: 'function' },
  wrappers: setOf('parenthesized_expression await'),
  maps: setOf('dictionary'),
  lists: setOf('list tuple expression_list pattern_list tuple_pattern list_pattern'),
  spreads: setOf('list_splat dictionary_splat list_splat_pattern dictionary_splat_pattern'),
  pairs: { pair: ['key', 'value'], keyword_argument: ['name', 'value'] },
  conditional(node) {
    if (node.type !== 'conditional_expression') return undefined;
    const [then = null, test = null, otherwise = null] = node.namedChildren.filter(({ type }) => type !== 'comment');
    return [test, then, otherwise];
  },
  unread: /^(type|decorator|dotted_name|aliased_import|relative_import)$/,
  assignments: {
    assignment: ['left', 'right'],
    augmented_assignment: ['left', 'right'],
    named_expression: ['name', 'value'],
    for_statement: ['left', 'right'],
    as_pattern: ['alias', ''],
  },
  declarations: setOf('assignment augmented_assignment named_expression for_statement as_pattern'),
  defaults: { default_parameter: ['name', 'value'], typed_default_parameter: ['name', 'value'] },
};
