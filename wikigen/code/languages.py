"""Which files are code, and the few ways in which the shared linker treats their languages apart."""

import re
from dataclasses import dataclass, replace

from wikigen.text.notebooks import cells_of, is_notebook


@dataclass(frozen=True, slots=True)
class Language:
    name: str
    family: str  # languages of one family import each other, by the same rules
    has_docstrings: bool = False
    dynamic: bool = False  # what has no declared type takes it from returns and from callers' arguments
    implicit_self: bool = False  # inside a class, its members need no `this`
    separate_members: bool = False  # a field and a method may share a name
    calls_variables: bool = True  # `name()` may mean a variable
    overloads: bool = False
    bare_calls: bool = False  # naming a method calls it
    constructors: tuple[str, ...] = ()  # "" stands for the class's own name
    inherits_constructors: bool = False
    call_member: str = ""  # that runs when an object is called


@dataclass(frozen=True, slots=True)
class Dialect:
    language: Language
    grammar: str
    queries: tuple[str, ...]
    markup: str = ""  # the kind of component file that the code lies in
    component: str = ""  # the name that such a file gives its component


_DYNAMIC = Language("", "", dynamic=True, inherits_constructors=True)
PYTHON = replace(
    _DYNAMIC,
    name="Python",
    family="python",
    has_docstrings=True,
    constructors=("__init__", "__new__"),
    call_member="__call__",
)
JAVASCRIPT = replace(_DYNAMIC, name="JavaScript", family="ecmascript", constructors=("constructor",))
TYPESCRIPT = replace(JAVASCRIPT, name="TypeScript", dynamic=False, call_member="()")
GO = Language("Go", "go")
RUST = Language("Rust", "rust", separate_members=True)
_STATIC = Language("", "", implicit_self=True, separate_members=True, overloads=True, constructors=("",))
JAVA = replace(_STATIC, name="Java", family="jvm", calls_variables=False)
KOTLIN = replace(_STATIC, name="Kotlin", family="jvm", constructors=("constructor",), call_member="invoke")
SCALA = replace(KOTLIN, name="Scala", bare_calls=True, constructors=("this",), call_member="apply")
CSHARP = replace(_STATIC, name="C#", family="csharp")
C = Language("C", "c")
CPP = replace(_STATIC, name="C++", family="c", call_member="operator()")
RUBY = replace(
    _DYNAMIC,
    name="Ruby",
    family="ruby",
    implicit_self=True,
    calls_variables=False,
    bare_calls=True,
    constructors=("initialize",),
)
PHP = replace(
    _DYNAMIC,
    name="PHP",
    family="php",
    separate_members=True,
    constructors=("__construct",),
    call_member="__invoke",
)
# Swift's initialisers are told apart by their labels, which its rules do.
SWIFT = replace(_STATIC, name="Swift", family="swift", constructors=(), call_member="callAsFunction")
DART = Language("Dart", "dart", implicit_self=True, constructors=("",), call_member="call")

_DIALECTS = {
    "py pyi pyw": Dialect(PYTHON, "python", ("python",)),
    "js jsx mjs cjs": Dialect(JAVASCRIPT, "javascript", ("ecmascript", "javascript", "jsx")),
    "ts mts cts": Dialect(TYPESCRIPT, "typescript", ("ecmascript", "typescript")),
    "tsx": Dialect(TYPESCRIPT, "tsx", ("ecmascript", "typescript", "jsx")),
    "go": Dialect(GO, "go", ("go",)),
    "rs": Dialect(RUST, "rust", ("rust",)),
    "java": Dialect(JAVA, "java", ("java",)),
    "kt kts": Dialect(KOTLIN, "kotlin", ("kotlin",)),
    "scala sc": Dialect(SCALA, "scala", ("scala",)),
    "cs": Dialect(CSHARP, "csharp", ("csharp",)),
    "c h": Dialect(C, "c", ("c",)),
    "cc cpp cxx c++ hh hpp hxx ipp": Dialect(CPP, "cpp", ("c", "cpp")),
    "rb rake": Dialect(RUBY, "ruby", ("ruby",)),
    "php": Dialect(PHP, "php", ("php",)),
    "swift": Dialect(SWIFT, "swift", ("swift",)),
    "dart": Dialect(DART, "dart", ("dart",)),
}
_BY_ENDING = {ending: dialect for endings, dialect in _DIALECTS.items() for ending in endings.split()}
_ONLY_CPP = re.compile(
    r"^[ \t]*(?:namespace[ \w:]*\s*\{|template ?<|class \w[\w ]*\s*[:{;]|public:|#include <\w+>)|\bstd::",
    re.MULTILINE,
)
_COMPONENTS = ("vue", "svelte", "astro")
_SCRIPT_LANGUAGE = re.compile(r"""<script\b(?:[^>"']|"[^"]*"|'[^']*')*?\slang=["']?(tsx|ts|typescript)\b""")
_BY_INTERPRETER = {"python": "py", "node": "js", "ruby": "rb", "php": "php"}


def dialect_of(path: str, text: str) -> Dialect | None:
    """None for a file that is not code in a language that wikigen parses."""
    stem, _, ending = path.rpartition("/")[2].rpartition(".")
    if not stem:
        first = text[:100].partition("\n")[0] if text.startswith("#!") else ""
        ending = next((ending for name, ending in _BY_INTERPRETER.items() if name in first), "")
    elif ending == "h" and _ONLY_CPP.search(text):
        ending = "hpp"
    elif is_notebook(path):
        ending = "py" if any(cell.language == "python" for cell in cells_of(text)) else ""
    elif ending in _COMPONENTS:
        return _component_dialect(path, ending, text)
    return _BY_ENDING.get(ending)


def _component_dialect(path: str, markup: str, text: str) -> Dialect:
    """That of its script. Astro's is always TypeScript, with tags among its expressions."""
    written = "tsx" if markup == "astro" else found[1] if (found := _SCRIPT_LANGUAGE.search(text)) else "js"
    script = _BY_ENDING.get(written, _BY_ENDING["ts"])
    language = replace(script.language, name=markup.title())
    *folders, stem = path.removesuffix(f".{markup}").split("/")
    name = folders[-1] if stem == "index" and folders else stem
    return replace(script, language=language, markup=markup, component=re.sub(r"[\s.:#]+", "_", name))
