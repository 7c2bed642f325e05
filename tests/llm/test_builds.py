"""Whole builds with a model, through the command line."""

import json
import subprocess
import threading

import pytest

from tests.llm.support import INVENTION, PARAPHRASE, RETRY_PAGE, on_retry_page
from tests.support.chroma import chroma_server
from tests.support.models import Failure, ScriptedModel, sentences
from tests.support.repos import cli, command, environment
from tests.support.sample import PAUSE_REASON, published, shop
from wikigen.errors import WikigenError


@on_retry_page
def truth_and_invention(call):
    number = call.number_of("provider bans")
    return sentences((PARAPHRASE, number), (INVENTION, number))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    repo = shop(tmp_path_factory.mktemp("built") / "shop")
    with ScriptedModel(truth_and_invention) as model:
        repo.done = cli(
            "build", repo.path, "--wiki", repo.wiki, "--embedder", "none", *model.flags(), "--json"
        )
    assert repo.done.returncode == 0, repo.done.stderr
    return repo


def test_the_page_marks_the_paraphrase_and_nothing_private_is_in_the_site(built):
    page = (built.wiki / "site/modules/shop/retry.py.html").read_text()
    assert PARAPHRASE in page
    assert PAUSE_REASON in page
    assert "by a model" in page.lower()
    everything = b"".join(published(built.wiki).values())
    assert INVENTION.encode() not in everything
    assert b"senior engineer" not in everything
    assert cli("check", "--wiki", built.wiki).returncode == 0


def test_the_build_reports_what_was_kept_and_by_which_layers(built):
    figures = json.loads(built.done.stdout)["llm"]
    assert figures["sentences"] - figures["kept"] == 2
    assert f"The check kept {figures['kept']} of {figures['sentences']} sentences" in built.done.stderr
    assert "names, numbers, words, negation" in built.done.stderr


def test_the_prompts_and_verdicts_can_be_inspected(built):
    assert RETRY_PAGE in cli("prose", "--wiki", built.wiki).stdout
    shown = cli("prose", "shop/retry.py", "--wiki", built.wiki).stdout
    assert "Describe the module shop/retry.py" in shown
    assert f"rejected  {INVENTION}" in shown
    account = json.loads(cli("prose", RETRY_PAGE, "--wiki", built.wiki, "--json").stdout)
    assert account["published"] == [PARAPHRASE]
    unknown = cli("prose", "shop/retri.py", "--wiki", built.wiki)
    assert unknown.returncode == 2
    assert RETRY_PAGE in unknown.stderr


def test_the_site_is_the_same_after_a_wrong_key_without_a_model_and_from_the_kept_folder_alone(
    built, tmp_path
):
    before = published(built.wiki)
    with ScriptedModel(lambda call: Failure(401)) as model, pytest.raises(WikigenError, match="key"):
        built.build(**model.settings(name="other"))
    assert published(built.wiki) == before
    built.build()
    assert published(built.wiki) == before
    cold = cli(
        "build", built.path, "--wiki", tmp_path / "cold", "--embedder", "none", "--kept", built.wiki / "kept"
    )
    assert cold.returncode == 0, cold.stderr
    assert published(tmp_path / "cold") == before


def test_chroma_holds_the_paraphrase_and_not_the_invention(tmp_path):
    repo = shop(tmp_path / "shop")
    with chroma_server(tmp_path / "chroma") as chroma, ScriptedModel(truth_and_invention) as model:
        wiki = repo.build(chroma=chroma.url, embedder=None, **model.settings())
        stored, answer = str(chroma.records()), wiki.ask("Why do retries pause for longer?")
    assert PARAPHRASE in stored
    assert INVENTION not in stored
    assert answer["citations"][0]["ref"] == repo.pause


def test_a_killed_build_resumes(tmp_path):
    repo, reached = shop(tmp_path / "shop"), threading.Event()

    def hang_at_the_sixth(call):
        if len(model.calls) == 6:
            reached.set()
            return Failure(0)
        return None

    with ScriptedModel(hang_at_the_sixth) as model:
        arguments = command("build", repo.path, "--wiki", repo.wiki, "--embedder", "none", *model.flags())
        with subprocess.Popen(arguments, env=environment(WIKIGEN_LLM_PARALLEL="1")) as process:
            was_reached = reached.wait(300)
            process.kill()
        assert was_reached
        repo.build(**model.settings())
    prompts = [call.prompt for call in model.calls]
    assert set(prompts[:5]).isdisjoint(prompts[6:])
    assert prompts[5] in prompts[6:]
