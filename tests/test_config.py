import pytest

from wikigen import UsageError
from wikigen.config import RepositorySettings, Settings, user_settings, with_repository_files


def test_flags_win_over_variables_over_the_config_file_over_the_repository(tmp_path, monkeypatch):
    config = tmp_path / "team.toml"
    config.write_text('title = "config"\nlanguage = "config"\nstyle = "config"\n')
    monkeypatch.setenv("WIKIGEN_TITLE", "variable")
    monkeypatch.setenv("WIKIGEN_LANGUAGE", "variable")
    own = 'title = "own"\nlanguage = "own"\nstyle = "own"\nexclude = ["own"]\n'
    settings = with_repository_files(user_settings({"title": "flag"}, config), {"wikigen.toml": own})
    warnings = list(settings.warnings)
    chosen = (settings.title, settings.language, settings.style, settings.exclude)
    assert (chosen, warnings) == (("flag", "variable", "config", ("own",)), [])


def test_a_variable_lists_with_commas(monkeypatch):
    monkeypatch.setenv("WIKIGEN_EXCLUDE", "secrets/, *.sql,")
    assert user_settings({}).exclude == ("secrets/", "*.sql")


def test_an_empty_config_file_sets_nothing(tmp_path):
    (tmp_path / "team.toml").touch()
    assert user_settings({}, tmp_path / "team.toml") == user_settings({})


def test_pyproject_is_read_from_its_tool_table():
    text = '[project]\nname = "x"\n[tool.wikigen]\nreading-path = ["a.py"]\n'
    assert with_repository_files(user_settings({}), {"pyproject.toml": text}).reading_path == ("a.py",)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_config_file_as_editors_save_it(tmp_path, encoding):
    (tmp_path / "team.toml").write_bytes('title = "Café"\r\nkept = "backup"\r\n'.encode(encoding))
    settings = user_settings({}, tmp_path / "team.toml")
    assert (settings.title, settings.kept) == ("Café", tmp_path / "backup")


@pytest.mark.parametrize("key", sorted(set(Settings.model_fields) - set(RepositorySettings.model_fields)))
def test_a_repository_may_not_choose_servers_models_or_outside_paths(key):
    settings = with_repository_files(user_settings({}), {"wikigen.toml": f'{key} = "http://127.0.0.1:9"'})
    [warning] = settings.warnings
    assert getattr(settings, key) == getattr(Settings(), key)
    assert f"`{key}` was ignored" in warning


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('titel = "x"', "did you mean `title`"),
        ('exclude = "secrets/"', "`exclude` in wikigen.toml: input should be a list"),
        ('tracker = "javascript:alert({id})"', "http"),
        ('team_pages = "../elsewhere"', "inside the repository"),
        ("title = ", "not valid TOML"),
    ],
)
def test_a_wrong_setting_is_named(text, said):
    with pytest.raises(UsageError, match=said):
        with_repository_files(user_settings({}), {"wikigen.toml": text})


def test_a_password_in_an_address_is_refused_without_being_shown():
    with pytest.raises(UsageError, match="NEO4J_PASSWORD") as refused:
        user_settings({"neo4j": "bolt://neo4j:open-sesame@localhost:7687"})
    assert "open-sesame" not in str(refused.value)
