(class_declaration (class_heritage (_) @base)) @class
(class (class_heritage (_) @base)) @class
(field_definition property: (_) @name value: [(arrow_function) (function_expression)] @function) @extent
(field_definition property: (_) @pattern value: (_)? @value) @bind
(formal_parameters [(identifier) (object_pattern) (array_pattern)] @pattern @parameter)
(formal_parameters (assignment_pattern left: (_) @pattern right: (_) @value) @parameter)
(formal_parameters (rest_pattern (_) @pattern) @parameter (#set! rest "list"))

; Constants
(field_definition "static" property: (_) @constant value: (_) (#set! capitals)) @statement
