"""What is left of a message without its logs, quoted replies, template and courtesies."""

import re
from collections.abc import Collection, Iterator

from wikigen.model.history import COMMIT_ID

# It stands where something was cut out, so that no quotation runs across the cut.
GAP = "\n\n[…]\n\n"

_MAX_READ = 40_000
_MAX_LINE_CHECKED = 300
_FEWEST_WORDS = 4
_CUT = "\0"  # kept text never holds it

_COMMENT = re.compile(r"(?<!`)<!--.*?(?:-->|\Z)", re.DOTALL)
_BLOCK = re.compile(
    r"(?P<name>```[^`\n]{1,60}```)|(?P<fence>```+|^~~~+).*?(?:(?P=fence)|\Z)"
    r"|(?<!`)<(?P<tag>details|pre|blockquote)\b.*?(?:</(?P=tag)>|\Z)"
    r"|\{(?P<macro>code|noformat)[:}].*?(?:\{(?P=macro)\}|\Z)",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
_MAIL_BELOW = re.compile(
    r"^(?:On [^\n]{0,150}\d[^\n]{0,150}(?:\n[^\n]{0,100})?wrote:[ \t]*\n(?!\s*>)|-- $|—\n|Sent from my "
    r"|-{2,} ?Original Message|_{20,}\nFrom: |Reply to this email directly|You are receiving this because)",
    re.MULTILINE,
)
_HEADING = re.compile(r"#{1,6} .*|\*\*[^*]{1,100}\*\*:?")
_FURNITURE = re.compile(
    r"""(?x) > | (?:[-*+]|\d+\.)[ ]+\[[ xX]?\] | \[?!\[[^\]]*\]\([^)]*\)\S*$ | </?[a-zA-Z][^>]*>$
    | [-=*_]{3,}$ | _No[ ]response_$ | On[ ].*\d.*wrote:$ | 在.*写道[:：]$ | (?i:[a-z]+(?:-[a-z]+)*-by):[ ]
    | /[a-z][a-z-]+(?:[ ]\S+){0,3}$ | @?bors[ :] | r[?=+] | @[\w-]*(?:bot|mergify\w*)\b | (?i:cc)[ :]+@
    """
)
_LOG = re.compile(
    r"""(?x) \[?(?: \d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d | (?:[A-Z][a-z]{2}[ ]+\d+[ ])?\d\d:\d\d:\d\d )
    | \[?(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL|CRITICAL|FAIL(?:ED)?|PASS(?:ED)?)[\]: ] | \[WARNING\]
    | WARNING:\w | \d+\.\d+\.\d+\.\d+[ ]-[ ] | (?:time|ts|level)=\S | \{".*\}$ | \$[ ]\w | [-=_]{5,}[ ]
    | Traceback[ ]\( | File[ ]".*",[ ]line | During[ ]handling[ ]of[ ]the | The[ ]above[ ]exception[ ]was
    | at[ ]\S+(?:[ ]?\(.*\)|:\d+)$ | (?:Caused[ ]by:[ ])?[\w.$]+(?:Error|Exception|Warning)(?::|$)
    | E[ ]{3} | error(?:\[\w+\])?:[ ] | npm[ ](?:ERR|WARN) | \S+\.\w{1,4}:\d+(?::\d+)?:[ ]
    | panic:[ ] | goroutine[ ]\d | thread[ ]'.*'[ ]panicked
    """
)
_NOT_WORDS = re.compile(rf"https?://\S+|[\w./-]*[#!]\d+|@[\w-]+|:[\w+-]+:|\b{COMMIT_ID.pattern}\b")
_COURTESY = re.compile(
    r"""(?x) \b(?: lgtm | sgtm | ptal | ack | ship[ ]it | approved? | agreed?
    | (?:looks?|sounds?|seems)[ ](?:good|great|fine|right)(?:[ ]to[ ]me)?
    | (?:many[ ])?(?:thanks?|thx|ty|cheers)(?:[ ]you)?(?:[ ](?:so|very)[ ]much|[ ]a[ ]lot|[ ]again)?
      (?:[ ]for(?:[ ][\w'’]+){1,6}(?=\s*(?:[.!,]|$)))?
    | (?:nice|great|good|awesome)(?:[ ](?:work|job|catch|point|idea|find))?
    | me[ ]too | same[ ](?:here|issue|problem)(?:[ ]here|[ ]for[ ]me)?
    | bump(?:ing)? | (?:friendly[ ]|gentle[ ])?ping
    | (?:is[ ]there[ ])?any[ ](?:updates?|news|progress|eta)(?:[ ]on[ ]this(?:[ ]\w+)?)?
    | (?:i(?:'m|[ ]am)?|we(?:'re|[ ]are)?)[ ](?:also[ ])?
      (?:hav(?:e|ing)|see(?:ing)?|need|want|hit(?:ting)?|facing)
      [ ](?:this|the[ ]same)(?:[ ](?:issue|problem|error|feature))?(?:[ ]too|[ ]as[ ]well)?(?=\s*(?:[.!,]|$))
    | done | fixed | merg(?:ed|ing)(?:[ ]now)? | rebased | will[ ]do | ok(?:ay)? | yes | yep | please | sorry
    )\b | 收到 | 好的 | 谢谢 | 感谢 | 辛苦了? | 同意 | 没问题 | 赞
    """
)
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\d_\u3040-\u9fff][^\s\u3040-\u9fff]*")
_TEMPLATE = re.compile(r"(?i)(?:^|/)(?:(?:pull|merge)_request|issue)_templates?(?:[./]|$)")


