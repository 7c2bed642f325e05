; Definitions
(package_declaration [(identifier) (scoped_identifier)] @name) @package
(class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body (#set! kind "interface")) @class
(enum_declaration name: (_) @name body: (_) @body (#set! kind "enum")) @class
(record_declaration name: (_) @name body: (_) @body (#set! kind "record") (#set! modifier "primary")) @class
(annotation_type_declaration name: (_) @name body: (_) @body (#set! kind "annotation")) @class
(object_creation_expression type: (_) @base (class_body) @class)
(enum_constant name: (_) @name body: (_) @record)
(superclass (_) @base) @inherit
(super_interfaces (type_list (_) @base)) @inherit
(extends_interfaces (type_list (_) @base)) @inherit
(method_declaration type: (_) @type name: (_) @name body: (_)? @body) @function
(constructor_declaration name: (_) @name body: (_) @body (#set! kind "constructor")) @function
(compact_constructor_declaration name: (_) @name body: (_) @body (#set! kind "constructor") (#set! unbound)) @function
(lambda_expression body: (_) @body @result) @function
[(annotation) (marker_annotation)] @decorator
[(line_comment) (block_comment)] @comment

(formal_parameter type: (_) @type name: (_) @pattern) @parameter
(spread_parameter (_) @type . (variable_declarator name: (_) @pattern) (#set! rest "list")) @parameter
(lambda_expression parameters: (identifier) @parameter)
(inferred_parameters (identifier) @parameter)
(type_parameter (type_identifier) @name (type_bound)? @type) @type_parameter

; Imports
((import_declaration) @import.tree (#set! keywords "import static"))
[(package_declaration) (module_declaration)] @skip

; Variables
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_rule)] @scope
(_ type: (_) @type declarator: (variable_declarator name: (_) @pattern value: (_)? @value) @bind)
(enhanced_for_statement type: (_) @type name: (_) @pattern value: (_) @value (#set! via "element")) @bind
(resource type: (_) @type name: (_) @pattern value: (_) @value) @bind
(catch_formal_parameter (catch_type) @type name: (_) @pattern) @bind
(instanceof_expression right: (_) @type name: (_) @pattern) @bind
(type_pattern (_) @type (identifier) @pattern) @bind
(return_statement (_) @value) @return
(enum_declaration name: (_) body: (enum_body (enum_constant name: (_) @pattern) @bind (#set! itself)))

; Expressions and types
(identifier) @expr.name
([(type_identifier) (integral_type) (floating_point_type) (boolean_type)] @expr.name (#set! want "type"))
((type_identifier) @skip (#eq? @skip "var"))
(this) @expr.self
(super) @expr.super
(field_access object: (_) @object field: (identifier) @name) @expr.member
(field_access object: (_) @type field: (this)) @expr.instance
(scoped_type_identifier . (_) @qualifier (type_identifier) @name . (#set! want "type")) @expr.member
(method_reference . (_) @object (identifier) @name .) @expr.member
(method_invocation object: (_)? @object name: (_) @name arguments: (_) @arguments) @expr.call
(object_creation_expression type: (_) @type arguments: (_) @arguments) @expr.new
(explicit_constructor_invocation constructor: (this) arguments: (_) @arguments (#set! callee "self_type")) @expr.new
(explicit_constructor_invocation constructor: (super) arguments: (_) @arguments (#set! callee "super")) @expr.new
(enum_constant arguments: (_) @arguments (#set! callee "self_type")) @expr.new
[(annotation name: (_) @callee arguments: (_) @arguments) (marker_annotation name: (_) @callee)] @expr.annotation
(element_value_pair key: (_) @name value: (_) @value) @expr.keyword
(element_value_array_initializer) @expr.list
(cast_expression type: (_) @type) @expr.instance
(generic_type . (_) @qualifier (type_arguments) @arguments) @expr.index
(array_access array: (_) @object) @expr.index
(array_type element: (_) @value (#set! text "list")) @expr.generic
[(parenthesized_expression) (class_literal)] @expr.same
[(wildcard) (annotated_type) (assignment_expression)] @expr.last
[(type_bound) (catch_type)] @expr.either
(ternary_expression consequence: (_) @value alternative: (_) @value) @expr.either
([(string_literal) (binary_expression left: (string_literal) operator: "+")] @expr.literal (#set! text "String"))
((decimal_integer_literal) @expr.literal (#match? @expr.literal "[0-9]$") (#set! text "int"))
([(true) (false)] @expr.literal (#set! text "boolean"))
((character_literal) @expr.literal (#set! text "char"))

; Constants
(field_declaration (modifiers) @_marks declarator: (variable_declarator name: (_) @constant) @extent
  (#match? @_marks "\\bstatic\\b") (#match? @_marks "\\bfinal\\b")) @statement
(constant_declaration declarator: (variable_declarator name: (_) @constant) @extent) @statement
(enum_constant name: (_) @constant (#set! kind "enum member")) @statement
