"""What a topic's page says is true of the code, and what it quotes is about the topic."""

from tests.pages.support import Written, function

FILLER = {"shop/other.py": "".join(function(f"other_{n}", lines=20) for n in range(15))}


def test_a_word_that_only_qualifies_a_foreign_one_is_not_quoted(repo):
    readme = (
        "# Shop\n\n## Features\n\n"
        "- Comes with unit tests and integration tests for all of it\n"
        "- Has an integration with every large carrier\n"
        "  - This one needs a key for the integration to work\n"
        "- Sends each integration payload at most once a day\n"
    )
    code = function("send_payload", lines=20)
    repo.commit("Start", {"README.md": readme, "shop/integration.py": code})
    text = Written(repo, topics={"Integration": ["shop/integration.py"]}).text("topic:integration")
    assert "every large carrier" in text
    assert "integration payload" in text
    assert "integration tests" not in text
    assert "needs a key" not in text


def test_a_function_that_is_handed_on_is_not_said_to_be_called(repo):
    code = "def begin(pool):\n    pool.submit(pack)\n    pool.submit(tiny)\n\n\n"
    repo.commit("Start", {"shop/work.py": code + function("pack", lines=30) + "def tiny(): pass\n"})
    text = Written(repo, topics={"Packing": ["begin"]}).text("topic:packing")
    assert "`begin` hands on `pack`." in text
    assert "Also calls" not in text


def test_a_go_function_is_told_from_its_namesake_by_its_package(repo):
    files = {f"{name}/client.go": f"package {name}\n\nfunc Send() {{}}\n" for name in ("fax", "radio")}
    repo.commit("Start", {"go.mod": "module example.com/shop\n", **files})
    assert "`fax.Send`" in Written(repo, topics={"Faxes": ["fax/client.go::Send"]}).text("topic:faxes")


def test_a_topic_that_only_a_heading_beside_the_code_spells_gets_that_name(repo):
    files = {f"shop/{name}.py": function(f"check_{name}_retry_limit", lines=20) for name in "vwxyz"}
    section = "\n## `retryLimit`\n\nHow often an order is sent again before it is given up.\n"
    calls = "".join(f"from shop.{name} import check_{name}_retry_limit\n" for name in "vw")
    tests = {
        f"tests/test_{n}.py": calls + function("test_retry_limit", "check_v_retry_limit") for n in range(5)
    }
    files["shop/v.py"] = calls.partition("\n")[2] + function(
        "check_v_retry_limit", "check_w_retry_limit", lines=20
    )
    repo.commit("Add retryLimit", {**FILLER, **files, **tests, "shop/README.md": f"# Shop\n{section}"})
    assert "Retry limit" in [topic.name for topic in Written(repo).outline.topics]


def test_a_document_whose_name_only_holds_the_letters_of_change_is_read(repo):
    document = "# Exchange\n\nAn exchange swaps one article of an order for another.\n"
    repo.commit("Start", {"docs/exchange.md": document, "shop/exchange.py": function("swap", lines=20)})
    pages = Written(repo, topics={"Exchange": ["shop/exchange.py"]})
    assert "swaps one article" in pages.text("topic:exchange")
