"""Where no guide gives a command: what build files define, what a manifest implies, and what CI runs."""

import re
import shlex
from collections.abc import Iterator, Sequence

from wikigen.model.files import Snapshot, SourceFile
from wikigen.pages.quotes import FileExcerpt
from wikigen.pages.setup.shell import Shell
from wikigen.pages.setup.steps import SetupStep, Task
from wikigen.text.manifests import read_manifest, value_at
from wikigen.text.recipes import is_ci_file, node_tool, read_ci_commands

_USUAL = "the usual command, given this"
_RECIPES: dict[Task, tuple[str, ...]] = {
    "install": ("setup", "bootstrap", "devenv", "dev-setup", "install", "deps"),
    "run": ("dev", "run", "serve", "start", "watch"),
    "test": ("test", "tests", "unittest", "check"),
}
_MANIFESTS = {
    "Python": ("pyproject.toml", "setup.py", "Pipfile", "requirements.txt", "tox.ini", "pytest.ini"),
    "JavaScript": ("package.json",), "TypeScript": ("package.json",), "TSX": ("package.json",),
    "C": ("CMakeLists.txt",), "C++": ("CMakeLists.txt",), "Swift": ("Package.swift",), "Elixir": ("mix.exs",),
    "Scala": ("build.sbt",), "Dart": ("pubspec.yaml",),
    "Go": ("go.mod",), "Rust": ("Cargo.toml",), "Ruby": ("Gemfile",), "PHP": ("composer.json",),
    "Java": ("pom.xml", "build.gradle", "build.gradle.kts"), "Kotlin": ("build.gradle.kts", "build.gradle"),
}  # fmt: skip
# By manifest: the commands that install and that test.
_CUSTOMS = {
    "go.mod": ("go mod download", "go test ./..."),
    "Cargo.toml": ("cargo build", "cargo test"),
    "CMakeLists.txt": ("cmake -B build\ncmake --build build", ""),
    "Package.swift": ("swift build", "swift test"),
    "mix.exs": ("mix deps.get", "mix test"),
    "build.sbt": ("sbt compile", "sbt test"),
    "pubspec.yaml": ("dart pub get", "dart test"),
    "Gemfile": ("bundle install", ""),
    "composer.json": ("composer install", ""),
    "pom.xml": ("mvn compile", "mvn test"),
    "build.gradle": ("gradle assemble", "gradle test"),
    "build.gradle.kts": ("gradle assemble", "gradle test"),
}
# By manifest and task, where the manifest alone does not tell: a file, what it must say, and the command.
_SIGNS: dict[tuple[str, Task], tuple[tuple[str, str, str], ...]] = {
    ("Gemfile", "test"): (
        (".rspec", r"\S.*", "bundle exec rspec"),
        ("bin/rails", r"\S.*", "bin/rails test"),
        ("Rakefile", r".*(?:TestTask\.|task\W+test\b).*", "bundle exec rake test"),
    ),
    ("Gemfile", "run"): (("bin/rails", r"\S.*", "bin/rails db:prepare\nbin/rails server"),),
    ("composer.json", "test"): (("composer.json", '"phpunit/phpunit".*', "vendor/bin/phpunit"),),
    ("composer.json", "run"): (("artisan", r"\S.*", "php artisan serve"),),
    ("CMakeLists.txt", "test"): (
        ("CMakeLists.txt", r"(?i)enable_testing\(.*|include\(CTest\)", "ctest --test-dir build"),
    ),
    ("Cargo.toml", "run"): (("src/main.rs", r"fn main\(.*", "cargo run"),),
    ("go.mod", "run"): (("main.go", r"(?m)^func main\(.*", "go run ."),),
}
_WRAPPERS = {"mvn": "mvnw", "gradle": "gradlew"}
_GROUPS = ("dev", "tests", "test", "testing")
_REQUIREMENTS = ("requirements-{}.txt", "requirements_{}.txt", "{}-requirements.txt", "requirements/{}.txt")
_SIGN = re.compile(r'(?m)^(?:\[(?:project|package|workspace|tool\.poetry)\]|module .*)|"name": *"[^"\n]*"')
_SOLUTION = re.compile(r"\.(?:slnx?|csproj)$")
_PYTEST = ("pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini")


