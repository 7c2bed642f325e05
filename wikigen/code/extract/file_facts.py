"""The facts of one file. This runs in a worker process."""

from wikigen.code.extract.annotations import read_annotations
from wikigen.code.extract.bindings import Bindings
from wikigen.code.extract.comments import Comments
from wikigen.code.extract.components import make_component
from wikigen.code.extract.constants import Constants
from wikigen.code.extract.declarators import find_declared_names
from wikigen.code.extract.definitions import Definitions
from wikigen.code.extract.expressions import Expressions
from wikigen.code.extract.imports import Imports
from wikigen.code.extract.markup import read_markup
from wikigen.code.extract.scopes import Scopes
from wikigen.code.extract.signatures import finish_swift_functions, join_bodies
from wikigen.code.extract.syntax import ParsedFile, first_line, last_line
from wikigen.code.facts import FileFacts
from wikigen.code.languages import Dialect


def read_facts(dialect: Dialect, text: str) -> FileFacts:
    if not dialect.markup:
        return _read_code(dialect, text)
    script = read_markup(text, dialect.markup, dialect.grammar)
    facts = _read_code(dialect, script.text())
    make_component(facts, script, text, dialect.component)
    return facts


def _read_code(dialect: Dialect, text: str) -> FileFacts:
    source = text.encode(errors="replace")
    syntax = ParsedFile(source, dialect.grammar, dialect.queries)
    if dialect.language.family == "c":
        find_declared_names(syntax)
    elif dialect.language.family == "dart":
        join_bodies(syntax)
    scopes = Scopes(syntax)
    expressions = Expressions(syntax, scopes)
    facts = FileFacts(expressions.all, scopes.all, error_line=syntax.error_line)
    facts.too_deep, facts.too_long = syntax.too_deep, syntax.too_long
    definitions = Definitions(syntax, scopes, expressions, facts)
    definitions.read()
    Imports(syntax, scopes, expressions, facts).read()
    Bindings(syntax, scopes, expressions, facts).read()
    read_annotations(syntax, scopes, expressions, facts)
    if dialect.language.family == "swift":
        finish_swift_functions(syntax, scopes, expressions, facts)
    Comments(syntax, scopes, facts, definitions.starting_at).read(dialect.language)
    Constants(syntax, scopes, definitions, facts).read()
    for match in syntax.matches("listed"):
        facts.listed = facts.listed or []
        facts.listed.append(match.setting("prefix") + syntax.text(match.node))
    for match in syntax.matches("main"):
        facts.main = first_line(match.node), last_line(match.node)
    return facts
