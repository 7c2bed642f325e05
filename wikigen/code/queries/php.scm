; Definitions
(namespace_definition name: (_) @name body: (_)) @namespace
(namespace_definition name: (_) @name !body (#set! to_end)) @namespace
(class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body (#set! kind "interface")) @class
(trait_declaration name: (_) @name body: (_) @body (#set! kind "trait")) @class
(enum_declaration name: (_) @name body: (_) @body (#set! kind "enum")) @class
(anonymous_class body: (_) @body) @class
[(base_clause (_) @base) (class_interface_clause (_) @base)] @inherit
(use_declaration [(name) (qualified_name)] @base (#set! first)) @inherit
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @function
(method_declaration name: (_) @name return_type: (_)? @type body: (_)? @body) @function
(anonymous_function body: (_) @body) @function
(arrow_function body: (_) @body @result) @function
(attribute_list) @decorator
(comment) @comment

[(simple_parameter type: (_)? @type name: (_) @pattern default_value: (_)? @value)
 (property_promotion_parameter type: (_)? @type name: (_) @pattern default_value: (_)? @value)] @parameter
(variadic_parameter type: (_)? @type name: (_) @pattern (#set! rest "list")) @parameter

; Imports
((namespace_use_declaration) @import.tree (#set! keywords "use function const"))
([(require_expression (_) @source) (require_once_expression (_) @source)
  (include_expression (_) @source) (include_once_expression (_) @source)] @import (#set! prefix "file "))

; Variables
[(if_statement body: (_) @branch) (else_clause) @branch (else_if_clause) @branch (case_statement) @branch (catch_clause) @branch (foreach_statement) @branch]
(property_declaration type: (_)? @type (property_element name: (variable_name (name) @pattern) default_value: (_)? @value) @bind)
(const_element . (name) @pattern . (_) @value (#set! always)) @bind
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @pattern) (#set! field)) @bind
(assignment_expression left: (_) @pattern right: (_) @value) @bind
(foreach_statement . (_) @value . [(variable_name) @pattern (pair (_) @pattern .)] (#set! via "element")) @bind
(catch_clause type: (_) @type name: (_) @pattern @bind)
(enum_case name: (_) @pattern (#set! itself)) @bind
(list_literal) @pattern.sequence
(if_statement
  condition: (parenthesized_expression (binary_expression left: (variable_name) @subject operator: "instanceof" right: (_) @type))
  body: (_) @body) @narrow
(return_statement (_) @value) @return

; Expressions and types
(variable_name) @expr.name
((variable_name) @expr.self (#eq? @expr.self "$this"))
(named_type (name) @expr.name (#set! want "type"))
([(base_clause (name) @expr.name) (class_interface_clause (name) @expr.name) (use_declaration (name) @expr.name)
  (object_creation_expression (name) @expr.name) (function_call_expression function: (name) @expr.name)
  (scoped_call_expression scope: (name) @expr.name) (class_constant_access_expression . (name) @expr.name)
  (scoped_property_access_expression scope: (name) @expr.name) (binary_expression "instanceof" right: (name) @expr.name)])
(qualified_name) @expr.path
(relative_scope) @expr.self_type
((relative_scope) @expr.super (#eq? @expr.super "parent"))
([(named_type (name) @expr.self_type) (object_creation_expression (name) @expr.self_type)] (#any-of? @expr.self_type "self" "static"))
[(member_access_expression object: (_) @object name: (name) @name)
 (nullsafe_member_access_expression object: (_) @object name: (name) @name)
 (scoped_property_access_expression scope: (_) @object name: (variable_name (name) @name))
 (class_constant_access_expression . (_) @object (name) @name .)] @expr.member
(function_call_expression function: (_) @callee arguments: (_) @arguments) @expr.call
[(member_call_expression object: (_) @object name: (name) @name arguments: (_) @arguments)
 (nullsafe_member_call_expression object: (_) @object name: (name) @name arguments: (_) @arguments)
 (scoped_call_expression scope: (_) @object name: (name) @name arguments: (_) @arguments)] @expr.call
(object_creation_expression . [(name) (qualified_name)] @type (arguments)? @arguments) @expr.new
(argument) @expr.last
(argument name: (_) @name (_) @value .) @expr.keyword
(subscript_expression . (_) @object . (_)? @value) @expr.index
(attribute . (_) @callee parameters: (_)? @arguments) @expr.annotation
(attribute . (name) @expr.name)
[(parenthesized_expression) (named_type) (optional_type) (clone_expression) (array_element_initializer)] @expr.last
(array_element_initializer . (_) @key "=>" (_) @value .) @expr.pair
(assignment_expression right: (_) @value) @expr.same
[(union_type) (intersection_type) (type_list) (binary_expression operator: "??")] @expr.either
(conditional_expression body: (_) @value alternative: (_) @value) @expr.either
(array_creation_expression) @expr.list
((null) @expr.literal (#set! text "null"))

; Constants
(const_declaration (const_element . (name) @constant) @extent) @statement
(enum_case name: (_) @constant (#set! kind "enum member")) @statement
(function_call_expression function: (name) @_define arguments: (arguments . (argument (_ . (string_content) @constant .)))
  (#eq? @_define "define") (#set! global)) @statement
(primary_expression/name) @mention
