import type { FlowRules } from '../flow/flow-rules';
import { fieldsOf } from '../flow/read-terms';
import { setOf } from '../shared-structure/rules';

export const typescriptFlow: FlowRules = {
  functions: setOf(`function_declaration generator_function_declaration function_expression generator_function
    arrow_function method_definition`),
  lambdas: setOf('arrow_function'),
  classes: setOf('class class_declaration abstract_class_declaration'),
  constructorName: 'constructor',
  self: 'this',
  statement: /^statement_block$|_statement$|_declaration$|^(else|catch|finally)_clause$|^switch_(body|case|default)$/,
  branches: setOf('if_statement switch_statement'),
  loops: setOf('for_statement for_in_statement while_statement do_statement'),
  results: setOf('return_statement yield_expression'),
  jumps: setOf('return_statement throw_statement break_statement continue_statement'),
  names: setOf('identifier this shorthand_property_identifier shorthand_property_identifier_pattern'),
  members: { member_expression: ['object', 'property'] },
  indexes: { subscript_expression: ['object', 'index'] },
  calls: { call_expression: 'function', new_expression: 'constructor' },
  wrappers: setOf('parenthesized_expression await_expression as_expression satisfies_expression non_null_expression'),
  maps: setOf('object object_pattern'),
  lists: setOf('array array_pattern'),
  spreads: setOf('spread_element rest_pattern'),
  pairs: { pair: ['key', 'value'], pair_pattern: ['key', 'value'] },
  conditional: (node) =>
    node.type === 'ternary_expression' ? fieldsOf(node, ['condition', 'consequence', 'alternative']) : undefined,
  unread: /^(type_(annotation|arguments|parameters)|decorator|jsx_closing_element)$/,
  assignments: {
    variable_declarator: ['name', 'value'],
    assignment_expression: ['left', 'right'],
    augmented_assignment_expression: ['left', 'right'],
    for_in_statement: ['left', 'right'],
    public_field_definition: ['name', 'value'],
    field_definition: ['property', 'value'],
  },
  declarations: setOf('variable_declarator for_in_statement'),
  defaults: {
    required_parameter: ['pattern', 'value'],
    optional_parameter: ['pattern', 'value'],
    assignment_pattern: ['left', 'right'],
    object_assignment_pattern: ['left', 'right'],
  },
};
