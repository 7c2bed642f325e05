"""What a file is for, and whether it is worth reading, as far as its path or its own text tells.

`layout.py` corrects a folder's name by the rest of the commit. A deleted file has only its path to go by.
"""

import re
from functools import lru_cache

from wikigen.git.generated import has_generated_header, has_generated_name
from wikigen.model.files import Role

MAX_FILE_BYTES = 5_000_000
_INSTALLED = re.compile(r"(^|/)(node_modules|bower_components|site-packages|\.yarn|\.?venv)/")
_VENDORED = re.compile(r"(^|/)(_?vendor|_?vendored|third[_-]?party|Pods|Godeps|Carthage)/")
_TEST_FOLDER = re.compile(
    r"(^|/)(tests?|__tests__|__mocks__|test[_-]?data|fixtures|e2e|cypress|benches|benchmarks?"
    r"|[\w.-]+[._-][Tt]ests|[\w.-]+\.(\w*Tests|Test|Specs|Benchmarks)|([Uu]nit|[Ii]ntegration|[Ff]unctional)Tests?"
    r"|\w+UITests)/|^(testing|spec|Tests)/"
    # The source sets of Gradle, Maven and sbt.
    r"|(^|/)src/([a-z]\w*Test|test[A-Z]\w*|it|jmh)/(java|kotlin|scala|groovy|resources)/"
)
_TEST_NAME = re.compile(
    r"(^|/)(test_[^/]*\.\w+|conftest\.py|tests?\.(py|rs))$|(_test|_tests|_spec|\.test|\.spec)\.\w+$"
    r"|^tests?\.[cm]?[jt]sx?$"  # Deeper down, a file of this name may serve the route `/test`.
    r"|\.(cy|e2e|e2e-spec|test-d)\.[cm]?[jt]sx?$|[a-z](Test|Tests|Spec|Suite)\.(java|kt|scala|cs|php)$"
    r"|[a-z]Tests\.swift$"
)
# `com/example/` and the like are package names, not folders of examples.
_EXAMPLE = re.compile(r"(^|/)(?<!com/)(?<!org/)_?(examples?|samples?|demos?)/")
# Below these a build tool or a framework takes every file for the product. Folders and files there are
# named for the business, which may deal in samples, tests and vendors.
_SOURCE_ROOT = re.compile(
    r"(?:^|/)(?:src/(?:main|[a-z]\w*Main)/(?:java|kotlin|scala|groovy)/"
    r"|app/(?:models|controllers|helpers|jobs|mailers|channels|services|policies|serializers)/(?=.*\.rb$)"
    r"|app/(?:Http|Models|Console|Jobs|Policies|Services)/(?=.*\.php$)"
    r"|app/(?=(?:(?!__tests__/).)*(?<=/)(?:page|layout|route|loading|error|not-found)\.[jt]sx?$)"
    r"|src/routes/(?=(?:.*/)?\+(?:page|layout|server|error)(?:@[^/.]*)?(?:\.server)?\.(?:svelte|[jt]s)$))"
)
# `NOTES.txt` is Helm's.
_TEMPLATE_ROOT = re.compile(
    r"(?:^|/)(?:templates|jinja2|[Vv]iews|Pages)/(?!NOTES\.txt)(?=.*\.(?:html?|txt|xml|jinja2?|j2|erb|haml|slim|jbuilder"
    r"|blade\.php|twig|cshtml|razor|tmpl|gohtml|tpl|ejs|pug|hbs|njk|liquid|ftlh?|jsp)$)"
)
# Laravel copies the views of packages here.
_PUBLISHED_VIEWS = re.compile(r"(^|/)resources/views/vendor/")
_DOC = re.compile(
    # Compiled code in `doc/` is a package that makes documentation.
    r"\.(md|mdx|markdown|qmd|[Rr]md|rst|rdoc|adoc|asciidoc)$|^(docs?|documentation)/(?!.*\.(go|rs|java)$)"
    r"|(^|/)(README|CHANGES|CHANGELOG|HISTORY|NEWS|AUTHORS|CONTRIBUTING|LICEN[CS]E|COPYING|NOTICE)(\.txt)?$"
)
_YAML_NOTE = re.compile(
    r"(^|/)(release-?notes/notes|changelogs/fragments|\.changes|changes/unreleased)/.+\.ya?ml$"
)
_SUPPORT = re.compile(
    r"(^|/)\.[^/]+|\.(json|jsonc|ya?ml|toml|ini|cfg|conf|xml|txt|csv|in|mod|gradle|gradle\.kts|properties)$"
    r"|(^|/)(Makefile|Dockerfile|Gemfile|Rakefile|[Jj]ustfile|setup\.py|noxfile\.py|[\w.-]+\.config\.[cm]?[jt]s)$"
    r"|(^|/)Package(@[\w.-]+)?\.swift$"
    r"|(^|/)((flake|shell|devenv)\.nix|GNUmakefile|(Container|Earth|Jenkins|Pip|Proc|Tilt)file|CODEOWNERS"
    r"|(gradlew|mvnw)(\.bat|\.cmd)?|go\.work|(BUILD|MODULE|WORKSPACE)\.bazel|[\w.-]+\.(mk|[Dd]ockerfile)"
    r"|Dockerfile\.(dev|prod|test|ci|debug|release|alpine))$"
)
_README = re.compile(r"(^|/)readme(\.(md|mdx|markdown|rst|adoc|txt))?$", re.IGNORECASE)
_BUNDLE_ENDINGS = (".js", ".mjs", ".cjs", ".css")
_MINIFIED_LINE = 500


