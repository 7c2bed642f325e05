; Definitions
(function_definition name: (identifier) @name body: (_) @body (#set! ordered)) @function
(function_definition return_type: (_) @type) @function
(lambda body: (_) @body @result) @function
(class_definition name: (identifier) @name body: (_) @body (#set! ordered)) @class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @base)) @class
(decorator) @decorator
(comment) @comment
(module (string) @comment (#set! string))
(block (string) @comment (#set! string))

(parameters (identifier) @parameter (#set! receives))
(lambda_parameters (identifier) @parameter)
(typed_parameter (identifier) @pattern type: (_) @type (#set! receives)) @parameter
(default_parameter name: (_) @pattern value: (_) @value) @parameter
(typed_default_parameter name: (_) @pattern type: (_) @type value: (_) @value) @parameter
(parameters (list_splat_pattern (identifier) @pattern) @parameter (#set! rest "list"))
(parameters (dictionary_splat_pattern (identifier) @pattern) @parameter (#set! rest "map"))
(typed_parameter (list_splat_pattern (identifier) @pattern) type: (_) @type (#set! rest "list")) @parameter
(typed_parameter (dictionary_splat_pattern (identifier) @pattern) type: (_) @type (#set! rest "map")) @parameter
(function_definition type_parameters: (type_parameter (type (identifier) @name) @type_parameter))
(class_definition type_parameters: (type_parameter (type (identifier) @name) @type_parameter))
(constrained_type . (type (identifier) @name) (type) @type .) @type_parameter

; Imports
(import_statement name: (dotted_name) @source @import (#set! first_segment) (#set! ordered))
(import_statement name: (aliased_import name: (_) @source alias: (_) @alias) @import (#set! ordered))
(import_from_statement module_name: (_) @source name: (dotted_name) @name @import (#set! ordered))
(import_from_statement
  module_name: (_) @source name: (aliased_import name: (_) @name alias: (_) @alias) @import (#set! ordered))
(import_from_statement module_name: (_) @source (wildcard_import) @import (#set! star))
[(import_statement) (import_from_statement) (future_import_statement)] @skip
(assignment left: (identifier) @_all right: (_ (string (string_content) @listed)) (#eq? @_all "__all__"))
(augmented_assignment left: (identifier) @_all right: (_ (string (string_content) @listed)) (#eq? @_all "__all__"))
(module (if_statement condition: (comparison_operator) @_test (#match? @_test "^__name__ *== *.__main__.$|^.__main__. *== *__name__$")) @main)

; Variables
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
(if_statement consequence: (_) @branch)
(try_statement body: (_) @branch)
[(elif_clause) (else_clause) (except_clause) (case_clause) (for_statement) (while_statement)] @branch
(assignment left: (_) @pattern right: (_) @value) @bind
(assignment left: (_) @pattern type: (_) @type) @bind
(type_alias_statement left: (type (identifier) @pattern) right: (_) @value) @bind
(call
  function: (attribute object: (_) @pattern attribute: (_) @_adds) arguments: (argument_list . (_) @value .)
  (#any-of? @_adds "append" "add") (#set! via "list") (#set! adds)) @bind
(call
  function: (attribute object: (_) @pattern attribute: (_) @_adds) arguments: (argument_list . (_) @value .)
  (#eq? @_adds "extend") (#set! adds)) @bind
(augmented_assignment left: (identifier) @pattern operator: "+=" right: (_) @value (#set! adds)) @bind
(named_expression name: (_) @pattern value: (_) @value) @bind
(for_statement left: (_) @pattern @bind right: (_) @value (#set! via "element"))
(for_in_clause left: (_) @pattern right: (_) @value (#set! via "element") (#set! always)) @bind
(with_item value: (as_pattern . (_) @value alias: (as_pattern_target (_) @pattern)) (#set! via "enter")) @bind
(except_clause (as_pattern . (_) @type alias: (as_pattern_target (_) @pattern)) @bind)
(case_pattern (dotted_name . (identifier) @pattern .)) @bind
(global_statement (identifier) @pattern (#set! outer)) @bind
(nonlocal_statement (identifier) @pattern (#set! outer)) @bind
[(pattern_list) (tuple_pattern) (list_pattern)] @pattern.sequence
(if_statement
  condition: (call function: (identifier) @_is arguments: (argument_list . (identifier) @subject . (_) @type))
  consequence: (_) @body (#eq? @_is "isinstance")) @narrow
(elif_clause
  condition: (call function: (identifier) @_is arguments: (argument_list . (identifier) @subject . (_) @type))
  consequence: (_) @body (#eq? @_is "isinstance")) @narrow
(assert_statement
  . (call function: (identifier) @_is arguments: (argument_list . (identifier) @subject . (_) @type))
  (#eq? @_is "isinstance")) @narrow
(return_statement (_) @value) @return
(yield (_) @value) @yield
(yield "from" (#set! via "element")) @yield

; Expressions
(identifier) @expr.name
(attribute object: (_) @object attribute: (_) @name) @expr.member
(member_type (type) @object (identifier) @name) @expr.member
(call function: (_) @callee arguments: (argument_list) @arguments) @expr.call
(call function: (_) @callee arguments: (generator_expression) @value) @expr.call
(call function: (identifier) @_super (#eq? @_super "super")) @expr.super
(decorator [(identifier) (attribute) (call)] @callee) @expr.call
(decorated_definition (decorator) @expr.call . definition: (_) @value (#set! text "decorates"))
(raise_statement . [(identifier) (attribute)] @callee (#set! text "raise")) @expr.call
(keyword_argument name: (_) @name value: (_) @value) @expr.keyword
[(list_splat (_) @value) (dictionary_splat (_) @value)] @expr.spread
(subscript value: (_) @object subscript: (_) @value) @expr.index
; In an alias such as `Hook = Callable[["App"], None]`, only the name tells that these are types.
(assignment
  right: (subscript value: [(identifier) @_generic (attribute attribute: (_) @_generic)]) @expr.index
  (#any-of? @_generic "Callable" "Union" "Optional") (#set! of_types))
(comparison_operator . (string) @value (_) @object . (#match? @object "environ$")) @expr.index
(subscript value: (_) @value subscript: (slice)) @expr.same
(generic_type (identifier) @object (type_parameter) @arguments) @expr.index
[(type) (parenthesized_expression) (await)] @expr.same
(assignment right: (_) @value) @expr.same
(named_expression value: (_) @value) @expr.same
(pair key: (_) @key value: (_) @value) @expr.pair
(string) @expr.quoted
((none) @expr.literal (#set! text "null"))
[(boolean_operator) (union_type)] @expr.either
(binary_operator operator: "|") @expr.either
(conditional_expression . (_) @value (_) @value .) @expr.either
[(list) (set)] @expr.list
((dictionary) @expr.list (#set! text "map"))
([(list_comprehension body: (_) @value) (set_comprehension body: (_) @value) (generator_expression body: (_) @value)] @expr.list)
(dictionary_comprehension body: (_) @value (#set! text "map")) @expr.list
[(tuple) (expression_list)] @expr.tuple

; Constants
(assignment left: [(identifier) @constant (pattern_list (identifier) @constant)] right: (_) @_value
  (#not-match? @_value "^([a-z_]+[.])?(TypeVar|TypeVarTuple|ParamSpec|NewType)[(]") (#set! capitals)) @statement
(assignment left: (identifier) @constant type: (_) @_type right: (_) (#match? @_type "^([a-z_]+[.])?Final\\b") (#set! replaces)) @statement
