; What JavaScript and TypeScript share.

; Definitions
(function_declaration name: (_) @name body: (_) @body) @function
(generator_function_declaration name: (_) @name body: (_) @body) @function
(method_definition name: (_) @name body: (_) @body) @function
(function_expression body: (_) @body (#set! unbound)) @function
(generator_function body: (_) @body (#set! unbound)) @function
(arrow_function body: (_) @body (#set! unbound) (#set! kind "arrow function")) @function
(arrow_function body: (expression) @result) @function
(return_statement (function_expression name: (_) @name) @function)
(arguments (function_expression name: (_) @name) @function)
(parenthesized_expression (function_expression name: (_) @name) @function)
(class_declaration name: (_) @name body: (_) @body) @class
(class body: (_) @body (#set! unbound)) @class
(return_statement (class name: (_) @name) @class)
(variable_declarator name: (identifier) @name value: (class) @class)
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression) (generator_function)] @function)
(lexical_declaration . (variable_declarator value: [(arrow_function) (function_expression) (generator_function)] @function)) @extent
(variable_declaration . (variable_declarator value: [(arrow_function) (function_expression)] @function)) @extent
(export_statement declaration: (lexical_declaration . (variable_declarator value: [(arrow_function) (function_expression) (generator_function)] @function))) @extent
(export_statement declaration: [(function_declaration) (generator_function_declaration)] @function) @extent
(export_statement declaration: (class_declaration) @class) @extent
(export_statement value: [(arrow_function) (function_expression)] @function (#set! name "default")) @extent
(export_statement value: (class) @class (#set! name "default")) @extent
; `const Button = memo(() => ...)`: the wrapper stands for the function.
(variable_declarator
  name: (identifier) @name
  value: (call_expression function: (_) @_wrapper arguments: (arguments . (arrow_function) @function))
  (#match? @_wrapper "^(React[.])?(memo|forwardRef|useCallback)$")) @extent
(object) @record
(variable_declarator name: (identifier) @name value: (object) @record)
(variable_declarator value: (object (pair key: (property_identifier) @name value: [(arrow_function) (function_expression)] @function) @extent))
(return_statement (object (pair key: (property_identifier) @name value: [(arrow_function) (function_expression)] @function) @extent))
(export_statement value: (object (pair key: (property_identifier) @name value: [(arrow_function) (function_expression)] @function) @extent))
(assignment_expression right: (object (pair key: (property_identifier) @name value: [(arrow_function) (function_expression)] @function) @extent))
(assignment_expression
  left: (member_expression object: (member_expression object: (identifier) @owner property: (_) @_prototype) property: (_) @name)
  right: [(arrow_function) (function_expression)] @function (#eq? @_prototype "prototype")) @extent
(assignment_expression
  left: (member_expression object: (identifier) @owner property: (_) @_prototype) right: (object) @record (#eq? @_prototype "prototype"))
; `req.get = req.header = function () {}` goes by its last name.
(program (expression_statement (assignment_expression right: (assignment_expression
  left: (member_expression object: (identifier) @owner property: (_) @name)
  right: [(arrow_function) (function_expression)] @function)) @extent) (#not-match? @owner "^(module|exports)$"))
; `defineGetter(req, "path", function path() {})` is all one definition.
(program (expression_statement (call_expression
  function: (identifier) arguments: (arguments . (identifier) . (string) . (function_expression name: (_)) @function .)) @extent))
(program (expression_statement (assignment_expression
  left: (member_expression object: (identifier) @owner property: (_) @name)
  right: [(arrow_function) (function_expression)] @function) @extent) (#not-match? @owner "^(module|exports)$"))
(assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @name)
  right: [(arrow_function) (function_expression)] @function (#match? @_exports "^(module[.])?exports$")) @extent
(assignment_expression left: (_) @_exports right: (function_expression name: (_) @name) @function (#eq? @_exports "module.exports")) @extent
(assignment_expression left: (_) @_exports right: [(arrow_function) (function_expression)] @function (#eq? @_exports "module.exports") (#set! name "default")) @extent
(assignment_expression right: (class name: (_) @name) @class) @extent
(arrow_function parameter: (identifier) @parameter)
(decorator) @decorator
(comment) @comment

; Imports and exports
(import_statement source: (_) @source) @import
(import_statement (import_clause (identifier) @alias @import) source: (_) @source (#set! member "default"))
(import_statement (import_clause (namespace_import (identifier) @alias) @import) source: (_) @source)
(import_statement (import_clause (named_imports (import_specifier name: _ @name alias: _? @alias) @import)) source: (_) @source)
(export_statement "*" @import source: (_) @source (#set! star) (#set! exports))
(export_statement (namespace_export (_) @alias) @import source: (_) @source (#set! exports))
(export_statement (export_clause (export_specifier name: _ @name alias: _? @alias) @import) source: (_) @source (#set! exports))
(export_statement (export_clause (export_specifier name: _ @local alias: _? @alias) @export) !source)
(export_statement declaration: (_ name: (_) @local @export))
(export_statement "default" declaration: (_ name: (_) @local) (#set! as "default")) @export
(export_statement declaration: (_ (variable_declarator name: (identifier) @local @export)))
(export_statement value: (_) @value) @export
(assignment_expression left: (_) @_exports right: (_) @value (#eq? @_exports "module.exports") (#set! star)) @export
(assignment_expression left: (member_expression object: (_) @_exports property: (_) @alias) right: (_) @value (#match? @_exports "^(module[.])?exports$")) @export
[(import_statement) (export_clause) (namespace_export)] @skip
(if_statement condition: (_) @_test (#match? @_test "^[(](require[.]main ===? module|import[.]meta[.]main)[)]$")) @main
(hash_bang_line) @main

; Variables
[(statement_block) (for_statement) (for_in_statement) (catch_clause)] @scope
(variable_declarator name: (_) @pattern) @bind
(variable_declarator value: (_) @value) @bind
(variable_declaration (variable_declarator) @bind (#set! hoisted))
(assignment_expression left: (_) @pattern right: (_) @value (#set! assigns)) @bind
(augmented_assignment_expression left: (_) @pattern operator: ["??=" "||="] right: (_) @value (#set! assigns)) @bind
(for_in_statement left: (_) @pattern "of" right: (_) @value (#set! via "element")) @bind
(for_in_statement left: (_) @pattern "in") @bind
(catch_clause parameter: (_) @pattern) @bind
(pair key: [(property_identifier) @pattern (string . (string_fragment) @pattern .)] value: (_) @value) @bind
(object (shorthand_property_identifier) @pattern @value @bind)
(array_pattern) @pattern.sequence
(object_pattern) @pattern.same
(shorthand_property_identifier_pattern) @pattern.field
(pair_pattern key: (_) @key value: (_) @pattern) @pattern.field
[(assignment_pattern left: (_) @pattern) (object_assignment_pattern left: (_) @pattern)] @pattern.same
(if_statement
  condition: (parenthesized_expression (binary_expression left: (identifier) @subject operator: "instanceof" right: (_) @type))
  consequence: (_) @body) @narrow
(return_statement (_) @value) @return

; Expressions
[(identifier) (shorthand_property_identifier) (meta_property)] @expr.name
(this) @expr.self
(super) @expr.super
(member_expression object: (_) @object property: (_) @name) @expr.member
(call_expression function: (_) @callee arguments: (_) @arguments) @expr.call
(new_expression constructor: (_) @callee arguments: (_)? @arguments) @expr.new
(decorator [(identifier) (member_expression)] @callee) @expr.call
(call_expression function: (import) arguments: (arguments . (string) @source)) @expr.module
(call_expression function: (identifier) @_require arguments: (arguments . (string) @source) (#eq? @_require "require")) @expr.module
(spread_element (_) @value) @expr.spread
(subscript_expression object: (_) @object index: (_) @value) @expr.index
[(parenthesized_expression) (await_expression)] @expr.same
[(assignment_expression right: (_) @value) (augmented_assignment_expression right: (_) @value)] @expr.same
(binary_expression operator: ["||" "??"]) @expr.either
(binary_expression operator: "&&" right: (_) @value) @expr.same
(ternary_expression consequence: (_) @value alternative: (_) @value) @expr.either
(array) @expr.list

; Constants
; Frameworks take an export that is named for an HTTP method as its handler.
(_ (variable_declarator name: (identifier) @constant value: (_)) @extent
  (#not-match? @constant "^(GET|HEAD|POST|PUT|PATCH|DELETE)$") (#set! capitals)) @statement
(lexical_declaration "const" (variable_declarator name: (identifier) @constant value: [(string) (number) (true) (false) (regex)]) @extent (#set! replaces)) @statement
(lexical_declaration "const" (variable_declarator name: (identifier) @constant value: [(template_string) (unary_expression) (binary_expression)] @_value) @extent
  (#match? @_value "^(`[^$]*`|[-+*/<() 0-9._]+)$") (#set! replaces)) @statement
(assignment_expression left: (member_expression object: (_) @_exports property: (_) @constant) right: (_) @_value
  (#match? @_exports "^(module[.])?exports$") (#not-eq? @_value @constant) (#set! capitals) (#set! exports)) @statement