class Implied:
    def __init__(self, snapshot: Snapshot, shell: Shell, languages: Sequence[str]) -> None:
        """`languages` are the product's, the main one first."""
        self._snapshot, self._shell = snapshot, shell
        # A `package.json` beside a server in another language only builds its assets.
        names = (name for language in (*languages, *_MANIFESTS) for name in _MANIFESTS.get(language, ()))
        manifests = sorted(filter(None, map(shell.file, names)), key=_only_builds_assets)
        solutions = (shell.file(path.rpartition("/")[2]) for path in snapshot.files if _SOLUTION.search(path))
        self._solution = next(filter(None, solutions), None) if "C#" in languages[:1] else None
        self._manifest = None if self._solution else next(iter(manifests), None)
        self._name = self._manifest.path.rpartition("/")[2] if self._manifest else ""

    def steps(self, task: Task, is_guided: bool = False) -> list[SetupStep]:
        """`is_guided` says that a guide's commands come before or after, so that no wrapper is assumed."""
        found = [*self._recipes(task), *self._usual(task, is_guided)]
        return (found or (self.ci_tests() if task == "test" else []))[:1]

    def ci_tests(self) -> list[SetupStep]:
        files = [file for path, file in self._snapshot.files.items() if is_ci_file(path)]
        files.sort(key=lambda file: not re.search(r"\b(ci|tests?|main|build)\.", file.path))
        return [
            SetupStep(FileExcerpt("code", file.path, one.line, one.text, file.path), "as CI runs them")
            for file in files
            for one in read_ci_commands(file)
            # A variable of the CI has no value on a contributor's machine.
            if "$" not in one.text
            and any(c.purpose == "test" and not self._shell.lacks(c) for c in self._shell.commands(one.text))
        ]

    def _recipes(self, task: Task) -> Iterator[SetupStep]:
        for path, recipes in sorted(self._shell.recipes.items(), key=lambda pair: pair[0].endswith(".json")):
            is_script = path.endswith("package.json")
            if is_script and (self._name != "package.json" or task == "install"):
                continue
            by_name = {one.name: one for one in recipes if not one.runner.startswith("tox")}
            for recipe in filter(None, map(by_name.get, _RECIPES.get(task, ()))):
                head, _, body = recipe.text.partition("\n")
                purposes = {one.purpose for one in self._shell.commands(re.sub(r"(?m)^\s*[@-]", "", body))}
                # `make install` often puts the program on the system, and `check` may only lint.
                is_other = recipe.name in ("install", "check", "watch") and task not in purposes
                if not is_other and "no test specified" not in head:
                    passage = FileExcerpt("code", path, recipe.line, head, path)
                    yield SetupStep(passage, "defined here", derived=recipe.command)

    def _usual(self, task: Task, is_guided: bool) -> Iterator[SetupStep]:
        shell, manifest = self._shell, self._manifest
        if self._solution and task != "run":
            name = shlex.quote(self._solution.path.rpartition("/")[2])
            yield _given(self._solution, f"dotnet {'test' if task == 'test' else 'build'} {name}")
        if not manifest:
            return
        for name, sign, command in _SIGNS.get((self._name, task), ()):
            if (file := shell.file(name)) and re.search(sign, file.text):
                yield _given(file, command, sign)
        if self._name in _MANIFESTS["Python"]:
            yield from self._python(manifest, task, is_guided)
        elif self._name == "package.json":
            if task == "install":
                yield _given(manifest, f"{node_tool(manifest, shell.paths)} install")
        elif task != "run" and (command := _CUSTOMS[self._name][task == "test"]):
            tool, _, rest = command.partition(" ")
            is_wrapped = tool in _WRAPPERS and shell.has(_WRAPPERS[tool])
            yield _given(manifest, f"./{_WRAPPERS[tool]} {rest}" if is_wrapped else command)

    def _python(self, manifest: SourceFile, task: Task, is_guided: bool) -> Iterator[SetupStep]:
        shell = self._shell
        project = read_manifest(manifest) if self._name == "pyproject.toml" else {}
        tools = (
            ("uv", shell.has("uv.lock") or value_at(project, "tool", "uv") is not None),
            ("poetry", value_at(project, "tool", "poetry") is not None),
            ("pipenv", shell.has("Pipfile")),
        )
        tool = next((name for name, is_used in tools if is_used), "")
        run = f"{tool} run " if tool and not is_guided else ""
        django = shell.file("manage.py")
        if task == "install" and (command := self._python_install(project, tool, is_guided)):
            yield _given(manifest, command)
        elif task == "run" and django:
            yield _given(django, f"{run}python manage.py migrate\n{run}python manage.py runserver")
        elif task == "run" and (flask := shell.file(".flaskenv")):
            yield _given(flask, f"{run}flask run")
        elif task == "test":
            sign = r"(?m)^\[(?:tool[.:])?pytest.*"
            for file in filter(None, map(shell.file, _PYTEST)):
                if re.search(sign, file.text):
                    yield _given(file, f"{run}pytest" if run else "python -m pytest", sign)
            if django:
                yield _given(django, f"{run}python manage.py test")
            if tox := shell.file("tox.ini"):
                yield _given(tox, "tox -e py")
            if tests := shell.file("tests.py"):
                yield _given(tests, f"{run}python -m unittest tests")
            for path, file in self._snapshot.files.items():
                if re.search(r"(?:^|/)test_\w+\.py$", path):
                    yield _given(file, f"{run}python -m pytest", r"def test.*")
                    break

    def _python_install(self, project: dict[str, object], tool: str, is_guided: bool) -> str:
        extras = [name for name in _GROUPS if value_at(project, "project", "optional-dependencies", name)]
        groups = [name for name in _GROUPS if value_at(project, "dependency-groups", name)]
        if tool == "uv":
            usual = value_at(project, "tool", "uv", "default-groups") or ["dev"]
            more = [f"--group {name}" for name in groups if isinstance(usual, list) and name not in usual]
            command = " ".join(["uv sync", *more, *(f"--extra {name}" for name in extras)])
            return f"{command}\n. .venv/bin/activate" if is_guided else command
        if tool:
            return "poetry install" if tool == "poetry" else "pipenv install --dev"
        wanted = []
        if "project" in project or self._shell.has("setup.py"):
            wanted.append(f"-e '.[{','.join(extras)}]'" if extras else "-e .")
        lists = ["requirements.txt", *(form.format(name) for name in _GROUPS for form in _REQUIREMENTS)]
        wanted += [f"-r {name}" for name in lists if self._shell.has(name)]
        wanted += [f"--group {name}" for name in groups]
        # Older versions of pip do not know dependency groups.
        upgrade = ["pip install --upgrade pip"] if groups else []
        steps = ["python3 -m venv .venv", ". .venv/bin/activate", *upgrade, f"pip install {' '.join(wanted)}"]
        return "\n".join(steps) if wanted else ""


def _only_builds_assets(manifest: SourceFile) -> bool:
    if not manifest.path.endswith("package.json"):
        return False
    package = read_manifest(manifest)
    keys = (("main",), ("exports",), ("bin",), ("workspaces",), ("scripts", "start"), ("scripts", "test"))
    return not any(value_at(package, *key) for key in keys)


def _given(file: SourceFile, command: str, sign: str = "") -> SetupStep:
    """A customary command, with the line of the file that implies it."""
    found = re.search(sign or _SIGN, file.text) or re.search(r"\S.{0,200}", file.text)
    line = file.text.count("\n", 0, found.start()) + 1 if found else 1
    passage = FileExcerpt("code", file.path, line, found[0] if found else "", file.path)
    return SetupStep(passage, _USUAL, derived=command)
