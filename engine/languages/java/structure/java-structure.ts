import { structureFrom } from '../../shared-structure/read-structure';
import { byType, type StructureRules, setOf } from '../../shared-structure/rules';
import type { Structure } from '../../structure';

export const rules: StructureRules = {
  functions: setOf('method_declaration constructor_declaration compact_constructor_declaration'),
  functionSign: /\{/,
  classes: setOf('class_declaration interface_declaration enum_declaration record_declaration'),
  blocks: setOf('block constructor_body class_body'),
  clauses: setOf('else_clause catch_clause finally_clause switch_block_statement_group switch_rule'),
  roles: byType({
    exit: 'return_statement throw_statement yield_statement',
    jump: 'break_statement continue_statement',
    branch: 'if_statement else_clause switch_expression switch_block_statement_group switch_rule',
    loop: 'for_statement enhanced_for_statement while_statement do_statement',
    guard: 'try_statement try_with_resources_statement synchronized_statement labeled_statement',
    handler: 'catch_clause finally_clause',
    definition: 'method_declaration class_declaration',
  }),
  unwrappable: setOf(`if_statement for_statement enhanced_for_statement while_statement do_statement try_statement
    try_with_resources_statement synchronized_statement`),
  needClause: setOf('try_statement'),
  blockScoped: new Set(),
  literals: setOf(`string_literal character_literal decimal_integer_literal hex_integer_literal octal_integer_literal
    binary_integer_literal decimal_floating_point_literal hex_floating_point_literal`),
  binders: byType({
    name: `variable_declarator formal_parameter catch_formal_parameter enhanced_for_statement resource
      instanceof_expression`,
    parameters: 'lambda_expression',
    '*': 'inferred_parameters',
  }),
  labels: {},
  targets: byType({ left: 'assignment_expression', '*': 'update_expression' }),
  calls: setOf('method_invocation object_creation_expression explicit_constructor_invocation'),
  freshValue: /^(\{|new(\w+\[|\w*(List|Map|Set|Deque|Queue|Stack|Vector|StringBuilder|StringBuffer|Joiner)\b))/,
  lists: setOf('argument_list array_initializer'),
  binaries: setOf('binary_expression'),
  values: byType({
    value: 'variable_declarator enhanced_for_statement',
    right: 'assignment_expression',
    '*': 'return_statement',
  }),
  nothing: 'null',
  truth: 'true',
  blockWrapper: ['class Wrapper { void block() {\n', '\n} }'],
  wrappers: [['class Wrapper {\n', '\n}']],
};

export const javaStructure: Structure = structureFrom(rules, () => 'java');
