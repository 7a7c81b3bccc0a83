; The places where a small edit may mend a slip. engine/languages/java/syntax/mutation-rules.ts has a rule for each name.
(if_statement condition: (parenthesized_expression (_) @condition))
(while_statement condition: (parenthesized_expression (_) @condition))
(do_statement condition: (parenthesized_expression (_) @condition))
(ternary_expression condition: (_) @condition)
(binary_expression) @binary
[(assignment_expression) (update_expression)] @update
(unary_expression) @negation
[(decimal_integer_literal) (decimal_floating_point_literal)] @number
[(true) (false)] @boolean
(array_access index: (_) @index)
[(method_invocation) (object_creation_expression) (explicit_constructor_invocation)] @call
(cast_expression) @cast
(field_access) @member
(switch_block_statement_group) @case
(identifier) @name
[(break_statement) (continue_statement)] @jump
[(expression_statement) (throw_statement)] @statement