@lru_cache(1 << 15)
def role_of(path: str) -> Role:
    if root := _TEMPLATE_ROOT.search(path):
        return _role_by_name(path[: root.end()])
    if root := _SOURCE_ROOT.search(path):
        ending = path.rpartition("/")[2].rpartition(".")[2]
        return _role_by_name(f"{path[: root.end()]}file.{ending}")
    return _role_by_name(path)


def _role_by_name(path: str) -> Role:
    rules: tuple[tuple[re.Pattern[str], Role], ...] = (
        (_TEST_FOLDER, "test"),
        (_TEST_NAME, "test"),
        (_EXAMPLE, "example"),
        (_DOC, "doc"),
        (_YAML_NOTE, "doc"),
        (_SUPPORT, "support"),
    )
    return next((role for pattern, role in rules if pattern.search(path)), "product")


def is_yaml_note(path: str) -> bool:
    """Whether it is the release note of one change, as reno and changie keep them."""
    return bool(_YAML_NOTE.search(path)) and role_of(path) == "doc"


def is_readme(path: str) -> bool:
    return bool(_README.search(path))


def skipped_for_name(path: str) -> str | None:
    """Why a file is not read, where its path says so."""
    if _INSTALLED.search(path) or _is_vendored(path):
        return "vendored"
    if has_generated_name(path):
        return "generated"
    if re.search(r"[.-]min\.(js|mjs|css)$", path):
        return "minified"
    return "binary" if path.endswith((".svg", ".pdf", ".eps")) else None


def _is_vendored(path: str) -> bool:
    if not (folder := _VENDORED.search(path)):
        return False
    root = _TEMPLATE_ROOT.search(path) or _SOURCE_ROOT.search(path)
    is_own = root and root.start() < folder.start() and folder[2] in ("vendor", "Pods")
    return not is_own or bool(_PUBLISHED_VIEWS.search(path))


def skipped_for_content(path: str, text: str, is_handwritten: bool = False) -> str | None:
    if text.startswith("version https://git-lfs.github.com/spec/"):
        return "LFS pointer"
    if not is_handwritten and has_generated_header(path, text):
        return "generated"
    if path.endswith(_BUNDLE_ENDINGS) and len(text) > 2 * _MINIFIED_LINE:
        # One long line of data does not make a file minified; long lines full of statements do.
        long_lines = "".join(line for line in text.split("\n") if len(line) > _MINIFIED_LINE)
        if (
            len(long_lines) > 0.8 * len(text)
            and long_lines.count(";") + long_lines.count("}") > len(long_lines) / 200
        ):
            return "minified"
    return None
