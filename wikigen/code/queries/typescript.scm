; Definitions
(abstract_class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body (#set! kind "interface")) @class
(enum_declaration name: (_) @name body: (_) @body (#set! kind "enum")) @class
(type_alias_declaration name: (_) @name value: (_) @type (#set! kind "type alias")) @class
(export_statement declaration: [(abstract_class_declaration) (interface_declaration) (enum_declaration) (type_alias_declaration)] @class) @extent
(class_heritage (extends_clause) @base) @inherit
(implements_clause (_) @base) @inherit
(extends_type_clause type: (_) @base) @inherit
(internal_module name: (_) @name (#set! bound)) @namespace
(module name: (string)) @scope
[(function_signature name: (_) @name) (method_signature name: (_) @name) (abstract_method_signature name: (_) @name)] @function
(export_statement declaration: (function_signature) @function) @extent
(object_type (method_signature) @function (#set! hidden))
((call_signature) @function (#set! hidden) (#set! name "()"))
[(function_type) (construct_signature) (constructor_type)] @function
(function_declaration return_type: (_) @type) @function
(function_expression return_type: (_) @type) @function
(arrow_function return_type: (_) @type) @function
(method_definition return_type: (_) @type) @function
(function_signature return_type: (_) @type) @function
(method_signature return_type: (_) @type) @function
(abstract_method_signature return_type: (_) @type) @function
(call_signature return_type: (_) @type) @function
(function_type return_type: (_) @type) @function
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)] @function) @extent
(lexical_declaration (variable_declarator
  name: (identifier) @name
  value: (as_expression . (parenthesized_expression [(arrow_function) (function_expression)] @function)))) @extent
(export_statement declaration: (_ (variable_declarator value: (as_expression . (parenthesized_expression (arrow_function) @function))))) @extent
(object_type) @record

(required_parameter pattern: [(identifier) (object_pattern) (array_pattern)] @pattern type: (_)? @type value: (_)? @value) @parameter
(required_parameter pattern: (rest_pattern (_) @pattern) type: (_)? @type (#set! rest)) @parameter
(optional_parameter pattern: (_) @pattern type: (_)? @type (#set! optional)) @parameter
(required_parameter [(accessibility_modifier) "readonly"] (#set! field)) @parameter
(optional_parameter [(accessibility_modifier) "readonly"] (#set! field)) @parameter
(type_parameter name: (_) @name constraint: (constraint (_) @type)?) @type_parameter

; Imports and exports
(import_require_clause (identifier) @alias source: (_) @source) @import
(export_statement "=" (_) @value (#set! star)) @export
(export_statement declaration: (ambient_declaration (_ name: (_) @local @export)))

; Variables
(variable_declarator type: (_) @type) @bind
(public_field_definition name: (_) @pattern type: (_)? @type value: (_)? @value) @bind
(enum_assignment name: (_) @pattern value: (_) @value) @bind
(property_signature name: (_) @pattern type: (_)? @type) @bind

; Expressions and types
((type_identifier) @expr.name (#set! want "type"))
(this_type) @expr.self_type
(nested_type_identifier module: (_) @object name: (_) @name (#set! want "type")) @expr.member
(extends_clause value: (_) @value) @expr.same
(extends_clause value: (_) @qualifier type_arguments: (_) @arguments) @expr.index
(generic_type name: (_) @qualifier type_arguments: (_) @arguments) @expr.index
[(type_annotation) (parenthesized_type) (readonly_type) (non_null_expression) (satisfies_expression)] @expr.same
[(union_type) (intersection_type)] @expr.either
(array_type (_) @value (#set! text "list")) @expr.generic
((tuple_type) @arguments @expr.generic (#set! text "tuple"))
(type_query (_) @value (#set! text "typeof")) @expr.generic
(as_expression . (_) @value "const") @expr.same
(as_expression (_) (type) @type .) @expr.instance
(as_expression . (parenthesized_expression [(arrow_function) (function_expression)]) @value) @expr.same

; Constants
(lexical_declaration "const" (variable_declarator name: (identifier) @constant value: (as_expression "const")) @extent (#set! replaces)) @statement
(public_field_definition ["static" "readonly"] name: (_) @constant value: (_) (#set! capitals)) @statement
(public_field_definition "static" "readonly" name: (_) @constant value: (_) (#set! replaces)) @statement
(enum_body name: (property_identifier) @constant (#set! kind "enum member") (#set! declares))
(enum_assignment name: (property_identifier) @constant (#set! kind "enum member")) @statement
