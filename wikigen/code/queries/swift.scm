; Definitions
(class_declaration declaration_kind: ["class" "struct" "enum" "actor"] name: (_) @name body: (_) @body) @class
(class_declaration declaration_kind: "struct" (#set! kind "struct")) @class
(class_declaration declaration_kind: "enum" (#set! kind "enum")) @class
(class_declaration declaration_kind: "actor" (#set! kind "actor")) @class
(protocol_declaration name: (_) @name body: (_) @body (#set! kind "protocol")) @class
(typealias_declaration (type_identifier) @name "=" . (_) @type (#set! kind "type alias")) @class
(class_declaration declaration_kind: ["class" "struct" "enum" "actor"] (inheritance_specifier (user_type) @base) @inherit)
(protocol_declaration (inheritance_specifier (user_type) @base) @inherit)
(class_declaration declaration_kind: "extension" name: (_) @owner body: (_) @body) @extension
; A conformance is an extension of its own, because the methods beside it belong to the type like any other.
(class_declaration declaration_kind: "extension" name: (_) @owner (inheritance_specifier (user_type) @base) @extension)
(function_declaration "func" . _ @name) @function
(function_declaration body: (_) @body) @function
(function_declaration "->" . (_) @type) @function
(protocol_function_declaration "func" . _ @name) @function
(protocol_function_declaration "->" . (_) @type) @function
(init_declaration "init" @name (#set! kind "constructor")) @function
(init_declaration body: (_) @body) @function
(deinit_declaration "deinit" @name body: (_) @body) @function
(subscript_declaration "subscript" @name (computed_property) @body) @function
(property_declaration
  name: (pattern (simple_identifier) @name) (type_annotation) @type computed_value: (_) @function @body
  (#set! kind "property") (#set! modifier "get")) @extent
(lambda_literal (#set! implicit "$0")) @function
(lambda_literal (statements . (_) @result .)) @function
(function_type "->" . (_) @type) @function
(attribute) @decorator
[(comment) (multiline_comment)] @comment

(parameter (simple_identifier) @pattern . ":") @parameter
(parameter [(user_type) (optional_type) (array_type) (dictionary_type) (function_type) (tuple_type) (existential_type) (opaque_type) (metatype) (protocol_composition_type)] @type) @parameter
(parameter "..." (#set! rest "list")) @parameter
(_ (parameter) @parameter . "=" (#set! optional))
(lambda_parameter (simple_identifier) @pattern .) @parameter
(lambda_parameter (simple_identifier) @pattern . ":" (_) @type .) @parameter
(function_type params: (tuple_type (tuple_type_item (_) @type .) @parameter))
(type_parameter (type_identifier) @name (user_type)? @type) @type_parameter
(associatedtype_declaration . (type_identifier) @name (user_type)? @type) @type_parameter
(function_declaration (type_constraints (type_constraint
  (inheritance_constraint (identifier . (simple_identifier) @name .) (user_type) @type) @type_parameter)))

; Imports
(import_declaration (identifier . (simple_identifier) @source) (#set! star)) @import
(import_declaration) @skip
(class_declaration (modifiers (attribute (user_type) @_main)) (#match? @_main "^(main|(UI|NS)ApplicationMain)$")) @main

; Variables
[(if_statement) (while_statement) (for_statement) (do_statement) (catch_block) (switch_entry) (willset_didset_block)] @scope
(property_declaration name: (pattern) @pattern @bind !computed_value)
(property_declaration name: (pattern) @bind . (type_annotation) @type !computed_value)
(property_declaration name: (pattern) @bind . (type_annotation)? . "=" . (_) @value)
(protocol_property_declaration name: (pattern (simple_identifier) @pattern) (type_annotation) @type) @bind
(_ (value_binding_pattern) . (simple_identifier) @pattern @bind . (type_annotation)? @type . "=" . (_) @value)
(for_statement item: (_) @pattern collection: (_) @value (#set! via "element")) @bind
(switch_pattern (pattern . (value_binding_pattern) . (pattern) @pattern "as" (user_type) @type) @bind)
(switch_pattern (pattern . (value_binding_pattern) (pattern (simple_identifier) @pattern @bind . ) ")"))
(pattern (pattern . (value_binding_pattern) . (simple_identifier) @pattern) @bind)
(enum_entry name: (simple_identifier) @pattern @bind (#set! itself))
(pattern . (simple_identifier) @pattern .) @pattern.same
(pattern . "(") @pattern.sequence

; Expressions and types
(simple_identifier) @expr.name
((simple_identifier) @expr.self_type (#eq? @expr.self_type "Self"))
((user_type) @expr.chain (#set! want "type"))
((user_type) @expr.self_type (#eq? @expr.self_type "Self"))
[(value_argument_label) (directive)] @skip
(parameter external_name: (_) @skip)
(call_suffix name: (_) @skip)
(pattern "." . (simple_identifier) @skip)
(self_expression) @expr.self
(super_expression) @expr.super
(navigation_expression . (_) @object suffix: (navigation_suffix suffix: (_) @name)) @expr.member
; The type of `.name` follows from its place, which is not known here.
(prefix_expression operation: "." target: (simple_identifier) @name) @expr.member
(call_expression . (_) @callee) @expr.call
(call_expression (call_suffix (value_arguments) @arguments)) @expr.call
(call_expression (call_suffix (lambda_literal) @trailing)) @expr.call
(call_expression . (_) @object (call_suffix (value_arguments . "["))) @expr.index
(constructor_expression constructed_type: (_) @type) @expr.new
(constructor_expression (constructor_suffix (value_arguments) @arguments)) @expr.new
(constructor_expression (constructor_suffix (lambda_literal) @trailing)) @expr.new
(value_argument) @expr.last
(value_argument (value_argument_label) @name value: (_) @value) @expr.keyword
(as_expression (_) @type .) @expr.instance
[(optional_type) (existential_type) (opaque_type) (directly_assignable_expression)] @expr.same
[(type_annotation) (try_expression) (await_expression)] @expr.last
(postfix_expression operation: (bang)) @expr.same
[(tuple_expression . (_) .) (tuple_type . (tuple_type_item) .)] @expr.same
(tuple_type_item) @expr.last
; The grammar reads `a + b.f()` as `(a + b).f()`, and `!a.f()` as `(!a).f()`.
(navigation_expression . [(additive_expression) (multiplicative_expression) (prefix_expression operation: [(bang) "-" "&"])] @expr.last)
(call_expression . [(additive_expression) (multiplicative_expression) (prefix_expression operation: [(bang) "-" "&"])] @expr.last)
[(nil_coalescing_expression) (protocol_composition_type)] @expr.either
(ternary_expression if_true: (_) @value if_false: (_) @value) @expr.either
(array_literal) @expr.list
(array_type (_) @value (#set! text "list")) @expr.generic
((dictionary_type) @arguments @expr.generic (#set! text "map"))
((line_string_literal) @expr.literal (#set! text "String"))
((boolean_literal) @expr.literal (#set! text "Bool"))

; Constants
(source_file (property_declaration (value_binding_pattern "let") name: (pattern . (simple_identifier) @constant .)) @statement)
(property_declaration (modifiers (property_modifier "static")) (value_binding_pattern "let") name: (pattern . (simple_identifier) @constant .)) @statement
