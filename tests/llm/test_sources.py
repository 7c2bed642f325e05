"""What a prompt shows, what a sentence cites, and that prose which was paid for outlives a change to both."""

from copy import copy
from dataclasses import replace

import pytest

from tests.llm.support import INVENTION, RETRY_PAGE, Project, on_retry_page
from tests.pages.support import Written
from tests.support.models import reviews, sentences
from tests.support.repos import Repo
from wikigen.llm import page_inputs
from wikigen.llm.citing import statement
from wikigen.llm.page_inputs import plan_inputs
from wikigen.llm.records import KeptSentence, ProseRecord
from wikigen.llm.reply_store import ReplyStore
from wikigen.llm.verify.judge import Passed
from wikigen.model.pages import Statement
from wikigen.storage.cache import content_key
from wikigen.storage.kept import KeptFolder

MANUAL = "".join(
    f"    Option {n} is explained at some length in this line of the manual.\n" for n in range(60)
)
POST = (
    "from app.wire import transmit\n\n\n"
    f'def post(parcel):\n    """Hand a parcel to the carrier.\n\n{MANUAL}    """\n'
    "    parcel.seal()\n    return transmit(parcel)\n"
)
PAGE = "module:app/post.py"


@pytest.fixture(scope="module")
def mail(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("sources") / "mail")
    guide = "# Sending\n\nCall `app/wire.py` through `transmit()` for every parcel that leaves the depot.\n"
    wire = "def transmit(parcel):\n    return parcel\n"
    repo.commit("Start", {"app/post.py": POST, "app/wire.py": wire, "docs/sending.md": guide})
    return Project(repo)


def test_a_prompt_has_whole_bodies_with_their_calls_callers_and_docs(mail, kept):
    run = mail.write(kept)
    post, wire = run.drafts("app/post.py")[0], run.drafts("app/wire.py")[0]
    label, text = post.evidence[post.number_of("def post")]
    assert label == "function post in app/post.py, which calls app/wire.py::transmit"
    assert "Option 59" in text
    assert text.endswith("return transmit(parcel)")
    assert "cut" not in post.prompt
    assert wire.number_of("from post in app/post.py")
    assert wire.number_of("leaves the depot")


def test_a_small_window_cuts_the_docstring_before_the_body_and_says_so(mail, kept):
    call = next(call for call in mail.write(kept, llm_window=2048).calls if "def post" in call.prompt)
    label, text = call.evidence[call.number_of("def post")]
    assert "(cut: only" in label
    assert "Hand a parcel" in text
    assert text.endswith("return transmit(parcel)")
    assert "marked as cut" in call.prompt


def test_a_decision_has_its_diff_and_todays_code_and_the_diff_is_never_quoted(repo, kept):
    def store(body):
        return {"app/store.py": f"def save(order):\n    {body}\n    return order\n"}

    repo.commit("Start", store("write_pickle(order)"))
    reason = "We switch to JSON because a pickle can run code when it is loaded."
    repo.commit(f"Replace pickle with JSON for orders\n\n{reason}", store("write_json(order)"))
    said = "`write_json` replaced `write_pickle`."

    def script(call):
        return sentences((said, call.number_of("diff of commit"))) if call.writes("Replace pickle") else None

    run = Project(repo).write(kept, script)
    [call] = run.drafts("Replace pickle")
    assert "-write_pickle(order)" in call.evidence[call.number_of("diff of commit")][1]
    assert call.number_of("function save in app/store.py")
    [citation] = next(
        one.citations for page in run.written.prose.values() for one in page if one.text == said
    )
    assert citation.quote in repo.git("log", "-1", "--format=%B")

    repo.commit("Tweak", store("write_json(order)\n    order.flush()"))
    assert Project(repo).write(kept, script).drafts("Replace pickle") == []


def test_a_sentence_cites_what_it_names_of_all_that_it_inherited(project):
    pages = [page for tier in plan_inputs(project.corpus, project.graph, project.outline) for page in tier]
    code = tuple(source for page in pages if page.kind == "module" for source in page.sources)
    cited = statement(Passed("`refund` and `Gateway.send` exist.", "summary", code))
    assert len(code) > 10
    assert cited.evidence == ("shop/checkout.py::refund", "shop/gateway.py::Gateway.send")


