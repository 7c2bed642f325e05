; What C and C++ share. `extract/declarators.py` finds the name in each @declarator.

; Definitions
(function_definition type: (_)? @type declarator: (_) @declarator body: (_)? @body) @function
(declaration type: (_)? @type declarator: (_) @declarator (#set! hidden)) @function
(preproc_function_def name: (_) @name value: (_)? @body (#set! kind "macro")) @function
(struct_specifier name: (type_identifier)? @name body: (_) @body (#set! kind "struct")) @class
(union_specifier name: (type_identifier)? @name body: (_) @body (#set! kind "union")) @class
(enum_specifier name: (type_identifier)? @name body: (_) @body (#set! kind "enum")) @class
(type_definition
  type: [(struct_specifier !name) (union_specifier !name) (enum_specifier !name)] @class . declarator: (type_identifier) @name) @extent
(type_definition
  type: [(primitive_type) (sized_type_specifier) (type_identifier)] @type . declarator: (_) @declarator (#set! kind "type alias")) @class
(type_definition
  type: (_ name: (_) @_tag) @type declarator: (_) @declarator @class (#not-eq? @_tag @declarator) (#set! kind "type alias")) @extent
(type_definition type: (_ body: (_)) @class) @extent
(comment) @comment

((parameter_declaration type: (_) @type declarator: (_)? @pattern) @parameter (#not-eq? @parameter "void"))
(preproc_params (identifier) @parameter)
(preproc_params "..." @parameter (#set! rest))

; Imports
(preproc_include path: (_) @source) @import

; Variables
[(compound_statement) (for_statement)] @scope
(declaration type: (_) @type declarator: (_) @pattern @bind)
(field_declaration type: (_) @type declarator: (_) @pattern @bind)
[(init_declarator declarator: (_) @pattern) (pointer_declarator declarator: (_) @pattern) (array_declarator declarator: (_) @pattern) (parenthesized_declarator)] @pattern.same
[(function_declarator) (abstract_pointer_declarator) (abstract_function_declarator) (abstract_array_declarator)] @pattern.none
(function_declarator declarator: (parenthesized_declarator) @pattern) @pattern.same

; Expressions and types
(identifier) @expr.name
([(type_identifier) (primitive_type) (sized_type_specifier)] @expr.name (#set! want "type"))
[(struct_specifier name: (_) @value !body) (union_specifier name: (_) @value !body) (enum_specifier name: (_) @value !body)] @expr.same
(field_expression argument: (_) @object field: (field_identifier) @name) @expr.member
(call_expression function: (_) @callee arguments: (_) @arguments) @expr.call
[(cast_expression type: (_) @type) (compound_literal_expression type: (_) @type)] @expr.instance
[(parenthesized_expression) (pointer_expression)] @expr.same
(type_descriptor type: (_) @value) @expr.same
(subscript_expression argument: (_) @object) @expr.index
(conditional_expression consequence: (_) @value alternative: (_) @value) @expr.either

; Constants
(preproc_def name: (_) @constant value: (_) (#set! kind "macro") (#set! global)) @statement
(declaration (type_qualifier ["const" "constexpr"]) declarator: (init_declarator) @constant @extent) @statement
(enumerator name: (_) @constant (#set! kind "enum member") (#set! declares) (#set! outer)) @statement
(preproc_arg) @mention