def is_template(path: str) -> bool:
    return bool(_TEMPLATE.search(path))


def without_comments(text: str) -> str:
    return _COMMENT.sub(f"\n{_CUT}\n", text[:_MAX_READ])


def long_lines(text: str) -> set[str]:
    """The lines that are long enough to be recognised as a template's if they recur in other threads."""
    lines = (line.strip() for line in text[:_MAX_READ].split("\n"))
    return {
        line
        for line in lines
        if line.count(" ") >= _FEWEST_WORDS - 1 or (len(line) > 12 and not line.isascii())
    }


def says_something(text: str) -> bool:
    """More than "+1", "LGTM, thanks!" or a bare link."""
    words = _COURTESY.sub(" ", _NOT_WORDS.sub(" ", text[:2000].lower()))
    return len(_WORD.findall(words)) >= _FEWEST_WORDS


def argument(text: str, boilerplate: Collection[str] = ()) -> str:
    """The writer's own words: passages of `text`, with `GAP` between them."""
    text = _BLOCK.sub(lambda block: block["name"] or f"\n{_CUT}\n", without_comments(text))
    if below := _MAIL_BELOW.search(text):
        text = text[: below.start()]
    lines = list(_own_lines(text, boilerplate))
    is_section_empty = True
    for index in reversed(range(len(lines))):
        if _HEADING.fullmatch(lines[index].strip()) and not _is_bold_sentence(lines[index]):
            lines[index], is_section_empty = _CUT if is_section_empty else lines[index], True
        elif lines[index].strip() not in ("", _CUT):
            is_section_empty = False
    return GAP.join(filter(None, (passage.strip() for passage in "\n".join(lines).split(_CUT))))


def _own_lines(text: str, boilerplate: Collection[str]) -> Iterator[str]:
    in_log = False
    for line in text.split("\n"):
        words = line.strip()
        start = words[:_MAX_LINE_CHECKED]
        in_log = bool(_LOG.match(start)) or (in_log and bool(words) and line[0].isspace())
        is_template = words in boilerplate and not _HEADING.fullmatch(start)
        yield _CUT if in_log or is_template or _FURNITURE.match(start) else line


def _is_bold_sentence(line: str) -> bool:
    return line.strip().endswith((".**", "!**", "。**"))