def test_the_citation_is_of_the_lines_that_were_quoted_for_it(mail, kept):
    def script(call):
        if call.is_second_look:
            return reviews("parcel.seal()")
        said = "`post` hands a parcel to the carrier."
        return sentences((said, call.number_of("def post"))) if call.writes("app/post.py") else None

    mail.write(kept, script)
    [said] = mail.write_with(kept).written.prose[PAGE]
    assert "parcel.seal()" in said.citations[0].quote


def test_a_reason_in_code_is_shown_beside_the_lines_that_give_it(mail):
    [pages, *_] = plan_inputs(mail.corpus, mail.graph, mail.outline)
    post = next(source for page in pages for source in page.sources if "def post" in source.text)
    said = "`post` calls `seal` and `transmit` in order to hand it to the carrier."
    cited = statement(Passed(said, "reason", (post,), quotes=("parcel.seal()", "return transmit(parcel)")))
    assert "to the carrier" in cited.citations[0].quote


def test_a_passage_is_quoted_once_on_a_page(project, tmp_path):
    decision = next(one for one in project.corpus.knowledge.decisions if "cents" in one.title)
    cited = (decision.reason,)
    texts = {"Floats were used.": "context", "Cents are exact.": "reason", "Sums agree.": "reason"}
    said = tuple(Statement(text, topic, cited) for text, topic in texts.items())
    page = f"decision:{decision.id}"
    text = Written(Repo(tmp_path / "unused"), project.corpus, {page: said}).text(page)
    assert text.count(decision.reason.quote.split("\n")[0][:40]) == 1
    assert "Cents are exact. Sums agree." in text
    assert "Floats were used." in text


def test_prose_on_the_excerpts_of_earlier_releases_stays_until_it_is_rewritten(mail, kept):
    """They showed a model the whole lines among a source's first 1,500 characters."""
    body = "\n".join(line for line in POST[POST.index("def post") :].split("\n") if line)[:1500]
    excerpt = body[: max(body.rfind("\n"), body.rfind(". ") + 1)]
    digest = content_key("function post in app/post.py", excerpt.split(), [])
    paid_for = KeptSentence("`post` gives a parcel to the carrier.", "summary", (digest,))
    with ReplyStore(KeptFolder(kept)) as store:
        store.keep_record(PAGE, "earlier", ProseRecord("a", "a", "openai:scripted", (), (paid_for,), ()))

    assert mail.write_with(kept).said(PAGE) == mail.write(kept, llm_budget=0).said(PAGE) == [paid_for.text]
    dry = mail.write(kept, dry_run=True).written
    assert dry.figures["rewrite"]["pages"] == 1
    assert 0 < dry.figures["rewrite"]["tokens"] < dry.figures["tokens"]
    assert "stays until it is rewritten" in " ".join(dry.notes)
    assert mail.write(kept).said(PAGE) not in ([], [paid_for.text])


def test_prose_stays_when_nothing_of_its_rewrite_passes(project, kept):
    before = project.write(kept).said(RETRY_PAGE)
    run = project.write(kept, on_retry_page(sentences((INVENTION, 1))), llm="openai:other")
    assert run.said(RETRY_PAGE) == before != []


def test_prose_stays_when_a_later_release_labels_its_sources_otherwise(project, kept):
    def with_status(page, status):
        decisions = [
            replace(one, status=status) if page == f"decision:{one.id}" else one
            for one in project.corpus.knowledge.decisions
        ]
        later = copy(project)
        later.corpus = replace(
            project.corpus, knowledge=replace(project.corpus.knowledge, decisions=decisions)
        )
        return later.write_with(kept).said(page)

    page = "decision:docs/adr/0002-cents.md"
    before = project.write(kept).said(page)
    assert with_status(page, "unknown") == before != []
    assert with_status(page, "deprecated") == []


@pytest.mark.parametrize("is_rewritten", [False, True])
def test_prose_on_a_readme_holds_when_prompts_come_to_quote_other_lines(
    repo, kept, monkeypatch, is_rewritten
):
    said = "Shop takes orders and charges the cards of its customers."
    readme = f"# Shop\n\n{said}\n\nIt is run by the payments team.\n"
    repo.commit("Start", {"README.md": readme, "shop.py": "def charge(): ...\n"})
    with monkeypatch.context() as earlier:
        earlier.setattr(page_inputs, "_README_LINES", 1)
        assert said in Project(repo).write(kept).said("overview")
    if is_rewritten:
        repo.commit("Reword", {"README.md": readme.replace("charges", "never charges")})
    assert (said in Project(repo).write_with(kept).said("overview")) is not is_rewritten
