; The places where a small edit may mend a slip. engine/languages/typescript/mutation-rules.ts has a rule for each name.
; It serves the TSX and JavaScript grammars too.
(if_statement condition: (parenthesized_expression (_) @condition))
(while_statement condition: (parenthesized_expression (_) @condition))
(ternary_expression condition: (_) @condition)
(binary_expression) @binary
[(augmented_assignment_expression) (update_expression)] @update
(unary_expression) @negation
(number) @number
(regex) @pattern
(object) @object
(variable_declarator) @variable
(switch_case) @case
(assignment_expression) @assignment
(for_in_statement) @loop
[(true) (false)] @boolean
(call_expression) @call
(member_expression) @member
(identifier) @name
[(break_statement) (continue_statement)] @jump
[(expression_statement) (throw_statement)] @statement
