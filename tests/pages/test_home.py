"""The home page: the title, the description, and the contributor's set-up."""

import re
from textwrap import dedent

import pytest

from tests.pages.support import Written, function
from tests.support.repos import Repo

SCRIPTS = '{"name": "tram", "scripts": {"test": "mocha", "build": "tsc", "dev": "vite"}}'
GO = {"go.mod": "module example.com/tram\n", "tram.go": "package tram\n\nfunc Go() {}\n"}
VENV = ["python3 -m venv .venv", ". .venv/bin/activate"]


def guide(text):
    """`[[a;b]]` on a line of its own is a block of shell."""
    return re.sub(r"\[\[(.*)\]\]", lambda m: f"```sh\n{m[1].replace(';', chr(10))}\n```", dedent(text))


def home(repo, files):
    repo.commit("Start", files)
    pages = Written(repo)
    groups = pages.text("overview", "Install, run and test").split("### ")[1:]
    return pages, {one.split()[0]: re.findall(r"^>     (.*)", one, re.MULTILINE) for one in groups}


CASES = {
    "a library's quick start is for its users": (
        {
            "package.json": SCRIPTS.replace('"dev"', '"lint"'),
            "README.md": guide("""
                # Tram
                ## Installation
                [[npm install tram]]
                ## Quick start
                [[tram /tmp/foo && cd /tmp/foo]]
                [[npm install]]
                [[npm start]]
                ## Contributing
                ### Running tests
                [[npm ci]]
                Then run `npm test`:
                [[npm test]]
                """),
        },
        {"Install": ["npm ci"], "Test": ["npm test"], "Use": ["npm install tram"]},
    ),
    "the steps go on through the next sections": (
        {
            "package.json": SCRIPTS,
            "pnpm-lock.yaml": "lockfileVersion: 9\n",
            "README.md": guide("""
                # Tram
                ## Installing from source
                ### Get the code
                [[git clone https://example.com/tram;cd tram;pnpm install]]
                ### Configure Tram
                Create an `.env` file:
                [[DATABASE_URL=url]]
                ### Build it
                [[pnpm run build]]
                ### Start it
                [[pnpm dev]]
                ## Installing with Docker
                [[docker compose up -d]]
                """),
        },
        {
            "Install": [
                *("git clone https://example.com/tram", "cd tram", "pnpm install"),
                *("DATABASE_URL=url", "pnpm run build"),
            ],
            "Run": ["pnpm dev"],
            "Test": ["pnpm run test"],
        },
    ),
    "the assets' scripts do not run a server in another language": (
        {**GO, "package.json": SCRIPTS},
        {"Install": ["go mod download"], "Test": ["go test ./..."]},
    ),
    "make install may install the program itself": (
        {**GO, "Makefile": "install:\n\tcp tram /usr/bin\nlint test: deps\n\tgo test ./...\n"},
        {"Install": ["go mod download"], "Test": ["make test"]},
    ),
    "a warning is no instruction": (
        {
            **GO,
            "Makefile": "test:\n\tgo test\ncheck:\n\tgo test\n",
            "CONTRIBUTING.md": guide("""
                # Tests
                Do not run `go test ./...` by hand. `make test` will not work. Never run this:
                [[go test -race]]
                # Checks
                Instead of `go test -v`, use `make check`.
                """),
        },
        {"Install": ["go mod download"], "Test": ["make check"]},
    ),
    "the lock file names the tool": (
        {"pyproject.toml": "[project]\n[tool.pytest.ini_options]\n", "uv.lock": "version = 1\n"},
        {"Install": ["uv sync"], "Test": ["uv run pytest"]},
    ),
    "a guide's bare command needs the environment": (
        {
            "pyproject.toml": "[project]\n[project.optional-dependencies]\ntest = ['pytest']\n",
            "CONTRIBUTING.rst": "Tests\n=====\n\n::\n\n   $ tox -e docs\n\nOr::\n\n   $ pytest\n",
        },
        {
            "Install": ["python3 -m venv .venv", ". .venv/bin/activate", "pip install -e '.[test]'"],
            "Test": ["$ pytest"],
        },
    ),
    "a block in reStructuredText ends where the item's text goes on": (
        {
            **GO,
            "README.rst": "Run locally\n===========\n\n#. Build::\n\n    go build\n\n   Then wait.\n\n"
            "See `pytest docs <https://a.example>`_.\n",
        },
        {"Install": ["go build"], "Test": ["go test ./..."]},
    ),
    "a section between two steps is a step": (
        {
            "package.json": SCRIPTS,
            "DEVELOPMENT.md": guide("""
                # Development
                ## Install
                [[npm ci]]
                ## Running locally
                ### Keys
                [[./keys]]
                ### Start
                [[npm run dev]]
                ## Build
                [[npm run build]]
                """),
        },
        {"Install": ["npm ci", "./keys"], "Run": ["npm run dev"], "Test": ["npm run test"]},
    ),
    "a quick start for development is a list, and pip needs an environment": (
        {
            "Makefile": "deps:\n\t@pip install -r a.txt\nconfig: deps\n\t./c\ninstall:\n\t./i\nrun:\n\t./r\n",
            "README.md": "# Tram\n## Quickstart\nThis is how you set up a development instance:\n\n"
            "* Configuration\n    * `make config`\n* Install it\n    * `make install`\n* Then `make run`\n",
            "CONTRIBUTING.md": guide("[[pip install -r dev.txt]]\n[[pytest]]\nAlternatively:\n[[tox]]"),
            "requirements.txt": "pytest\n",
        },
        {
            "Install": [*VENV, "make config", "make install"],
            "Run": ["make run"],
            "Test": ["pip install -r dev.txt", "pytest"],
        },
    ),
    "the environment is made in the clone, and gets the tool that tests": (
        {"CONTRIBUTING.md": guide("# Setup\n[[git clone x;cd x;pip install -e .]]\n[[tox]]")},
        {"Install": ["git clone x", "cd x", *VENV, "pip install -e .", "pip install tox"], "Test": ["tox"]},
    ),
    "a tool's environment is entered before a target needs it": (
        {
            "Makefile": "test:\n\tTERM=x pytest\n",
            "CONTRIBUTING.md": guide("# Setup\n[[uv sync]]\n[[make test]]"),
        },
        {"Install": ["uv sync", ". .venv/bin/activate"], "Test": ["make test"]},
    ),
    "of two ways only the first is taken, whatever the prompt": (
        {
            "package.json": SCRIPTS,
            "CONTRIBUTING.md": guide("""
                # Setup
                [[tram$ npm ci]]
                If you prefer Yarn:
                [[tram$ yarn install]]
                Start it with `npm run dev` or in production `npm run dev:all`.
                """),
        },
        {"Install": ["tram$ npm ci"], "Run": ["npm run dev"], "Test": ["npm run test"]},
    ),
    "a list of targets is not run whole": (
        {
            **GO,
            "Makefile": "all:\ninstall:\nrelease:\n",
            "BUILD.md": guide("# Building\n[[# Build;make;# Copy;make install;# Publish;make release]]"),
        },
        {"Install": ["# Build", "make"], "Test": ["go test ./..."]},
    ),
    "what the documentation needs does not set the project up": (
        {**GO, "CONTRIBUTING.md": guide("To build the docs:\n[[pip install -r docs.txt;mkdocs serve]]")},
        {"Install": ["go mod download"], "Test": ["go test ./..."]},
    ),
    "CMake": (
        {"CMakeLists.txt": "enable_testing()\n", "a.c": "int a() { return 1; }\n"},
        {"Install": ["cmake -B build", "cmake --build build"], "Test": ["ctest --test-dir build"]},
    ),
    "a solution": (
        {"Tram.sln": "Visual Studio\n", "src/A.cs": "class A { void B() {} }\n"},
        {"Install": ["dotnet build Tram.sln"], "Test": ["dotnet test Tram.sln"]},
    ),
    "Rake": (
        {"Gemfile": "gemspec\n", "Rakefile": "Rake::TestTask.new\n"},
        {"Install": ["bundle install"], "Test": ["bundle exec rake test"]},
    ),
    "only what CI can run anywhere": (
        {".github/workflows/ci.yml": "steps:\n- run: cargo test ${{ x }}\n- run: |\n    cargo test --all\n"},
        {"Test": ["cargo test --all"]},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_commands_are_the_contributor_s(repo, name):
    files, expected = CASES[name]
    assert home(repo, files)[1] == expected


def test_one_way_is_shown_whole_and_the_others_are_named(repo):
    text = guide("""
        # Development
        ## With Docker
        [[git clone x;make image]]
        ## As a binary
        Requirements:
        * Go 1.25

        [[git clone x;make install;make watch]]
        """)
    files = {**GO, "Makefile": "install:\nwatch:\nimage:\n", "docs/contributing/development.md": text}
    pages, commands = home(repo, files)
    assert (commands["Install"], commands["Run"]) == (["git clone x", "make install"], ["make watch"])
    assert all(words in pages.text("overview") for words in ("Go 1.25", "says more under With Docker"))
    assert pages.pages["overview"].answers["run"][0].quote == "git clone x\nmake install\nmake watch"


@pytest.mark.parametrize(("length", "shown"), [(20, 21), (70, 60)])
def test_a_long_block_is_never_cut_in_silence(repo, length, shown):
    block = ";".join(["npm ci", *(f"./step {number}" for number in range(length))])
    pages, commands = home(repo, {"package.json": SCRIPTS, "CONTRIBUTING.md": guide(f"# Setup\n[[{block}]]")})
    assert len(commands["Install"]) == shown
    assert ("It goes on for 11 lines" in pages.text("overview")) == (length == 70)


def test_a_step_that_is_told_in_words_keeps_its_place(repo):
    steps = "1. Install dependencies: `npm ci`\n2. Create a database.\n3. Seed it: `npm run build`\n"
    text = f"# Setup\n\nThe team is glad of help.\n\n{steps}4. Open a pull request.\n"
    pages, _ = home(repo, {"package.json": SCRIPTS, "CONTRIBUTING.md": text})
    shown = pages.text("overview", "Install, run and test")
    assert shown.index("npm ci") < shown.index("Create a database.") < shown.index("npm run build")
    assert "pull request" not in shown and "glad" not in shown and "says more under Setup" in shown


def test_a_script_that_is_not_defined_is_reported_and_replaced(repo):
    text = guide("# Setup\n[[npm ci;npm run seed]]\n[[npm start]]")
    pages, commands = home(repo, {"package.json": SCRIPTS, "CONTRIBUTING.md": text})
    assert commands["Run"] == ["npm run dev"]
    assert "does not define `npm run seed`" in pages.text("overview")
    assert "gives `npm start`, which is not defined" in pages.text("overview")
    assert [one.title for one in pages.pages["overview"].answers["run"]] == ["npm run dev"]


@pytest.mark.parametrize(
    "readme",
    [
        '<h1>Tram</h1>\n\n<p align="center">\n  <i>Tram plans the routes of a city.</i>\n</p>\n',
        '<div>\n    <img src="a.png">\n'
        '    Tram plans the <a href="https://a.example">routes</a> of a city.\n</div>',
        '<h3 align="center">Tram plans the routes of a city.</h3>\n',
        "# Tram\n[![ci](a.svg)](b)\nTram plans the routes of a city.\n",
        '<p><a href="a">Documentation</a> | <a href="b">Changelog</a></p>\n\n'
        "Tram plans the routes of a city.\n",
        "# Tram\n\n**This README is of the main branch.**\n\nTram plans the routes of a city.\n",
        "Show your love for Tram with a mug!\n\nTram plans the routes of a city.\n",
        "# Tram\n\nA guide can be found at [home](https://a.example).\n\nTram plans the routes of a city.\n",
    ],
)
def test_the_description_is_read_through_html_and_past_links(repo, readme):
    repo.commit(
        "Start", {"README.md": readme + "\n\n## Getting started\n\nThere is a long guide for this.\n"}
    )
    assert Written(repo).pages["overview"].summary == "Tram plans the routes of a city."


@pytest.mark.parametrize(
    ("folder", "files", "title"),
    [
        ("repo", {"go.mod": "module example.com/city/tram/v2\n", "package.json": '{"name": "ui"}'}, "tram"),
        ("v2", {"package.json": '{"name": "root"}', "README.md": "<h1>Tram Planner</h1>\n"}, "Tram Planner"),
        ("trams", {"package.json": SCRIPTS}, "trams"),
        ("repo", {"README.md": "# How to work with all of this\n"}, "repo"),
    ],
)
def test_a_name_that_says_nothing_gives_way_to_the_project_s_own(tmp_path, folder, files, title):
    repo = Repo(tmp_path / folder)
    repo.commit("Start", {**files, "a.py": function("a"), "b.py": function("b")})
    pages = Written(repo)
    assert pages.outline.title == title
    assert [part.slug for part in pages.outline.subsystems] == [folder]


@pytest.mark.parametrize(
    ("command", "is_undefined"),
    [
        ("npm run seed", True),
        ("yarn run start", True),
        ("yarn run eslint", False),
        ("bun run index", False),
        ("npm run --silent build", False),
        ("pnpm run seed -r", False),
    ],
)
def test_a_command_is_called_undefined_only_if_it_is_sure_to_fail(repo, command, is_undefined):
    text = guide(f"# Setup\n[[npm ci;{command}]]")
    pages, _ = home(repo, {"package.json": SCRIPTS, "CONTRIBUTING.md": text})
    assert bool(re.search("not define", pages.text("overview"))) == is_undefined


def test_a_lead_is_quoted_as_it_is_written(repo):
    text = guide("# Setup\n\nInstall what `Tram::Line` needs:\n\n[[npm ci]]")
    pages, _ = home(repo, {"package.json": SCRIPTS, "CONTRIBUTING.md": text})
    assert "`Tram::Line` needs:" in pages.text("overview")


def test_the_first_choice_of_a_menu_may_be_two_commands(repo):
    text = guide("# Setup\n[[# Get going;npm ci && npm test;# Lint;npm run lint;# Docs;npm run docs]]")
    _, commands = home(repo, {"package.json": SCRIPTS, "CONTRIBUTING.md": text})
    assert "npm ci && npm test" in [line for lines in commands.values() for line in lines]


def test_a_solution_s_name_is_one_word_to_the_shell(repo):
    _, commands = home(repo, {"Tram Lines.sln": "Global\n", "Line.cs": "class Line { void Go() {} }\n"})
    assert commands["Test"] == ["dotnet test 'Tram Lines.sln'"]
