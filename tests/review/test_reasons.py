def test_a_removed_line_brings_its_reason(repo):
    repo.commit("Start", {"pay.py": "def charge(card):\n    send(card)\n"})
    wait = repo.commit(
        "Wait for the reader\n\nWe sleep before a charge because the card reader needs two seconds to wake.",
        {"pay.py": "def charge(card):\n    time.sleep(2)\n    send(card)\n"},
    )
    wiki = repo.build()
    assert wiki.review(repo=repo.path)["reasons"] == []
    repo.write({"pay.py": "def charge(card):\n    send(card)\n", "new.py": "A = 1\n"})
    [reason] = wiki.review(repo=repo.path)["reasons"]
    assert (reason["lines"], reason["effect"], reason["citation"]["ref"]) == ([2, 2], "removes", wait)
