import type { FlowRules } from '../../flow/flow-rules';
import { fieldsOf } from '../../flow/read-terms';
import { setOf } from '../../shared-structure/rules';

export const javaFlow: FlowRules = {
  functions: setOf('method_declaration constructor_declaration compact_constructor_declaration lambda_expression'),
  lambdas: setOf('lambda_expression'),
  classes: setOf('class_declaration record_declaration enum_declaration interface_declaration'),
  self: 'this',
  statement:
    /^(block|constructor_body|local_variable_declaration|explicit_constructor_invocation|(catch|finally)_clause)$|_statement$|^switch_(block|rule)/,
  branches: setOf('if_statement switch_expression'),
  loops: setOf('for_statement enhanced_for_statement while_statement do_statement'),
  results: setOf('return_statement'),
  jumps: setOf('return_statement throw_statement break_statement continue_statement'),
  names: setOf('identifier this'),
  members: { field_access: ['object', 'field'] },
  indexes: { array_access: ['array', 'index'] },
  calls: { method_invocation: 'name', object_creation_expression: 'type' },
  wrappers: setOf('parenthesized_expression cast_expression'),
  maps: setOf(''),
  lists: setOf('array_initializer'),
  spreads: setOf('spread_parameter'),
  pairs: {},
  conditional: (node) =>
    node.type === 'ternary_expression' ? fieldsOf(node, ['condition', 'consequence', 'alternative']) : undefined,
  unread: /^(modifiers|method_reference|class_literal)$|_type$|annotation$/,
  assignments: {
    variable_declarator: ['name', 'value'],
    assignment_expression: ['left', 'right'],
    enhanced_for_statement: ['name', 'value'],
    resource: ['name', 'value'],
  },
  declarations: setOf('variable_declarator enhanced_for_statement resource'),
  defaults: {},
};
