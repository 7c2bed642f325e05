"""What ADRs call their fields, statuses and sections, in the languages that they are commonly written in."""

import re
from collections.abc import Mapping
from typing import Generic, Literal, TypeVar

from wikigen.model.evidence import Part, Status

Field = Literal["status", "date", "created", "updated", "title", "superseded_by", "supersedes"]
Meaning = TypeVar("Meaning", bound=str)


class Glossary(Generic[Meaning]):
    """Tells which of several meanings a text begins with. The first that fits wins."""

    def __init__(self, words: Mapping[Meaning, str], before: str = "", after: str = r"(?![a-z])") -> None:
        self._meanings = list(words)
        choices = "|".join(f"(?P<{meaning}>{written})" for meaning, written in words.items())
        self.pattern = re.compile(re.sub(r"\n *", "", f"{before}(?:{choices}){after}"), re.IGNORECASE)

    def of(self, text: str) -> Meaning | None:
        found = self.pattern.match(text)
        return next(meaning for meaning in self._meanings if found[meaning]) if found else None

    def all_in(self, text: str) -> list[Meaning]:
        found = (self.of(match[0]) for match in self.pattern.finditer(text))
        return [meaning for meaning in found if meaning]


SUPERSEDED_BY = r"""(?:super[sc]ee?ded|replaced|obsoleted|overridden|deprecated)[ _-](?:by|with)
    |(?:deprecated|rejected|abandoned|withdrawn) in favou?r of|remplacée? par
    |(?:reemplazad|sustituid|substitu[ií]d)[oa] por
    |sostituit[oa] da|(?:ersetzt|abgelöst) durch|замен[её]н[оа]?"""
SUPERSEDES = r"""super[sc]ee?des|replaces|obsoletes|remplace|reemplaza a|substitui|sostituisce
    |ersetzt(?! durch)|заменяет"""

FIELDS = Glossary[Field](
    {
        "status": r"""(?:(?:adr|decision|current|rfc|document) )?(?:status|state)|statut|état|estado|estatus
            |situação|stato
            |zustand|durum|статус|状态|狀態|状態|ステータス|상태|决策状态""",
        "date": r"""(?:(?:adr|decision) )?date|date (?:of decision|decided)|decided(?: on| at)?|datum|fecha
            |data|дата|日期|日付
            |决策日期|决定日期|決定日|날짜|일자""",
        "created": r"""(?:date )?(?:created|proposed|accepted|approved|submitted)(?: on| at)?
            |(?:start|creation|created|proposal|proposed|acceptance|approval) date|revdate|创建(?:日期|时间)
            |作成日|작성일""",
        "updated": r"(?:date )?(?:last )?(?:updated|modified)(?: on| at| date)?|last update"
        r"|更新(?:日期|时间|日)",
        "title": r"title|titre|título|titel|标题|タイトル|제목",
        "superseded_by": SUPERSEDED_BY + "|被取代|被替代",
        "supersedes": SUPERSEDES + "|取代|替代",
    },
    after="$",
)

STATUSES = Glossary[Status](
    {
        "superseded": r"""super[sc]ee?ded|replaced|obsoleted by|remplacée?
            |(?:reemplazad|sustituid|substitu[ií]d)[oa]
            |sostituit[oa]|ersetzt durch|abgelöst|замен[её]н[оа]?|已?被?(?:取代|替代)
            |已?被.{1,60}?(?:取代|替代)|置き?換え?|대체""",
        "rejected": r"""rejected|declined|withdrawn|abandoned|cancell?ed|denied|dismissed|discarded
            |won'?t (?:do|fix|implement)
            |not (?:accepted|approved|adopted)|(?:rejeté|refusé)e?|(?:rechazad|rejeitad|rifiutat)[oa]
            |abgelehnt|verworfen
            |отклон[её]н[оа]?|已?(?:拒绝|拒絕|否决|驳回)|却下|거부|기각|반려""",
        "deprecated": r"""deprecated|reverted|obsoleted?|retired|revoked|outdated|reversed|rescinded|archived
            |no longer
            |dépréciée?|obsolète|(?:obsolet|deprecat|depreciad|descontinuad)[oa]|veraltet|устарел[оа]?
            |已?(?:废弃|弃用|廢棄|棄用|过时)|非推奨|廃止|폐기""",
        "proposed": r"""proposed|proposal|draft|pending|provisional|on[ -]hold
            |(?:(?:in|under|ready for)[ _-])?(?:review|discussion)
            |(?:under|in) consideration|open|wip|(?:work )?in[ _-]progress|not[ -]implemented
            |deferred|postponed|submitted|rfc
            |last call|tentative
            |proposée?|brouillon|(?:propuest|propost)[oa]|borrador|rascunho|bozza|vorgeschlagen|entwurf
            |предложен[оа]?|черновик
            |已?(?:提议|提議|提案)|草案|草稿|待定|讨论中|下書き|検討中|제안|초안""",
        "accepted": r"""accepted|approved|done|implemented|adopted|agreed|decided|active|final(?:i[sz]ed)?
            |completed?|ratified
            |implementable|amended|in effect|(?:accepté|approuvé|adopté|validé)e?
            |(?:aceptad|aprobad|aprovad|aceit|accettat|approvat)[oa]
            |akzeptiert|angenommen|entschieden|принят[оа]?|утвержд[её]н[оа]?
            |已?(?:接受|采纳|採納|批准|通过|采用|实施|决定|完成)|承認|採用|受理
            |승인|채택|수락""",
    },
    before=r"(?<![a-z])",
)

PARTS = Glossary[Part](
    {
        "rejected": r"""(?:(?:other|considered|rejected|possible|evaluated|discarded) )?(?:options?
            |alternat\w+)
            |(?:other|considered|rejected) (?:approaches|solutions|ideas)|pros (?:and|&) cons|comparison of
            |opciones|opções
            |альтернативы|варианты|(?:备选|候选|可选|替代|其他|考虑过?的)(?:方案|选项)|代替案|検討した選択肢
            |選択肢|대안""",
        "reason": r"""rationale|reason(?:s|ing)?|justifica\w+|motivations?|why|argument
            |decision (?:drivers|rationale|criteria)
            |begründung|обоснование|(?:决策|选择)?(?:理由|原因|依据)|动机|根拠|근거|이유""",
        "choice": r"""(?:the |final |proposed )?(?:decisions?(?! (?:makers?|owners?|date|log|record|history
            |status))|solution)|outcome
            |proposal|proposed (?:design|changes?|approach)|chosen \w+|what$|resolution|recommendation
            |décision|decisión|decisão
            |decisione|entscheidung|beslissing|besluit|решение|决策|决定|決策|決定|결정""",
        "context": r"""context[eo]?|contesto|kontext|background|(?:the )?problem|issue$|контекст|背景|上下文
            |问题|コンテキスト|文脈
            |맥락|배경|컨텍스트""",
        "consequences": r"""(?:positive |negative )?(?:consequences?|implications)|drawbacks|trade-?offs
            |impacts?$|conséquences
            |consecuencias|consequências|conseguenze|konsequenzen|последствия|后果|後果|影响|结果|結果|影響
            |결과""",
    },
    before=r"(?:\d[\d.]*[.)]? )?[^\w]{0,4}",
)
