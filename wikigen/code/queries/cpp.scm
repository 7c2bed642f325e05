; Definitions
(namespace_definition name: (_) @name) @namespace
(class_specifier name: (type_identifier)? @name body: (_) @body) @class
(class_specifier name: [(qualified_identifier name: (type_identifier) @name) (template_type name: (_) @name)] @skip body: (_) @body (#set! unbound)) @class
(struct_specifier name: [(qualified_identifier name: (type_identifier) @name) (template_type name: (_) @name)] @skip body: (_) @body (#set! kind "struct") (#set! unbound)) @class
(alias_declaration name: (_) @name type: (_) @type (#set! kind "type alias")) @class
(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @base) @inherit
(field_declaration type: (_)? @type declarator: (_) @declarator !default_value (#set! hidden)) @function
(field_declaration type: (_)? @type declarator: (_) @declarator default_value: (number_literal)) @function
(lambda_expression body: (_) @body) @function
(template_declaration [(function_definition) @function]) @extent
(template_declaration [(class_specifier body: (_)) (struct_specifier body: (_))] @class) @extent
(field_declaration_list (access_specifier) @section)
(friend_declaration) @skip

(optional_parameter_declaration type: (_) @type declarator: (_)? @pattern (#set! optional)) @parameter
(variadic_parameter_declaration (#set! rest)) @parameter
(parameter_list "..." @parameter (#set! rest))
(template_declaration
  (template_parameter_list
    [(type_parameter_declaration (type_identifier) @name) (optional_type_parameter_declaration name: (_) @name)] @type_parameter)
  [(function_definition) (class_specifier) (struct_specifier) (alias_declaration) (declaration)] @body)

; Imports
(using_declaration "namespace" (_) @import.tree (#set! star) (#set! quiet))
(using_declaration "using" . (qualified_identifier) @import.tree (#set! quiet))
(using_declaration "namespace" (qualified_identifier) @import.tree (#set! star) (#set! quiet))
(namespace_alias_definition name: (_) @alias (_) @import.tree . (#set! quiet))

; Variables
[(for_range_loop) (catch_clause) (if_statement) (while_statement)] @scope
(init_declarator value: (_) @value) @bind
(for_range_loop type: (_) @type declarator: (_) @pattern right: (_) @value (#set! via "element")) @bind
(catch_clause parameters: (parameter_list (parameter_declaration type: (_) @type declarator: (_) @pattern) @bind))
(reference_declarator) @pattern.same
(structured_binding_declarator) @pattern.sequence
(abstract_reference_declarator) @pattern.none
; In a body, `Lock lock(mutex);` reads as a function's declaration but is nearly always a variable's.
(compound_statement (declaration declarator: (function_declarator declarator: (identifier) @pattern) @pattern.same))
(compound_statement (declaration type: (_) @type declarator: (function_declarator parameters: (_) @arguments) @expr.new))

; Expressions and types
(this) @expr.self
[(qualified_identifier) (template_type) (template_function)] @expr.chain
(qualified_identifier scope: (_) @skip)
[(qualified_identifier name: (_) @name) (template_type name: (_) @name) (template_function name: (_) @name)] @expr.chain
(class_specifier name: (_) @value !body) @expr.same
(field_expression argument: (_) @object field: (template_method name: (_) @name)) @expr.member
(new_expression type: (_) @type arguments: (_)? @arguments) @expr.new
(compound_literal_expression type: (_) @type value: (_) @arguments) @expr.new
(declaration type: (_) @type declarator: (init_declarator declarator: (identifier) value: [(argument_list) (initializer_list)] @arguments) @expr.new)
(compound_statement (declaration type: (_) @type . declarator: (identifier)) @expr.new)
(field_initializer . (field_identifier) @name (argument_list) @arguments (#set! text "base")) @expr.call
([(true) (false)] @expr.literal (#set! text "bool"))

; Constants
(field_declaration (storage_class_specifier "static") (type_qualifier ["const" "constexpr"]) declarator: (_) @constant) @statement
(field_declaration (type_qualifier ["const" "constexpr"]) (storage_class_specifier "static") declarator: (_) @constant) @statement
(enum_specifier ["class" "struct"] body: (enumerator_list (enumerator name: (_) @constant) @statement)
  (#set! kind "enum member") (#set! declares) (#set! replaces))
