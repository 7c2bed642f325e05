"""Which folders are the product's own although they are called `vendor`, `samples` or `test`.

Roles are needed before any code is parsed, so imports are only recognised here, by their text.
"""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from wikigen.git.roles import role_of, skipped_for_name
from wikigen.model.files import Role

_SUPPLIER_NAMES = ("vendor", "Pods")
_EXAMPLE_NAMES = ("example", "examples", "sample", "samples", "demo", "demos")
# `tests` is not among them: commands that seed a database import the tests' factories.
_TEST_NAMES = ("test", "fixtures", "benchmark", "benchmarks")
_MANIFESTS = (
    "package.json", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml", "composer.json", "Gemfile",
    "Podfile", "deno.json", "pom.xml", "build.gradle", "CMakeLists.txt",
)  # fmt: skip
_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".vue", ".svelte", ".astro")
_CODE = (*_SCRIPTS, ".py", ".go", ".cs", ".php", ".rb", ".rs", ".java", ".kt", ".swift", ".dart")

_COPIED_FILE = re.compile(
    r"(^|/)(LICEN[CS]E|COPYING|NOTICE)[^/]*$|\.(dist|egg)-info/|[.-]min\.(js|css)$|\.(h|m|xcconfig|podspec)$"
    r"|(^|/)(vendor\.txt|modules\.txt|autoload\.php|Manifest\.lock|package\.json|composer\.json|Cargo\.toml)$"
)
_COPIED_TEXT = re.compile(
    r"^__version__\b|@license\b|\b(vendored|vendoring|(copied|taken) from)\b", re.IGNORECASE | re.MULTILINE
)
_COPYRIGHT = re.compile(r"copyright\b[^a-z\n]*(?:c\)[^a-z\n]*)?([a-z]+)", re.IGNORECASE)
_NAMED_FOR_VENDORS = re.compile(r"vendors?(?![.-](js|css|bundle)|\.\w+$)[^/]*$", re.IGNORECASE)
_ROUTE_FILE = re.compile(r"(page|route)\.[jt]sx?|\+(page|server)\b.*")
_TEMPLATE_SYNTAX = re.compile(r"\{%|\{\{")

_SCRIPT_IMPORT = re.compile(r"""\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']""")
_PYTHON_IMPORT = re.compile(r"^[ \t]*(?:from ([\w.]+) import \(?\s*(\w*)|import ([\w.]+))", re.MULTILINE)
_GO_IMPORT = re.compile(r'^(?:import)?[ \t]+(?:[\w.]+ )?"([\w./-]+)"', re.MULTILINE)
_GO_MODULE = re.compile(r"^module\s+(\S+)", re.MULTILINE)
_ALIAS = re.compile(r"^(?:[@~#]{1,2}/|\$(?=lib/))")


def doubtful_folders(paths: Collection[str]) -> set[str]:
    """The folders called `vendor` or `Pods` in which no package manager has left a trace."""
    projects = _projects(paths)
    held = _folders_named(_SUPPLIER_NAMES, (path for path in paths if skipped_for_name(path) == "vendored"))
    return {
        folder
        for folder, inside in held.items()
        if posixpath.dirname(folder) not in projects
        and not skipped_for_name(posixpath.dirname(folder) + "/")
        and any(path.endswith(_CODE) for path in inside)
        and not any(_COPIED_FILE.search(path) for path in inside)
    }


def own_folders(doubtful: set[str], texts: Mapping[str, str]) -> set[str]:
    """Those of the doubtful folders that the project wrote."""
    if not doubtful:
        return set()
    held = _folders_named(_SUPPLIER_NAMES, texts)
    prefixes = tuple(f"{folder}/" for folder in doubtful)
    rest = {path: text for path, text in texts.items() if not path.startswith(prefixes)}
    holders = {name for path, text in rest.items() if path.endswith(_CODE) for name in _holders(text)}
    return {
        folder
        for folder in doubtful & held.keys()
        if not any(
            _COPIED_TEXT.search(texts[path]) or _holders(texts[path]) - holders for path in held[folder]
        )
        and _belongs(folder, held[folder], texts)
    }


def _holders(text: str) -> set[str]:
    """The first word of the name in each copyright line of the header."""
    return set(_COPYRIGHT.findall(text[:1000]))


def _belongs(folder: str, inside: list[str], texts: Mapping[str, str]) -> bool:
    names = {posixpath.basename(path) for path in inside}
    if folder.endswith("Pods") or _is_route(folder, inside) or {"apps.py", "models.py"} <= names:
        return True
    if any(name.endswith(_CODE) and _NAMED_FOR_VENDORS.match(name) for name in names):
        return True
    if role_of(f"{folder}/") == "test":
        return any(role_of(name) == "test" for name in names)
    if any(name.endswith(".py") for name in names):
        return _is_imported(folder, texts)
    # Scripts import the libraries that were copied in too, but such a library never imports the project.
    targets = (target for path in inside for target in _imports(path, texts))
    return any(not _leads_into(folder, target) for target in targets)


