; Definitions
(package_header (identifier) @name) @package
(class_declaration (type_identifier) @name) @class
(class_declaration [(class_body) (enum_class_body)] @body) @class
(class_declaration "interface" (#set! kind "interface")) @class
(class_declaration "enum" (#set! kind "enum")) @class
(class_declaration (primary_constructor) (#set! modifier "primary")) @class
(object_declaration (type_identifier) @name (class_body)? @body (#set! kind "object")) @class
(companion_object (class_body)? @body (#set! kind "object") (#set! name "Companion") (#set! modifier "companion")) @class
(companion_object (type_identifier) @name) @class
(object_literal (class_body) @body) @class
(enum_entry (simple_identifier) @name (class_body) @record)
(type_alias (type_identifier) @name (_) @type . (#set! kind "type alias")) @class
(delegation_specifier [(user_type) @base (constructor_invocation (user_type) @base) (explicit_delegation (user_type) @base)]) @inherit
(function_declaration (simple_identifier) @name) @function
(function_declaration (function_body) @body) @function
(function_declaration (function_body "=" (_) @result)) @function
(function_declaration (function_value_parameters) . [(user_type) (nullable_type) (function_type)] @type) @function
(function_declaration receiver: (_) @receiver) @function
(secondary_constructor (#set! name "constructor") (#set! kind "constructor")) @function
(secondary_constructor "{" @body) @function
(anonymous_function) @function
(lambda_literal (#set! implicit "it")) @function
(lambda_literal (statements (_) @result .)) @function
(function_type (_) @type .) @function
(annotation) @decorator
[(line_comment) (multiline_comment)] @comment

(parameter (simple_identifier) @pattern (_) @type .) @parameter
(function_value_parameters (parameter) @parameter . "=" (#set! optional))
(function_value_parameters (parameter_modifiers) @_vararg . (parameter) @parameter (#eq? @_vararg "vararg") (#set! rest "list"))
(class_parameter (simple_identifier) @pattern . ":" . (_) @type) @parameter
(class_parameter "=" (#set! optional)) @parameter
(class_parameter (modifiers) @_vararg (#match? @_vararg "vararg") (#set! rest "list")) @parameter
(lambda_parameters (variable_declaration . (simple_identifier) @pattern (_)? @type) @parameter)
(lambda_parameters (multi_variable_declaration) @pattern @parameter)
(function_type_parameters [(user_type) (nullable_type)] @type @parameter)
(type_parameter (type_identifier) @name (user_type)? @type) @type_parameter

; Imports
((import_header) @import.tree (#set! keywords "import"))
[(package_header) (file_annotation)] @skip

; Variables
[(control_structure_body) (for_statement) (catch_block) (when_expression) (getter) (setter) (anonymous_initializer)] @scope
(property_declaration [(variable_declaration) (multi_variable_declaration)] @pattern) @bind
(property_declaration (variable_declaration (simple_identifier) . (_) @type)) @bind
(property_declaration "=" . (_) @value) @bind
(property_declaration
  (property_delegate (call_expression (simple_identifier) @_lazy (call_suffix (annotated_lambda (lambda_literal (statements (_) @value .))))))
  (#eq? @_lazy "lazy")) @bind
(for_statement [(variable_declaration) (multi_variable_declaration)] @pattern "in" . (_) @value (#set! via "element")) @bind
(catch_block (simple_identifier) @pattern (user_type) @type) @bind
(when_subject (variable_declaration) @pattern "=" (_) @value) @bind
(enum_entry . (simple_identifier) @pattern (#set! itself)) @bind
(variable_declaration . (simple_identifier) @pattern) @pattern.same
(multi_variable_declaration) @pattern.sequence
(if_expression condition: (check_expression . (simple_identifier) @subject "is" (_) @type) consequence: (_) @body) @narrow
(when_expression
  (when_subject . (simple_identifier) @subject)
  (when_entry . (when_condition (type_test "is" (_) @type)) . (control_structure_body) @body) @narrow)

; Expressions and types
[(simple_identifier) (interpolated_identifier)] @expr.name
((user_type) @expr.chain (#set! want "type"))
(this_expression) @expr.self
(this_expression (type_identifier) @value) @expr.either
(super_expression) @expr.super
(super_expression (user_type) @type) @expr.instance
(navigation_expression . (_) @object (navigation_suffix (simple_identifier) @name)) @expr.member
(directly_assignable_expression . (_) @object . (navigation_suffix (simple_identifier) @name) .) @expr.member
(callable_reference (type_identifier) (simple_identifier) @skip)
(call_expression . (_) @callee) @expr.call
(call_expression (call_suffix (value_arguments) @arguments)) @expr.call
(call_expression (call_suffix (annotated_lambda (lambda_literal) @trailing))) @expr.call
(call_expression
  . (call_expression . (_) @callee (call_suffix (value_arguments) @arguments .)) @expr.merged
  (call_suffix . (annotated_lambda)))
(call_expression
  . (call_expression . (_) @callee (call_suffix (value_arguments) @arguments .))
  (call_suffix . (annotated_lambda (lambda_literal) @trailing)) (#set! replaces)) @expr.call
(infix_expression . (_) @object . (simple_identifier) @name . (_) @value) @expr.call
(delegation_specifier (constructor_invocation (user_type) @type (value_arguments) @arguments) @expr.new)
(constructor_delegation_call "this" (value_arguments) @arguments (#set! callee "self_type")) @expr.new
(constructor_delegation_call "super" (value_arguments) @arguments (#set! callee "super")) @expr.new
(annotation [(user_type) @callee (constructor_invocation (user_type) @callee (value_arguments) @arguments)]) @expr.annotation
(collection_literal) @expr.list
(value_argument) @expr.last
(value_argument . (simple_identifier) @name "=" (_) @value) @expr.keyword
(as_expression (_) @type .) @expr.instance
(indexing_expression . (_) @object) @expr.index
[(parenthesized_expression) (nullable_type) (parenthesized_type) (postfix_expression)] @expr.same
[(receiver_type) (type_projection)] @expr.last
(elvis_expression) @expr.either
((string_literal) @expr.literal (#set! text "String"))
((integer_literal) @expr.literal (#set! text "Int"))
((boolean_literal) @expr.literal (#set! text "Boolean"))

; Constants
(property_declaration (binding_pattern_kind "val") (variable_declaration . (simple_identifier) @constant) "=" (#set! capitals)) @statement
(property_declaration (modifiers (property_modifier)) (variable_declaration . (simple_identifier) @constant) (#set! replaces)) @statement
(enum_entry (simple_identifier) @constant (#set! kind "enum member")) @statement
