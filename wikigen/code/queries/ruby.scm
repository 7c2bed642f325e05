; Definitions
(class name: [(constant) @name (scope_resolution scope: (_)? @within name: (_) @name) @skip] body: (_)? @body (#set! unbound)) @class
(module name: [(constant) @name (scope_resolution scope: (_)? @within name: (_) @name) @skip] body: (_)? @body (#set! kind "module") (#set! unbound)) @class
(superclass (_) @base) @inherit
(body_statement (call !receiver method: (identifier) @_mixin arguments: (argument_list (_) @base) (#any-of? @_mixin "include" "prepend") (#set! first)) @inherit)
(body_statement (call !receiver method: (identifier) @_mixin arguments: (argument_list (_) @value) (#eq? @_mixin "extend") (#set! as "extend")) @bind)
(method name: (_) @name body: (_)? @body) @function
(singleton_method name: (_) @name body: (_)? @body (#set! modifier "static")) @function
(singleton_class body: (body_statement (method) @function) (#set! modifier "static"))
(method body: (body_statement (_) @result .)) @function
(singleton_method body: (body_statement (_) @result .)) @function
(call method: (identifier) @modifier arguments: (argument_list (method) @function))
[(block) (do_block) (lambda)] @function
(body_statement (identifier) @section (#any-of? @section "private" "protected" "public" "module_function"))
(comment) @comment
(program (if condition: (_) @_test (#match? @_test "__FILE__")) @main)

[(method_parameters (identifier) @parameter) (block_parameters (identifier) @parameter) (lambda_parameters (identifier) @parameter)]
[(optional_parameter name: (_) @pattern value: (_) @value) (keyword_parameter name: (_) @pattern value: (_)? @value)] @parameter
([(splat_parameter name: (_) @pattern) (hash_splat_parameter name: (_) @pattern) (block_parameter name: (_) @pattern)] @parameter (#set! rest))
(destructured_parameter) @pattern @parameter

; Imports
(call !receiver method: (identifier) @_require arguments: (argument_list . (string . (string_content) @source .)) (#any-of? @_require "require" "load")) @import
(call !receiver method: (identifier) @_require arguments: (argument_list . (string . (string_content) @source .)) (#eq? @_require "require_relative") (#set! prefix "./")) @import
(call method: (identifier) @_require arguments: (argument_list (simple_symbol) . (string . (string_content) @source .)) (#eq? @_require "autoload")) @import

; Variables
[(then) (else) (elsif) (when) (rescue) (while) (if_modifier) (unless_modifier)] @branch
(assignment left: [(identifier) (left_assignment_list)] @pattern right: (_) @value (#set! assigns "within_function")) @bind
(operator_assignment left: (identifier) @pattern right: (_) @value (#set! assigns "within_function")) @bind
(assignment left: (constant) @pattern right: (_) @value (#set! always)) @bind
([(assignment left: [(instance_variable) (class_variable)] @pattern right: (_) @value)
  (operator_assignment left: [(instance_variable) (class_variable)] @pattern operator: "||=" right: (_) @value)] @bind (#set! field))
(call !receiver method: (identifier) @_reader arguments: (argument_list (simple_symbol) @pattern @bind) (#any-of? @_reader "attr_reader" "attr_accessor") (#set! reader))
(rescue exceptions: (exceptions)? @type variable: (exception_variable (_) @pattern) @bind)
(for pattern: (_) @pattern @bind value: (in (_) @value) (#set! via "element"))
[(left_assignment_list) (destructured_parameter)] @pattern.sequence
(return (argument_list . (_) @value .)) @return

; Expressions
[(identifier) (constant) (instance_variable) (class_variable)] @expr.name
(self) @expr.self
(scope_resolution scope: (_) @object name: (_) @name) @expr.member
(scope_resolution !scope name: (_) @skip) @expr.path
(call receiver: (_)? @object method: [(identifier) (constant)] @name arguments: (_)? @arguments block: (_)? @trailing) @expr.call
(assignment left: (call) @expr.merged)
((identifier) @expr.new (#eq? @expr.new "new") (#set! callee "self_type"))
((super) @expr.call (#set! callee "super"))
(call method: (super) @name arguments: (_)? @arguments (#set! callee "super")) @expr.call
(pair key: (_) @key value: (_) @value) @expr.pair
(hash) @expr.pairs
(argument_list (pair key: (hash_key_symbol) @name value: (_) @value) @expr.keyword)
[(splat_argument) (hash_splat_argument) (block_argument)] @expr.spread
(element_reference object: (_) @object . (_)? @value) @expr.index
[(parenthesized_statements) (assignment) (operator_assignment)] @expr.last
(assignment left: (call receiver: (self) method: (_) @name) right: (_) @value) @expr.keyword
[(exceptions) (binary operator: "||")] @expr.either
(conditional consequence: (_) @value alternative: (_) @value) @expr.either
[(array) (symbol_array) (string_array)] @expr.list
((nil) @expr.literal (#set! text "null"))

; Constants
(assignment left: (constant) @constant) @statement
([(assignment left: (left_assignment_list (constant) @constant)) (operator_assignment left: (constant) @constant)] @statement (#set! declares))
