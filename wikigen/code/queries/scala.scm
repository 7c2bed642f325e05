; Definitions
(package_clause name: (_) @name !body) @package
(package_clause name: (_) @name body: (_)) @namespace
(package_object name: (_) @name) @namespace
(class_definition name: (_) @name body: (_)? @body (#set! modifier "primary")) @class
(trait_definition name: (_) @name body: (_)? @body (#set! kind "trait")) @class
(object_definition name: (_) @name body: (_)? @body (#set! kind "object")) @class
(enum_definition name: (_) @name body: (_)? @body (#set! kind "enum")) @class
(type_definition name: (_) @name type: (_) @type (#set! kind "type alias")) @class
(instance_expression [(type_identifier) (generic_type) (stable_type_identifier)] @base (template_body) @class)
(extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base) @inherit
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body @result) @function
(function_declaration name: (_) @name return_type: (_)? @type) @function
(function_definition (parameters) (parameters) @_next (#not-match? @_next "^[(]\\s*(implicit|using)") (#set! modifier "curried")) @function
(function_declaration (parameters) (parameters) @_next (#not-match? @_next "^[(]\\s*(implicit|using)") (#set! modifier "curried")) @function
(extension_definition parameters: (parameters (parameter type: (_) @receiver)) body: (function_definition) @function (#set! outer))
(lambda_expression (_) @result .) @function
(function_type return_type: (_) @type) @function
(annotation) @decorator
[(comment) (block_comment)] @comment

[(parameter name: (_) @pattern type: (_) @type default_value: (_)? @value)
 (class_parameter name: (_) @pattern type: (_) @type default_value: (_)? @value)] @parameter
([(parameter type: (repeated_parameter_type)) (class_parameter type: (repeated_parameter_type))] @parameter (#set! rest "list"))
(_ (parameters) . (parameters (parameter) @parameter) (#set! uncounted))
(_ (class_parameters) . (class_parameters (class_parameter) @parameter) (#set! uncounted))
(parameters "implicit" (parameter) @parameter (#set! uncounted))
(parameters "using" (parameter) @parameter (#set! uncounted))
(extension_definition parameters: (parameters (parameter name: (_) @pattern type: (_) @type) @bind))
(lambda_expression parameters: (identifier) @parameter)
(binding name: (_) @pattern type: (_)? @type) @parameter
(parameter_types (_) @type @parameter)
(type_parameters name: (identifier) @name @type_parameter)
(type_parameters name: (identifier) @type_parameter . bound: (upper_bound type: (_) @type))
[(covariant_type_parameter name: (_) @name) (contravariant_type_parameter name: (_) @name)] @type_parameter

; Imports
((import_declaration) @import.tree (#set! keywords "import"))
(package_identifier) @skip

; Variables
[(block) (indented_block) (case_clause) (for_expression) (extension_definition)] @scope
[(val_definition pattern: (_) @pattern type: (_)? @type value: (_) @value)
 (var_definition pattern: (_) @pattern type: (_)? @type value: (_) @value)
 (val_declaration name: (_) @pattern type: (_) @type)
 (var_declaration name: (_) @pattern type: (_) @type)] @bind
(enumerator . (_) @pattern "<-" . (_) @value (#set! via "element")) @bind
(enumerator . (_) @pattern "=" . (_) @value) @bind
(case_clause pattern: (_) @pattern) @bind
(tuple_pattern) @pattern.sequence
(case_class_pattern type: (_) @type) @pattern.variant
(typed_pattern pattern: (_) @pattern type: (_) @type) @pattern.same
(stable_identifier) @pattern.none
(case_clause pattern: (identifier) @pattern.none (#match? @pattern.none "^[A-Z]"))

; Expressions and types
(identifier) @expr.name
((type_identifier) @expr.name (#set! want "type"))
(field_expression value: (_) @object field: (_) @name) @expr.member
(stable_identifier . (_) @object (identifier) @name .) @expr.member
(stable_type_identifier . (_) @object (type_identifier) @name (#set! want "type")) @expr.member
(call_expression function: (_) @callee arguments: (arguments) @arguments) @expr.call
(call_expression function: (_) @callee arguments: [(block) (case_block) (colon_argument)] @value) @expr.call
(infix_expression left: (_) @object operator: (_) @name right: (_) @value) @expr.call
(instance_expression . [(type_identifier) (generic_type) (stable_type_identifier)] @type arguments: (_)? @arguments) @expr.new
(arguments (assignment_expression left: (identifier) @name right: (_) @value) @expr.keyword)
(generic_function function: (_) @object type_arguments: (_) @arguments) @expr.index
(generic_type type: (_) @qualifier type_arguments: (_) @arguments) @expr.index
[(parenthesized_expression) (lazy_parameter_type) (repeated_parameter_type)] @expr.same
[(block) (indented_block)] @expr.last
(if_expression consequence: (_) @value alternative: (_) @value) @expr.either
(tuple_expression) @expr.tuple
((tuple_type) @arguments @expr.generic (#set! text "tuple"))
([(string) (interpolated_string_expression)] @expr.literal (#set! text "String"))
((boolean_literal) @expr.literal (#set! text "Boolean"))
((identifier) @expr.self (#eq? @expr.self "this"))
((identifier) @expr.super (#eq? @expr.super "super"))
(call_expression function: (identifier) @expr.self_type (#eq? @expr.self_type "this"))

; Constants
(val_definition pattern: (identifier) @constant (#match? @constant "^[A-Z]")) @statement
(val_definition (modifiers "final") pattern: (identifier) @constant) @statement