def roles_of(texts: Mapping[str, str], root: str | None = None) -> dict[str, Role]:
    """The role of each file of a commit. The `root` of a wiki may be called `examples` and be the product."""
    texts = {path.removeprefix(f"{root}/") if root else path: text for path, text in texts.items()}
    projects = _projects(texts)
    held = _folders_named((*_EXAMPLE_NAMES, *_TEST_NAMES, "tests"), texts)
    own = {folder for folder, inside in held.items() if _is_shipped(folder, inside, texts, projects)}
    roles = {path: role_of(without(own, path)) for path in texts}
    for path, role in roles.items():
        # Mail is often written in Markdown.
        if role == "doc" and "/templates/" in path and _TEMPLATE_SYNTAX.search(texts[path]):
            roles[path] = role_of(posixpath.dirname(path) + "/")
        # A site may have a Django app that is called `docs`.
        elif role == "doc" and path.endswith(".py") and f"{path.partition('/')[0]}/models.py" in texts:
            roles[path] = role_of(f"app/{path.partition('/')[2]}")
    return {f"{root}/{path}" if root else path: role for path, role in roles.items()}


def _is_shipped(folder: str, inside: list[str], texts: Mapping[str, str], projects: set[str]) -> bool:
    parent, name = posixpath.split(folder)
    if role_of(f"{parent}/") != "product" or folder in projects:
        return False
    if _is_route(folder, inside):
        return True
    if name in _EXAMPLE_NAMES:
        is_package = {f"{parent}/__init__.py", f"{folder}/__init__.py"} <= texts.keys()
        if is_package or (f"{folder}/mod.rs" in texts and "src" in parent.split("/")):
            return True
    elif name not in _TEST_NAMES or parent in projects:
        return False
    # Beside a manifest, only Go keeps packages of the product: elsewhere, scripts import the examples.
    endings = (".go",) if parent in projects else _CODE
    return any(path.endswith(endings) for path in inside) and _is_imported(folder, texts)


def _is_route(folder: str, inside: list[str]) -> bool:
    above = folder.split("/")[:-1]
    if "pages" in above:  # every file there is a route, so tests are kept elsewhere
        return any(
            path.endswith(_SCRIPTS) and role_of(without({folder}, path)) == "product" for path in inside
        )
    is_routed = "app" in above or "routes" in above
    return is_routed and any(_ROUTE_FILE.fullmatch(posixpath.basename(path)) for path in inside)


def _is_imported(folder: str, texts: Mapping[str, str]) -> bool:
    """Whether the product imports from the folder. Its stories and its helpers for tests do not count."""
    name = posixpath.basename(folder)
    return any(
        _leads_into(folder, target)
        for path, text in texts.items()
        if path.endswith(_CODE)
        and name in text
        and not path.startswith(f"{folder}/")
        and role_of(path) == "product"
        and not re.search(r"test|mock|stories", path, re.IGNORECASE)
        for target in _imports(path, texts)
    )


def _imports(path: str, texts: Mapping[str, str]) -> Iterator[str]:
    """The paths that a file may import of the project. A leading `*/` stands for any folder."""
    folder, text = posixpath.dirname(path), texts[path]
    if path.endswith(_SCRIPTS):
        for spec in _SCRIPT_IMPORT.findall(text):
            if spec.startswith("."):
                yield posixpath.normpath(posixpath.join(folder, spec))
            elif _ALIAS.match(spec):
                yield _ALIAS.sub("*/", spec)
    elif path.endswith(".py"):
        for package, name, whole in _PYTHON_IMPORT.findall(text):
            dots = len(package) - len(package.lstrip("."))
            names = (whole or f"{package}.{name}").strip(".").split(".")
            yield posixpath.normpath(posixpath.join(folder if dots else "*", *[".."] * (dots - 1), *names))
    elif path.endswith(".go") and (module := _GO_MODULE.search(texts.get("go.mod", ""))):
        prefix = f"{module[1]}/"
        yield from (spec.removeprefix(prefix) for spec in _GO_IMPORT.findall(text) if spec.startswith(prefix))


def _leads_into(folder: str, target: str) -> bool:
    if not target.startswith("*/"):
        return f"{target}/".startswith(f"{folder}/")
    names = folder.split("/")
    return any(f"{target}/".startswith("/".join(["*", *names[start:], ""])) for start in range(len(names)))


def without(folders: Collection[str], path: str) -> str:
    """The path with a neutral name for each of these folders, so that their own names do not count."""
    if not folders:
        return path
    names = path.split("/")
    return "/".join(
        "folder" if "/".join(names[: depth + 1]) in folders else name for depth, name in enumerate(names)
    )


def _projects(paths: Iterable[str]) -> set[str]:
    """The root, and each folder that has a manifest."""
    return {""} | {folder for folder, name in map(posixpath.split, paths) if name in _MANIFESTS}


def _folders_named(wanted: Collection[str], paths: Iterable[str]) -> dict[str, list[str]]:
    """Each folder of one of these names, with the files below it."""
    held: dict[str, list[str]] = {}
    for path in paths:
        names = path.split("/")
        for depth, name in enumerate(names[:-1]):
            if name in wanted:
                held.setdefault("/".join(names[: depth + 1]), []).append(path)
    return held
