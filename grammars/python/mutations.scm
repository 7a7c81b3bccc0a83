; The places where a small edit may mend a slip. engine/languages/python/mutations.ts has a rule for each name.
(if_statement condition: (_) @condition)
(elif_clause condition: (_) @condition)
(while_statement condition: (_) @condition)
(if_clause (_) @condition)
(conditional_expression . (_) . (_) @condition)
(comparison_operator) @comparison
(boolean_operator) @logic
(binary_operator) @arithmetic
(augmented_assignment) @arithmetic
(not_operator) @negation
(unary_operator) @negation
[(integer) (float)] @number
[(true) (false)] @boolean
(assignment) @assignment
(string_content) @word
(slice) @slice
(call) @call
(attribute) @attribute
(identifier) @name
[(break_statement) (continue_statement)] @jump
[(expression_statement) (raise_statement) (delete_statement)] @statement
