import { structureFrom } from '../../shared-structure/read-structure';
import { byType, type StructureRules, setOf } from '../../shared-structure/rules';
import type { Structure } from '../../structure';

export const rules: StructureRules = {
  functions: setOf(`function_declaration generator_function_declaration function_expression generator_function
    arrow_function method_definition`),
  functionSign: /\(|=>/,
  classes: setOf('class_declaration abstract_class_declaration class'),
  blocks: setOf('statement_block'),
  clauses: setOf('else_clause catch_clause finally_clause switch_case switch_default'),
  roles: byType({
    exit: 'return_statement throw_statement',
    jump: 'break_statement continue_statement',
    branch: 'if_statement else_clause switch_statement switch_case switch_default',
    loop: 'for_statement for_in_statement while_statement do_statement',
    guard: 'try_statement labeled_statement',
    handler: 'catch_clause finally_clause',
    definition: 'function_declaration generator_function_declaration class_declaration',
  }),
  unwrappable: setOf('if_statement for_statement for_in_statement while_statement do_statement try_statement'),
  needClause: setOf('try_statement'),
  blockScoped: setOf('lexical_declaration class_declaration function_declaration generator_function_declaration'),
  literals: setOf('string template_string string_fragment escape_sequence number regex jsx_text'),
  interpolated: /^`[\s\S]*\$\{/,
  binders: byType({
    name: 'variable_declarator function_declaration generator_function_declaration class_declaration',
    pattern: 'required_parameter optional_parameter',
    parameter: 'arrow_function catch_clause',
    left: 'for_in_statement assignment_pattern object_assignment_pattern',
    value: 'pair_pattern',
    '*': 'formal_parameters array_pattern object_pattern rest_pattern',
  }),
  labels: {},
  targets: byType({
    left: 'assignment_expression augmented_assignment_expression',
    argument: 'update_expression',
    '*': 'array_pattern',
  }),
  calls: setOf('call_expression new_expression'),
  freshValue: /^([[{]|new(Map|Set|\w*Array)\b|Array[.(])/,
  lists: setOf('arguments array object'),
  binaries: setOf('binary_expression'),
  values: byType({
    value: 'variable_declarator',
    right: 'assignment_expression augmented_assignment_expression for_in_statement',
    '*': 'return_statement',
  }),
  nothing: 'null',
  truth: 'true',
  blockWrapper: ['async function* block() {\n', '\n}'],
  wrappers: [
    ['', '\n'],
    ['class Wrapper {\n', '\n}'],
    ['(', '\n)'],
  ],
};

export function grammarOf(path: string): string {
  if (/\.[cm]?ts$/i.test(path)) return 'typescript';
  return /\.tsx$/i.test(path) ? 'tsx' : 'javascript';
}

export const typescriptStructure: Structure = structureFrom(rules, grammarOf);
