; Definitions
(function_item name: (_) @name return_type: (_)? @type body: (_) @body) @function
(function_item return_type: (_) body: (_) @result) @function
(function_signature_item name: (_) @name return_type: (_)? @type) @function
(function_item parameters: (parameters . (self_parameter)) (#set! modifier "&self")) @function
(macro_definition name: (_) @name . _ @body (#set! kind "macro")) @function
(closure_expression body: (_) @body @result) @function
(function_type return_type: (_)? @type) @function
(function_type trait: (_) @skip)
(struct_item name: (_) @name (#set! kind "struct")) @class
(struct_item body: (field_declaration_list) @body) @class
(union_item name: (_) @name body: (_) @body (#set! kind "union")) @class
(enum_item name: (_) @name body: (_) @body (#set! kind "enum")) @class
(enum_variant name: (_) @name (#set! kind "variant") (#set! hidden)) @class
(trait_item name: (_) @name body: (_) @body (#set! kind "trait")) @class
(trait_item bounds: (trait_bounds (_) @base)) @class
(type_item name: (_) @name type: (_) @type (#set! kind "type alias")) @class
(impl_item body: (declaration_list (type_item) @class) (#set! hidden))
(associated_type name: (_) @name bounds: (_)? @type (#set! kind "type alias") (#set! hidden)) @class
(impl_item trait: (_)? @base type: (_) @owner) @extension
(mod_item name: (_) @name body: (_) (#set! bound)) @namespace
(attribute_item) @decorator
[(attribute_item) (inner_attribute_item) (lifetime) (label) (visibility_modifier) (token_tree) (macro_rule)] @skip
[(line_comment) (block_comment)] @comment

(parameter pattern: (_) @pattern type: (_) @type (#not-eq? @pattern "self")) @parameter
(closure_parameters [(identifier) (tuple_pattern) (reference_pattern) (mut_pattern) (struct_pattern) (tuple_struct_pattern) "_"] @pattern @parameter)
(function_type parameters: (parameters (_) @type @parameter))
(ordered_field_declaration_list type: (_) @type @parameter)
(type_parameter name: (_) @name bounds: (_)? @type) @type_parameter
(where_predicate left: (type_identifier) @name bounds: (_) @type) @type_parameter

; Imports
(use_declaration argument: (_) @import.tree)
(use_declaration (visibility_modifier) @_pub argument: (_) @import.tree (#eq? @_pub "pub") (#set! reexports))
(mod_item name: (_) @source @alias @skip !body (#set! prefix "mod ")) @import
(mod_item (visibility_modifier) @_pub name: (_) @listed (#eq? @_pub "pub") (#set! prefix "mod "))
(extern_crate_declaration name: (_) @source alias: (_) @alias) @import
(extern_crate_declaration) @skip

; Variables
[(block) (match_arm) (for_expression)] @scope
(field_declaration name: (_) @pattern type: (_) @type) @bind
([(const_item name: (_) @pattern type: (_) @type value: (_)? @value)
  (static_item name: (_) @pattern type: (_) @type value: (_)? @value)] @bind (#set! always))
(let_declaration pattern: (_) @pattern type: (_)? @type value: (_)? @value) @bind
(let_condition pattern: (_) @pattern value: (_) @value) @bind
(if_expression condition: [(let_condition) @bind (let_chain (let_condition) @bind)] consequence: (_) @body)
(while_expression condition: (let_condition) @bind body: (_) @body)
(for_expression pattern: (_) @pattern value: (_) @value (#set! via "element")) @bind
(match_expression value: (_) @value body: (match_block (match_arm pattern: (match_pattern . (_) @pattern)) @bind))
[(tuple_pattern) (slice_pattern)] @pattern.sequence
(tuple_struct_pattern type: (_) @type) @pattern.variant
(struct_pattern type: (_) @type) @pattern.same
(field_pattern name: (_) @key pattern: (_) @pattern) @pattern.field
(field_pattern name: (shorthand_field_identifier) @key @pattern) @pattern.field
[(ref_pattern) (mut_pattern) (reference_pattern) (or_pattern) (captured_pattern)] @pattern.same
[(scoped_identifier) (remaining_field_pattern) (mutable_specifier) (range_pattern)] @pattern.none

; Expressions and types
[(identifier) (crate) (super)] @expr.name
([(type_identifier) (primitive_type)] @expr.name (#set! want "type"))
(self) @expr.self
(scoped_identifier path: (self) @expr.name)
(scoped_identifier path: (_) @qualifier name: (_) @name) @expr.member
(scoped_type_identifier path: (_) @qualifier name: (_) @name (#set! want "type")) @expr.member
(field_expression value: (_) @object field: (_) @name) @expr.member
(call_expression function: (_) @callee arguments: (_) @arguments) @expr.call
(macro_invocation macro: (_) @callee (#set! text "macro")) @expr.call
(macro_invocation (token_tree [(string_literal) (raw_string_literal)] @value)) @expr.call
(struct_expression name: (_) @type) @expr.instance
(type_cast_expression type: (_) @type) @expr.instance
(generic_function function: (_) @object type_arguments: (_) @arguments) @expr.index
(generic_type type: (_) @qualifier type_arguments: (_) @arguments) @expr.index
(index_expression . (_) @object) @expr.index
(index_expression . (_) @value (range_expression)) @expr.same
[(parenthesized_expression) (await_expression) (bracketed_type) (qualified_type) (else_clause)] @expr.same
[(reference_expression value: (_) @value) (reference_type type: (_) @value) (pointer_type type: (_) @value)] @expr.same
[(dynamic_type trait: (_) @value) (abstract_type trait: (_) @value) (type_binding type: (_) @value)] @expr.same
(unary_expression "*" (_) @value) @expr.same
(block) @expr.last
[(trait_bounds) (bounded_type)] @expr.either
(if_expression consequence: (_) @value alternative: (_) @value) @expr.either
(try_expression (_) @value) @expr.unwrap
(array_expression) @expr.list
(tuple_expression) @expr.tuple
(array_type element: (_) @value (#set! text "list")) @expr.generic
((tuple_type) @arguments @expr.generic (#set! text "tuple"))
([(identifier) (type_identifier)] @expr.self_type (#eq? @expr.self_type "Self"))

; Constants
(const_item name: (_) @constant) @statement
(static_item "static" . name: (_) @constant) @statement
((token_tree (identifier) @mention) (#match? @mention "^[A-Z][A-Z0-9_]+$"))
([(match_pattern (identifier) @pattern.none) (or_pattern (identifier) @pattern.none) (tuple_struct_pattern (identifier) @pattern.none)]
  (#match? @pattern.none "^[A-Z][A-Z0-9_]+$"))
