import pytest

from wikigen.text.dependencies import dependencies_in, line_naming

MANIFESTS = [
    ("web/package.json", '{"dependencies": {"a": "1"}, "devDependencies": {"@b/c": "2"}}', "npm:a npm:@b/c"),
    ("composer.json", '{"require": {"a/b": "^1"}}', "composer:a/b"),
    (
        "requirements/dev.txt",
        "# old\n-r base.txt\nA_b[x]>=1\nc\nhttps://example.com/d.zip\n",
        "pypi:a-b pypi:c",
    ),
    ("requirements.txt", "a==1\n    # via b\n", ""),
    (
        "pyproject.toml",
        '[project]\ndependencies = ["a>1"]\n[dependency-groups]\nd = ["b", {x = 1}]',
        "pypi:a pypi:b",
    ),
    ("pyproject.toml", '[tool.poetry.dependencies]\npython = "3"\na = "1"', "pypi:a"),
    ("setup.py", "setup(name='x', install_requires=['a[b]>1',\n 'c'])", "pypi:a pypi:c"),
    ("setup.cfg", "[options]\ninstall_requires =\n    a>1\nzip_safe = no\n", "pypi:a"),
    ("Pipfile", '[packages]\na = "*"', "pypi:a"),
    ("Cargo.toml", '[dependencies]\na = "1"\n[target.unix.dependencies]\nb = "1"', "cargo:a cargo:b"),
    ("pubspec.yaml", "name: x\ndependencies:\n  a: ^1\n  b:\n    sdk: c\nother:\n  d: 1\n", "pub:a pub:b"),
    ("go.mod", "require (\n\tx.io/a v1.0.0\n\tx.io/b v1.0.0 // indirect\n)\n", "go:x.io/a"),
    ("Gemfile", "gem 'a', '~> 1'\n# gem 'b'\n", "gem:a"),
    ("pom.xml", "<dependency>\n<groupId>g</groupId>\n<artifactId>a</artifactId></dependency>", "maven:g:a"),
    ("build.gradle.kts", 'dependencies {\n    implementation("g:a:1")\n}', "maven:g:a"),
    ("App.csproj", '<PackageReference Include="A.B" Version="1" />', "nuget:A.B"),
]


@pytest.mark.parametrize(("path", "text", "expected"), MANIFESTS)
def test_each_format_gives_its_direct_dependencies(path, text, expected):
    assert dependencies_in(path, text) == set(expected.split())


def test_a_broken_manifest_is_not_an_empty_one():
    assert dependencies_in("package.json", '{"dependencies": {') is None
    assert dependencies_in("notes.txt", "a\n") is None


def test_a_name_is_found_in_its_own_spelling():
    assert line_naming("pypi:a-b", "a-b-c==1\nA_b>=2\n") == 2
