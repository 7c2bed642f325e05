"""Makes a Vue, Svelte or Astro file a component: a function that its markup and its set-up code belong to."""

import re

from msgspec.structs import replace

from wikigen.code.extract.component_script import MARKUP, ComponentScript
from wikigen.code.extract.markup import DASH
from wikigen.code.facts import ABSENT, ALWAYS, EXPORT_SCOPE, FILE_SCOPE, Binding, FileFacts, RawComment
from wikigen.text.comment_brackets import without_brackets

_Bindings = dict[str, list[Binding]]
_NOT_BLANK = re.compile(r"\S")


def make_component(facts: FileFacts, script: ComponentScript, text: str, name: str) -> None:
    """Turns the facts of the script into those of the file."""
    for expr in facts.expressions:
        expr.column = script.column(expr.line, expr.column)
    facts.error_line = facts.error_line or script.error_line
    facts.remarks += [_remark(text, start, end) for start, end in script.comments]
    facts.remarks.sort(key=lambda remark: remark.start)
    if not facts.definitions or facts.definitions[0].name:  # A syntax error has swallowed it.
        return
    component = facts.definitions[0]
    component.kind, component.name, component.signature = "component", name, f"<{name}>"
    component.id = f"{name}#2" if any(each.id == name for each in facts.definitions) else name
    component.end = text.removesuffix("\n").count("\n") + 1
    facts.scopes[EXPORT_SCOPE].bindings["default"] = [Binding("function", definition=0)]
    _offer_to_markup(facts)
    for expr in facts.expressions:
        if expr.scope == FILE_SCOPE and expr.want != "import":
            expr.scope = component.scope
    for scope in facts.scopes[component.scope + 1 :]:
        is_symbol = scope.definition != ABSENT and facts.definitions[scope.definition].id
        if scope.parent == FILE_SCOPE and not is_symbol:
            scope.parent = component.scope


def _offer_to_markup(facts: FileFacts) -> None:
    """Gives the markup the names that it has and the script has not."""
    offered = _vue_options(facts)
    known = facts.scopes[FILE_SCOPE].bindings | offered
    for tag in {expr.text for expr in facts.expressions if expr.want == "call" and DASH in expr.text[1:]}:
        name = tag.replace(DASH, "")
        if bindings := known.get(name) or known.get(name[0].lower() + name[1:]):
            offered[tag] = bindings
    for scope in facts.scopes:
        if MARKUP in scope.bindings:
            scope.bindings = offered | scope.bindings


def _vue_options(facts: FileFacts) -> _Bindings:
    """What `methods`, `computed` and `components` list. The first two are members of `this` throughout."""
    offered: _Bindings = {}
    for options in facts.scopes:
        if options.kind != "object" or options.parent != FILE_SCOPE:
            continue
        methods, computed, components = (
            _listed(facts, options.bindings.get(key, [])) for key in ("methods", "computed", "components")
        )
        members = computed | methods
        for holder in (
            options.bindings,
            methods,
            computed,
            _listed(facts, options.bindings.get("watch", [])),
        ):
            holder.update(members | holder)
        # A name that the script has too is left to it, so that it keeps its link in the source view.
        for name, bindings in (components | members).items():
            if name not in facts.scopes[FILE_SCOPE].bindings or _defines(facts, bindings[0]):
                offered[name] = [replace(each, at=ALWAYS) for each in bindings]
    return offered


def _listed(facts: FileFacts, bindings: list[Binding]) -> _Bindings:
    """The members of the object literal that an option is set to."""
    values = [facts.expressions[each.value] for each in bindings if each.value != ABSENT]
    scopes = [facts.scopes[each.parts[0]] for each in values if each.op == "definition"]
    return next((scope.bindings for scope in scopes if scope.kind == "object"), {})


def _defines(facts: FileFacts, binding: Binding) -> bool:
    return binding.value == ABSENT or facts.expressions[binding.value].op != "name"


def _remark(text: str, start: int, end: int) -> RawComment:
    """A comment speaks of the next line, unless it follows something on its own."""
    first = text.count("\n", 0, start) + 1
    following = _NOT_BLANK.search(text, end)
    is_trailing = text[text.rfind("\n", 0, start) + 1 : start].strip()
    subject = first if is_trailing or not following else first + text.count("\n", start, following.start())
    above, comment = without_brackets(text[start:end])
    first += above
    return RawComment(first, first + comment.count("\n"), comment, ABSENT, False, (subject, subject))
