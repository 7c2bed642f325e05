"""What a page will cost, before anything is sent."""

from collections.abc import Callable
from dataclasses import dataclass

from wikigen.llm.article_outline import outline_prompt, section_inputs, standing_sentences
from wikigen.llm.page_inputs import PageInput
from wikigen.llm.page_writer import draft_prompt, parts_of
from wikigen.llm.prompt_sources import PromptSource
from wikigen.llm.prompts import Prompts
from wikigen.llm.providers.messages import Prompt
from wikigen.llm.records import KeptSection, ProseRecord
from wikigen.llm.replies import Claim
from wikigen.llm.verify.judge import look_prompt

_SENTENCES = 4  # in a typical reply
_SECTIONS = 5  # in a typical article
_SOURCES_A_SECTION = 5
_TOKENS_A_SENTENCE = 50
_TOKENS_A_VERDICT = 35  # with its quotations
_TYPICAL_SENTENCE = " ".join(["some words"] * 12)


@dataclass(frozen=True, slots=True)
class Cost:
    calls: int = 0
    tokens: int = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.calls + other.calls, self.tokens + other.tokens)


def unwritten(page: str, count: int = _SENTENCES) -> list[PromptSource]:
    """Stand-ins for the sentences that a page will have."""
    return [PromptSource(f"about {page}, {number}", _TYPICAL_SENTENCE) for number in range(count)]


def estimate(page_input: PageInput, window: int, prompts: Prompts, is_kept: Callable[[Prompt], bool]) -> Cost:
    """The cost of drafting and reviewing each part that has no kept reply. Retries cannot be foreseen."""
    total, sources = Cost(), list(page_input.sources)
    while True:
        parts = parts_of(sources, window, page_input.is_one_story)
        for part in parts:
            draft = draft_prompt(prompts, page_input, dict(enumerate(part, 1)), len(parts) > 1)
            if not is_kept(draft):
                total += Cost(2, draft.tokens + _rest(prompts, part, page_input))
        summaries = unwritten(page_input.page, 3 * len(parts))
        if not total.calls or len(parts_of(summaries, window)) >= len(parts):
            return total
        sources = summaries


def estimate_article(
    article: PageInput,
    earlier: ProseRecord | None,
    window: int,
    prompts: Prompts,
    is_kept: Callable[[Prompt], bool],
) -> Cost:
    """Until there is an outline, sections are taken to share the sources evenly."""
    total, sections = Cost(), earlier.sections if earlier else ()
    if not sections:
        prompt, given = outline_prompt(prompts, article, window)
        total = Cost() if is_kept(prompt) else Cost(1, prompt.tokens + _SECTIONS * _TOKENS_A_SENTENCE)
        keys = [source.evidence.id for source in given.values() if source.evidence]
        shares = (keys[at::_SECTIONS][:_SOURCES_A_SECTION] for at in range(_SECTIONS))
        sections = tuple(KeptSection("A heading", tuple(share)) for share in shares)
    due = (one for one in section_inputs(article, sections) if not standing_sentences(one, earlier))
    return sum((estimate(one, window, prompts, is_kept) for one in due), total)


def _rest(prompts: Prompts, part: list[PromptSource], page_input: PageInput) -> int:
    count = page_input.most if page_input.kind == "section" else min(_SENTENCES, len(part) + 1)
    claims = [Claim(_TYPICAL_SENTENCE, (1 + at * len(part) // count,), "") for at in range(count)]
    look = look_prompt(prompts, claims, dict(enumerate(part, 1)))
    return look.tokens + count * (_TOKENS_A_SENTENCE + _TOKENS_A_VERDICT)
