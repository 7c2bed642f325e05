; The grammar is flat: `a.b(c)` is three siblings, and so is `List<C>?`. Each sibling stands for all up to it,
; so the value or the type in a place is the last node there.

; Definitions
(class_definition name: (_) @name body: (_) @body) @class
(mixin_declaration (identifier) @name (class_body) @body (#set! kind "mixin")) @class
(enum_declaration name: (_) @name body: (_) @body (#set! kind "enum")) @class
(type_alias . (type_identifier) @name "=" (_) @type . ";" (#set! kind "type alias")) @class
(extension_declaration [(type_identifier) (type_arguments) (nullable_type)] @owner . body: (_) @body) @extension
(superclass [(type_identifier) (type_arguments)] @base . (mixins)) @inherit
(superclass [(type_identifier) (type_arguments)] @base .) @inherit
(mixins [(type_identifier) (type_arguments)] @base @inherit . "," (#set! first))
((mixins [(type_identifier) (type_arguments)] @base @inherit .) (#set! first))
(interfaces [(type_identifier) (type_arguments)] @base @inherit . ",")
(interfaces [(type_identifier) (type_arguments)] @base @inherit .)
(mixin_declaration [(type_identifier) (type_arguments)] @base @inherit . ["," (interfaces) (class_body)])
[(function_signature name: (_) @name) (operator_signature "operator" . _ @name)] @function
(getter_signature name: (_) @name (#set! kind "getter")) @function
(setter_signature name: (_) @name (#set! kind "setter")) @function
(function_signature [(type_identifier) (type_arguments) (nullable_type) (function_type)] @type . name: (_)) @function
(getter_signature [(type_identifier) (type_arguments) (nullable_type) (function_type)] @type . name: (_)) @function
(constructor_signature . (identifier) @type (#set! kind "constructor")) @function
(constant_constructor_signature (const_builtin) . (identifier) @type (#set! kind "constructor")) @function
(factory_constructor_signature "factory" . (identifier) @type (#set! kind "constructor")) @function
(redirecting_factory_constructor_signature "factory" . (identifier) @type (#set! kind "constructor")) @function
(constructor_signature (identifier) @name . (formal_parameter_list)) @function
(constant_constructor_signature (identifier) @name . (formal_parameter_list)) @function
(factory_constructor_signature (identifier) @name . (formal_parameter_list)) @function
(redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list)) @function
(function_expression body: (_) @body) @function
(function_expression body: (function_expression_body "=>" (_) @result .)) @function
(function_type) @function
(function_type [(type_identifier) (type_arguments) (nullable_type) (function_type)] @type . "Function") @function
(annotation) @decorator
[(comment) (documentation_comment)] @comment

(formal_parameter (identifier) @pattern) @parameter
(formal_parameter [(type_identifier) (type_arguments) (nullable_type) (function_type)] @type . (identifier)) @parameter
(formal_parameter [(constructor_param) (super_formal_parameter)] @pattern) @parameter
[(constructor_param) (super_formal_parameter)] @pattern.none
(normal_parameter_type [(type_identifier) (type_arguments) (nullable_type) (function_type)] @type .) @parameter
(normal_parameter_type (typed_identifier [(type_identifier) (type_arguments) (nullable_type) (function_type)] @type . (identifier))) @parameter
(type_parameter (type_identifier) @name (type_bound (_) @type .)?) @type_parameter

; Imports and exports
(import_specification (configurable_uri . (uri) @source) (#set! star)) @import
(import_specification (configurable_uri . (uri) @source) (combinator "show") (#set! replaces)) @import
(import_specification (configurable_uri . (uri) @source) . (combinator "show" (identifier) @name @import))
(import_specification [(configurable_uri . (uri) @source) (uri) @source] (identifier) @alias (#set! replaces)) @import
(library_export (configurable_uri . (uri) @source) (#set! star) (#set! exports)) @import
(library_export (configurable_uri . (uri) @source) (combinator "show") (#set! replaces)) @import
(library_export (configurable_uri . (uri) @source) (combinator "show" (identifier) @name @import) (#set! exports))
(configuration_uri (uri) @source) @import
(part_directive (uri) @source (#set! prefix "part:")) @import
[(import_or_export) (library_name) (part_of_directive) (label)] @skip

; Variables
[(block) (for_statement) (for_element) (switch_statement_case) (switch_expression_case)] @scope
[(initialized_identifier . (identifier) @pattern) (static_final_declaration . (identifier) @pattern)] @bind
[(initialized_identifier "=" (_) @value .) (static_final_declaration "=" (_) @value .)] @bind
(_ [(type_identifier) (type_arguments) (nullable_type) (function_type)] @type . [(initialized_identifier_list (initialized_identifier) @bind) (static_final_declaration_list (static_final_declaration) @bind)])
(initialized_variable_definition name: (_) @pattern) @bind
(initialized_variable_definition [(type_identifier) (type_arguments) (nullable_type) (function_type)] @type . name: (_)) @bind
(initialized_variable_definition "=" (_) @value .) @bind
(for_loop_parts name: (_) @pattern "in" (_) @value . ")" (#set! via "element")) @bind
(for_loop_parts [(type_identifier) (type_arguments) (nullable_type) (function_type)] @type . name: (_)) @bind
(variable_pattern (identifier) @pattern) @bind
(pattern_variable_declaration (_ (constant_pattern (identifier) @pattern) @bind))
(variable_pattern [(type_identifier) (type_arguments) (nullable_type) (function_type)] @type . (identifier)) @bind
(enum_constant name: (_) @pattern (#set! itself)) @bind
(if_statement . (type_test_expression . (identifier) @subject . (type_test (is_operator) @_is (_) @type .)) . consequence: (_) @body (#eq? @_is "is")) @narrow

; Types
((type_identifier) @expr.name (#set! want "type"))
(_ (type_identifier) @object . "." @expr.member . (type_identifier) @name (#set! want "type"))
(_ "." @value . (type_identifier) @expr.same)
(_ (type_identifier) @qualifier . (type_arguments) @expr.index)
(_ (type_identifier) . (type_arguments (_) @value . ["," ">"]) @expr.index)
(_ (_) @value . (nullable_type) @expr.same)

; Expressions
[(identifier) (identifier_dollar_escaped)] @expr.name
(this) @expr.self
(super) @expr.super
(_ (_) @object . (selector [(unconditional_assignable_selector (identifier) @name) (conditional_assignable_selector (identifier) @name)]) @expr.member)
(_ (_) @object . [(unconditional_assignable_selector (identifier) @name) (conditional_assignable_selector (identifier) @name)] @expr.member)
(_ (_) @object . (selector (_ (index_selector))) @expr.index)
(_ (_) @callee . (selector (argument_part (arguments) @arguments)) @expr.call)
(_ (_) @value . (selector . ["!" (type_arguments)]) @expr.same)
(_ (_) @value . (cascade_section) @expr.same)
(_ (_) @object . (cascade_section (cascade_selector (identifier) @name) @expr.member))
(cascade_section (_) @callee . (argument_part (arguments) @arguments) @expr.call)
(new_expression [(type_identifier) (type_arguments)] @type . (arguments) @arguments) @expr.new
(const_object_expression [(type_identifier) (type_arguments)] @type . (arguments) @arguments) @expr.new
(new_expression [(type_identifier) (type_arguments)] @qualifier . (identifier) @name (arguments) @arguments) @expr.call
(const_object_expression [(type_identifier) (type_arguments)] @qualifier . (identifier) @name (arguments) @arguments) @expr.call
(initializer_list_entry (super) . (arguments) @arguments (#set! callee "super")) @expr.new
(redirection (this) . (arguments) @arguments (#set! callee "self_type")) @expr.new
(initializer_list_entry (super) @object (identifier) @name (arguments) @arguments) @expr.call
(redirection (this) @object (identifier) @name (arguments) @arguments) @expr.call
[(argument) (parenthesized_expression) (await_expression) (unary_expression . (await_expression))] @expr.last
(named_argument (label (identifier) @name) (_) @value .) @expr.keyword
(type_cast_expression (type_cast (_) @type .)) @expr.instance
(if_null_expression (_) @value . "??") @expr.either
(if_null_expression (_) @value .) @expr.either
(conditional_expression (_) @value . ":" (_) @value .) @expr.either
(list_literal (_) @value . ["," "]"]) @expr.list
(list_literal (type_arguments (_) @value .) (#set! text "list")) @expr.generic
((string_literal) @expr.literal (#set! text "String"))

; Constants
(static_final_declaration . (identifier) @constant) @statement
(enum_constant name: (_) @constant (#set! kind "enum member")) @statement
