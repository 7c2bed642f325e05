; Definitions
(package_clause (package_identifier) @name) @package
(function_declaration name: (_) @name body: (_)? @body) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name body: (_)? @body) @function
(method_elem name: (_) @name) @function
(func_literal body: (_) @body) @function
(function_type) @function
(source_file (var_declaration (var_spec . name: (identifier) @name . value: (expression_list . (func_literal) @function .))) @extent (#set! unbound))
(function_declaration result: (_) @type) @function
(method_declaration result: (_) @type) @function
(method_elem result: (_) @type) @function
(func_literal result: (_) @type) @function
(function_type result: (_) @type) @function
(type_spec name: (_) @name (#set! kind "type")) @class
(type_spec type: [(slice_type) (map_type) (function_type) (array_type) (channel_type)] @type) @class
(type_spec type: (struct_type (field_declaration_list) @body) (#set! kind "struct")) @class
(type_spec type: (interface_type "{" @body) (#set! kind "interface")) @class
(type_alias name: (_) @name type: (_) @type (#set! kind "type alias")) @class
(type_declaration "type" . [(type_spec) (type_alias)] @class) @extent
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @base)))) @class
(type_spec type: (interface_type (type_elem . (_) @base .))) @class
(slice_type (struct_type) @record)
(map_type (struct_type) @record)
(composite_literal type: (struct_type) @record)
(field_declaration type: (struct_type) @record)
(var_spec type: (struct_type) @record)
(comment) @comment

(_ parameters: (parameter_list (parameter_declaration name: (_)? @pattern type: (_) @type) @parameter))
(variadic_parameter_declaration name: (_)? @pattern type: (_) @type (#set! rest "list")) @parameter
(method_declaration receiver: (parameter_list (parameter_declaration name: (_) @pattern type: (_) @type) @bind))
(_ result: (parameter_list (parameter_declaration name: (_) @pattern type: (_) @type) @bind))
(method_declaration receiver: (parameter_list (parameter_declaration type: [
  (generic_type (type_arguments (_) @type_parameter)) (pointer_type (generic_type (type_arguments (_) @type_parameter)))])))
(type_parameter_declaration name: (_) @name type: (_) @type) @type_parameter

; Imports. One without a name is known by its package's own, which only the linker can tell.
(import_spec path: (_) @source) @import
(import_spec name: (package_identifier) @alias) @import
(import_spec name: (blank_identifier) @alias) @import
(import_spec name: (dot) (#set! star)) @import
(import_declaration) @skip

; Variables
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (default_case) (communication_case)] @scope
(field_declaration name: (_) @pattern type: (_) @type) @bind
(field_declaration !name type: [(type_identifier) @pattern (qualified_type name: (_) @pattern)] @type) @bind
(var_spec name: (_) @pattern type: (_)? @type value: (_)? @value (#set! unpacks)) @bind
(field_declaration tag: (_) @tag) @bind
(const_spec (identifier) @pattern type: (_)? @type value: (_)? @value (#set! unpacks)) @bind
(short_var_declaration left: (expression_list (_) @pattern) right: (_) @value (#set! unpacks)) @bind
(range_clause left: (expression_list . (_) @pattern .)) @bind
(range_clause left: (expression_list . (_) . (_) .) @pattern right: (_) @value (#set! via "entry")) @bind
(range_clause left: (expression_list) @pattern.sequence (#set! bare))
(receive_statement left: (expression_list . (_) @pattern) ":=") @bind
(type_switch_statement alias: (expression_list (_) @pattern) value: (_) @value) @bind
(type_switch_statement alias: (expression_list (_) @subject) (type_case "case" . type: (_) @type . ":" (statement_list) @body) @narrow)
(keyed_element key: (literal_element (identifier) @skip))
(return_statement (_) @value) @return

; Expressions and types
[(identifier) (package_identifier)] @expr.name
((type_identifier) @expr.name (#set! want "type"))
(selector_expression operand: (_) @object field: (_) @name) @expr.member
(qualified_type package: (_) @object name: (_) @name (#set! want "type")) @expr.member
(call_expression function: (_) @callee arguments: (_) @arguments) @expr.call
(type_conversion_expression type: (_) @callee operand: (_) @value) @expr.call
[(composite_literal type: (_) @type body: (_) @arguments) (type_assertion_expression type: (_) @type)] @expr.instance
(keyed_element key: (_) @key value: (_) @value) @expr.pair
(literal_element (literal_value) @expr.pairs)
(assignment_statement left: (expression_list . (selector_expression) @key .) right: (_) @value) @expr.pair
(index_expression operand: (_) @object index: (_) @value) @expr.index
(generic_type type: (_) @object type_arguments: (_) @arguments) @expr.index
[(parenthesized_expression) (pointer_type) (parenthesized_type) (type_elem) (type_constraint) (slice_expression) (literal_element)] @expr.same
(unary_expression operator: ["&" "*"] operand: (_) @value) @expr.same
(unary_expression operator: "<-" operand: (_) @value) @expr.element
(parameter_declaration type: (_) @value) @expr.same
(expression_list) @expr.tuple
(expression_list . (_) @value .) @expr.same
((parameter_list) @arguments @expr.generic (#set! text "tuple"))
(parameter_list . (parameter_declaration) @value .) @expr.same
([(slice_type element: (_) @value) (array_type element: (_) @value) (implicit_length_array_type element: (_) @value) (channel_type value: (_) @value)] @expr.generic (#set! text "list"))
(map_type key: (_) @value value: (_) @value (#set! text "map")) @expr.generic

; Constants
(const_spec (identifier) @constant) @statement
(composite_literal type: [(map_type) (array_type) (slice_type) (implicit_length_array_type)]
  body: (literal_value (keyed_element key: (literal_element (identifier) @mention))))
