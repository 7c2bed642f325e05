; Definitions
(namespace_declaration name: (_) @name @skip) @namespace
(file_scoped_namespace_declaration name: (_) @name @skip (#set! to_end)) @namespace
(class_declaration name: (_) @name body: (_)? @body) @class
(struct_declaration name: (_) @name body: (_)? @body (#set! kind "struct")) @class
(interface_declaration name: (_) @name body: (_)? @body (#set! kind "interface")) @class
(enum_declaration name: (_) @name body: (_)? @body (#set! kind "enum")) @class
(record_declaration name: (_) @name body: (_)? @body (#set! kind "record")) @class
([(class_declaration (parameter_list)) (struct_declaration (parameter_list)) (record_declaration (parameter_list))] @class (#set! modifier "primary"))
(delegate_declaration name: (_) @name (#set! kind "delegate")) @class
(base_list [(identifier) @base (generic_name) @base (qualified_name) @base (primary_constructor_base_type type: (_) @base)]) @inherit
(method_declaration returns: (_) @type name: (_) @name body: (_)? @body) @function
(method_declaration parameters: (parameter_list . (parameter (modifier) @_this)) (#eq? @_this "this") (#set! modifier "this")) @function
(method_declaration (explicit_interface_specifier) (#set! modifier "override") (#set! unbound)) @function
(local_function_statement type: (_) @type name: (_) @name body: (_)? @body) @function
(constructor_declaration name: (_) @name body: (_)? @body (#set! kind "constructor")) @function
(constructor_declaration (modifier) @_static (#eq? @_static "static") (#set! unbound)) @function
(destructor_declaration body: (_) @body (#set! name "Finalize") (#set! modifier "override")) @function
(operator_declaration operator: _ @name body: (_)? @body (#set! kind "operator") (#set! modifier "override")) @function
(property_declaration
  type: (_) @type name: (_) @name
  [value: (arrow_expression_clause) @body accessors: (accessor_list (accessor_declaration body: (_))) @body]
  (#set! kind "property") (#set! modifier "get")) @function
[(conversion_operator_declaration) (indexer_declaration) (anonymous_method_expression)] @function
(lambda_expression body: (_) @body @result) @function
(attribute_list) @decorator
[(comment) (documentation_comment)] @comment
(global_statement) @main

(parameter type: (_)? @type name: (_) @pattern) @parameter
(parameter "=" (#set! optional)) @parameter
(parameter_list type: (_) @type name: (_) @pattern @parameter (#set! rest))
(implicit_parameter) @parameter
(type_parameter name: (_) @name) @type_parameter
(type_parameter_constraints_clause . (identifier) @name (type_parameter_constraint type: (_) @type)) @type_parameter

; Imports
(using_directive !name [(identifier) (qualified_name)] @import.tree (#set! star))
(using_directive name: (_) @alias @skip . [(identifier) (qualified_name)] @import.tree)
(using_directive "global" [(identifier) (qualified_name)] @import.tree . (#set! exports))
(initializer_expression (assignment_expression left: (identifier) @skip))

; Variables
[(block) (for_statement) (foreach_statement) (using_statement) (catch_clause) (switch_section) (switch_expression_arm)] @scope
(variable_declaration type: (_) @type (variable_declarator name: (_) @pattern) @bind)
(variable_declarator name: (_) "=" (_) @value) @bind
(property_declaration type: (_) @type name: (_) @pattern) @bind
(property_declaration "=" value: (_) @value) @bind
(foreach_statement type: (_) @type left: (_) @pattern right: (_) @value (#set! via "element")) @bind
[(catch_declaration type: (_) @type name: (_) @pattern)
 (declaration_pattern type: (_) @type name: (_) @pattern)
 (declaration_expression type: (_) @type name: (_) @pattern)] @bind
(return_statement (_) @value) @return
(enum_member_declaration name: (_) @pattern (#set! itself)) @bind

; Expressions and types
(identifier) @expr.name
((predefined_type) @expr.name (#set! want "type"))
(member_access_expression expression: "this" @expr.self)
(argument "this" @expr.self)
(member_access_expression expression: "base" @expr.super)
(member_access_expression expression: _ @object name: [(identifier) @name (generic_name (identifier) @name) @skip]) @expr.member
(conditional_access_expression
  condition: (_) @object
  [(member_binding_expression name: (_) @name) @expr.member
   (invocation_expression function: (member_binding_expression name: (_) @name) @expr.member)])
(member_binding_expression name: (_) @skip)
(qualified_name qualifier: (_) @qualifier name: [(identifier) @name (generic_name (identifier) @name) @skip] (#set! want "type")) @expr.member
(generic_name (identifier) @object (type_argument_list) @arguments) @expr.index
(invocation_expression function: (_) @callee arguments: (_) @arguments) @expr.call
(object_creation_expression type: (_) @type arguments: (_)? @arguments) @expr.new
(variable_declaration type: (_) @type (variable_declarator (implicit_object_creation_expression (argument_list) @arguments) @expr.new))
(constructor_initializer "this" (argument_list) @arguments (#set! callee "self_type")) @expr.new
(constructor_initializer "base" (argument_list) @arguments (#set! callee "super")) @expr.new
(attribute name: (_) @callee (attribute_argument_list)? @arguments) @expr.annotation
[(argument) (attribute_argument)] @expr.last
(attribute_argument name: (_) @name (_) @value .) @expr.keyword
(argument "this" @value) @expr.same
(argument name: (_) @name (_) @value .) @expr.keyword
[(cast_expression type: (_) @type) (as_expression right: (_) @type)] @expr.instance
(element_access_expression expression: (_) @object subscript: (_) @arguments) @expr.index
(array_type type: (_) @value (#set! text "list")) @expr.generic
[(parenthesized_expression) (await_expression) (postfix_unary_expression) (nullable_type)] @expr.same
(conditional_access_expression) @expr.last
(binary_expression operator: "??") @expr.either
(conditional_expression consequence: (_) @value alternative: (_) @value) @expr.either
([(string_literal) (verbatim_string_literal) (interpolated_string_expression)] @expr.literal (#set! text "string"))
((integer_literal) @expr.literal (#match? @expr.literal "^[0-9]+$") (#set! text "int"))
((boolean_literal) @expr.literal (#set! text "bool"))
((character_literal) @expr.literal (#set! text "char"))

; Constants
(field_declaration (modifier "const") (variable_declaration (variable_declarator name: (_) @constant) @extent)) @statement
(field_declaration (modifier ["static" "readonly"]) (modifier ["static" "readonly"])
  (variable_declaration (variable_declarator name: (_) @constant) @extent)) @statement
(enum_member_declaration name: (_) @constant (#set! kind "enum member")) @statement
