"""C and C++ bury a name under any number of pointers and brackets, deeper than a query can follow."""

from tree_sitter import Node

from wikigen.code.extract.syntax import ParsedFile, QueryMatch, children


def find_declared_names(syntax: ParsedFile) -> None:
    """Give each match its `name`, and drop the declarations and parameters that are no function's."""
    functions = syntax.group("function")
    own_parameters: set[int] = set()
    for match in syntax.group("class").values():
        if declarator := match.one("declarator"):
            match.parts["name"] = [_innermost(declarator)[0]]
    constants = syntax.group("constant")
    for node_id, match in list(constants.items()):
        match.node, signature = _innermost(match.node)
        if signature:
            del constants[node_id]
    for node_id, match in list(functions.items()):
        if declarator := match.one("declarator"):
            name, signature = _innermost(declarator)
            in_body = "hidden" in match.settings and _parent_type(match.node) == "compound_statement"
            if signature is None or in_body:
                del functions[node_id]
                continue
            _name(match, name)
        else:
            signature = match.node.child_by_field_name("declarator") or match.node
        parameters = signature.child_by_field_name("parameters")
        own_parameters.update(child.id for child in (parameters.children if parameters else ()))
    for node_id in syntax.group("parameter").keys() - own_parameters:
        del syntax.group("parameter")[node_id]


def _name(match: QueryMatch, name: Node) -> None:
    if name.type == "qualified_identifier" and name.child_by_field_name("scope"):
        match.parts["qualified"] = [name]
    while name.type in ("qualified_identifier", "template_function") and (
        inner := name.child_by_field_name("name")
    ):
        name = inner
    match.parts["name"] = [name]


def _innermost(node: Node) -> tuple[Node, Node | None]:
    """The name, and the declarator with its parameters if it is a function's."""
    around = None
    while node.type.endswith("declarator"):
        inner = node.child_by_field_name("declarator") or next(reversed(children(node)), None)
        if inner is None:
            break
        around = around if node.type == "parenthesized_declarator" else node
        node = inner
    return node, around if around and around.type == "function_declarator" else None


def _parent_type(node: Node) -> str:
    parent = node.parent
    return parent.type if parent else ""
