import { structureFrom } from '../../shared-structure/read-structure';
import { byType, type StructureRules, setOf } from '../../shared-structure/rules';
import type { Structure } from '../../structure';

/** The first unindented line after the last `def`. */
function functionsEnd(text: string): number {
  const unindented = /\n\w/g;
  unindented.lastIndex = [...text.matchAll(/^[ \t]*(?:async\s+)?def\b/gm)].at(-1)?.index ?? text.length;
  return unindented.exec(text)?.index ?? text.length;
}

export const rules: StructureRules = {
  functions: setOf('function_definition'),
  functionSign: /\bdef\b/,
  functionsEnd,
  classes: setOf('class_definition'),
  blocks: setOf('block'),
  clauses: setOf('elif_clause else_clause except_clause except_group_clause finally_clause case_clause'),
  roles: byType({
    exit: 'return_statement raise_statement',
    jump: 'break_statement continue_statement',
    branch: 'if_statement elif_clause else_clause match_statement case_clause',
    loop: 'for_statement while_statement',
    guard: 'try_statement with_statement',
    handler: 'except_clause except_group_clause finally_clause',
    definition: 'function_definition class_definition decorated_definition',
  }),
  unwrappable: setOf('if_statement for_statement while_statement try_statement with_statement'),
  needClause: setOf('try_statement match_statement'),
  blockScoped: new Set(),
  literals: setOf('string string_start string_content string_end integer float'),
  interpolated: /^r?[ft]r?["'][^{]*\{/i,
  binders: byType({
    '*': `parameters lambda_parameters typed_parameter list_splat_pattern dictionary_splat_pattern pattern_list
      tuple_pattern list_pattern as_pattern_target`,
    name: 'default_parameter typed_default_parameter named_expression function_definition class_definition',
    left: 'assignment augmented_assignment for_statement for_in_clause',
  }),
  labels: byType({ name: 'keyword_argument' }),
  targets: byType({ left: 'assignment augmented_assignment', '*': 'pattern_list tuple_pattern' }),
  outerNames: setOf('global_statement nonlocal_statement'),
  calls: setOf('call'),
  freshValue: /^([[{]|(collections\.)?(list|dict|set|sorted|deque|defaultdict|Counter|OrderedDict|bytearray)\()/,
  lists: setOf('argument_list list set dictionary tuple'),
  binaries: setOf('binary_operator boolean_operator'),
  values: byType({ right: 'assignment augmented_assignment for_statement', '*': 'return_statement' }),
  nothing: 'None',
  truth: 'True',
  emptyBlock: 'pass',
  blockWrapper: ['def block():\n', '\n'],
  wrappers: [['', '\n']],
};

export const pythonStructure: Structure = structureFrom(rules, () => 'python');
