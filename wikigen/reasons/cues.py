"""The words with which people explain themselves, by kind. How much each kind counts is learned."""

import re

_SUBJECT = r"(?:it|we|they|this|that|there|these|those|you|i|users?|people|nothing|no one)"
_BETTER = r"""(?:easier|simpler|faster|cheaper|safer|clearer|cleaner|smaller|harder|slower|quicker|nicer
    |(?:more|less) (?:\w+(?:ent|ant|ble|ive|ate|ful|ing|ous|al|ic|ly)|robust
    |secure|explicit|complex|memory))"""
_FAILS = "(?:fail|break|crash|panic|hang|leak|deadlock|overflow|block|lose|corrupt|conflict|clash|time out)"
_VERB = r"(?:is|are|was|were|has|have|does|do|can|may|might|will|would)(?:n't|not)?"

# Patterns are matched at the start of a word, on text in lower case.
# A line break and the indentation after it are not part of a pattern.
_KINDS = {
    "cause": rf"""because|b/c|due to|owing to|on account of|given that|seeing as
        |^given (?:the|how)(?= [^,]+, (?:we|i|it|let's|this)\b)
        |now that|^now (?:we|it|they)(?='| (?:have|no\b))
        |(?<!ever )since(?= \S+ \S)
            (?! (?:v?\d|version|then|last|the (?:last|beginning|start|first|previous)|\w+ v?\d[\d.]*[.)]?$))
        |as {_SUBJECT}
            (?:'\w+| (?!(?:can |may |might )?(?:see|know|go|wish|like|want|please|expect|would)\b)\w+ \w+)
        |(?:(?<=, )as|(?<!such )(?<!soon )(?<!long )(?<!well )(?<!same )(?<!far )as (?:the|some|most|all))
            [ ](?:\S+ ){{1,3}}{_VERB}
        |(?:the|one|main|another|two|several) reasons?|reasons?(?=:| (?:is|was|being|for this|for \w+:))
        |rationale|motivation|motivated by|(?:that|this|which)(?: is|'s) why
        |for (?:this|that) reason|for (?:\S+ ){{1,2}}reasons""",
    "purpose": rf"""so that|in order (?:not )?to|so as (?:not )?to|lest|or else|for the sake of
        |the (?:goal|idea|aim|point|intent\w*) (?:here )?(?:is|was)|this is (?:intended|meant) to
        |in (?:preparation|anticipation) (?:for|of)
        |(?<!want )to (?:avoid|prevent|ensure|guarantee|reduce|minimi[sz]e|mitigate|protect|guard against
            |speed up|simplify|preserve|discourage|encourage|eliminate|defend|stay|remain|better \w+
            |not (?!be\b)\w+|make (?:sure|it|them|things)|be (?:consistent|compatible|safe))
        |for (?:better |backwards?[ -]|forwards?[ -])?(?:performance|speed|security|safety|simplicity
            |consistency|clarity|compat\w*|efficiency|readability|portability|convenience)(?! \w+(?:ing|s)\b)
        |work[ -]?arounds?(?=:| for| to| an?\b| the)|(?:as|is) a work-?around|(?:works?|working) around
        |safety(?=:)|hack(?=:| to| for)
        |otherwise,? (?:\S+ ){{0,6}}(?:would\w*|could|might|may|won't|can't|cannot|\w+'d|{_FAILS}s?|ends? up)
        |would otherwise|otherwise (?:we|you|it|they)(?:'ll| will| get)
        |without (?:this|it|that|which)(?=,| \w+,| \w+ \w+)""",
    "inference": rf"""therefore|hence|thus|meaning (?:that|we|it|the)|(?:this|that) way(?=,| {_SUBJECT}| the)
        |(?:(?<=, )|(?<=and ))so(?! (?:far|on|much|many|forth)\b)
        |(?<!do )(?<!if )so(?= (?:{_SUBJECT}|the|its|their|let's|just|don't|use|an?)\b)
        |(?:needed|necessary|required|important|essential) (?:for|to|by|when|so)(?<!as needed for)
        |(?:no longer|not|never) (?:\w+ly )?(?:needed|necessary|required|useful|relevant|worth|makes? sense)
        |no (?:need|point|reason|benefit|way) (?:to|for|in)|(?:do|does)(?:n't| not) (?:\w+ly )?need
        |(?:does|did)(?:n't| not) make (?:much |any )?sense|ma(?:kes?|de) (?:no|little|more) sense
        |turn(?:s|ed) out|serves? no|pointless|on purpose|deliberate(?:ly)?|intentional(?:ly)?|by design
        |results? in (?:better|less|fewer|{_BETTER})
        |trade-?offs?|(?:this|which|that) makes (?:\S+ ){{1,5}}{_BETTER}
        |the (?:problem|issue|downside|drawback|benefit|advantage|trouble) (?:\S+ ){{0,4}}(?:is|was)""",
    "benefit": rf"""(?:this|which|that|doing so)
            (?: change| patch| commit| approach| also| will| would| should| then){{0,2}}
            [ ](?:allows?|lets?|enables?|ensures?|(?<!also )means?|helps?|saves?|keeps?|guarantees?|improves?
            |reduces?|simplif\w+|makes? (?:it|sure|the|them|for)|gives? us|speeds? up|eliminates?)
        |this is (?:\w+ly )?(?:intended |meant )?for \S+ (?:that|which|who|where)|the ability to
        |this (?:fixes|solves|addresses) (?:\S+ ){{1,5}}(?:when|where|that|caused)
        |avoid(?:s|ing)|prevent(?:s|ing)|(?:allows|allowing|lets|enables) us|making it
        |has the (?:advantage|benefit)|(?:benefits?|profits?) from|(?:is|are|be) useful (?:for|when|to)
        |(?:consistent|in line|in accordance|compatible) with
        |to (?:allow|let|enable|support|keep|improve|help|match|save|stop|accommodate|comply)
        |we (?:don't |do not |really |still |also )?
            (?:want|need|can't|cannot|have to|must|chose|decided|prefer)
        |(?:is|are|be|it|'s|much|far|bit|and|\dx|%) {_BETTER}""",
    "problem": rf"""previously|formerly|(?:we|it|this|that|they) used to|until now|before this
        |unfortunately|sadly|consequently|as a (?:result|consequence)|work-?arounds?
        |(?:would|could|might|may|can) (?:\w+ly |then |also |sometimes )?
            (?:{_FAILS}|cause|lead|result|end up|be (?:lost|wrong|missing|stale))|(?:may|might) not \w+
        |would(?:n't| not)? (?:\w+ly )?(?:raise|throw|need|require|have|be|get|make|mean)
        |caus(?:ed|es|ing)|le(?:d|ads|ading) (?:\w+ )?to|result(?:ed|ing) in|broke|breaks|meant
        |(?:fail(?:s|ed|ing)|crash(?:es|ed)) (?:with|when|on|if|in)|by mistake|complicates?
        |(?:is|are|was|were|been) (?:\w+[ -])?(?:broken|discontinued)
        |end[ -]of[ -]life|eol|no longer (?:\w+ly )?(?:support|maintain|availab|allow|exist|work|use)\w*
        |(?:only|not) (?:available|supported) (?:in|on|from)|unmaintained
        |(?<!for the )confus\w+|mislead\w+|surpris\w+|error[ -]prone|fragile|brittle|inconsisten\w+|ambigu\w+
        |unsafe|insecure|vulnerab\w+|attack\w*|dangerous
        |race conditions?|deadlocks?|(?:memory|resource) leaks?
        |expensive|costly|wasteful|overhead|inefficient|quadratic|bottleneck|redundant|unnecessar\w+
        |too (?:slow|much|many|late|early|\w+ to)|impossible|not possible|(?:hard|difficult) to
        |problematic|unreliable|flaky|annoying|silently|accidentally|(?:bug|limitation|regression|quirk) in
        |(?:does|did|do|wo)(?:n't| not) (?:\w+ly |always )?(?:work|support|handle|scale|play)
        |(?:was|were)(?:n't| not| never| only| being| \w+ly) \w+(?:ed|ing)""",
    "weighing": r"""instead|rather than|however|but|although|even though|whereas|in favou?r of
        |currently|already
        |anyway|no longer|anymore|only|better|cannot|can't|otherwise|should(?:n't| not)|wrong|incorrect\w*
        |fail(?:s|ed)|expects?|requires?|relies|assumes?|slow|safe""",
}
_CHINESE = {
    "cause": "因为|因為|由于|由於|原因|理由|之所以|鉴于|考虑到|出于|既然|毕竟|根因",
    "purpose": "为了|為了|为的是|旨在|以便|以免|以防|免得|避免|防止|否则|否則|不然|目的是",
    "inference": "所以|因此|因而|从而|于是|以致|意味着|这样|這樣|不再需要|没必要|没有必要|故意|权衡",
    "benefit": "确保|保证|便于|方便|提高|提升|减少|降低|更快|更简单|更安全|兼容",
    "problem": "导致|導致|造成|引起|引发|之前|以前|原来|原先|会被|会丢|会出现|无法|不支持|已废弃|不再维护"
    "|太慢|太大|太多|过高|过大|死锁|泄漏|泄露|超时|崩溃|丢失|风险|瓶颈",
    "weighing": "但是|不过|而不是|改为|改用|只能|不能|必须",
}
# German, Spanish, French and Japanese, by their usual words of cause and purpose.
_EUROPEAN = {
    "cause": r"""weil|denn|wegen|aufgrund|da (?:der|die|das|wir|es|sie)|porque|ya que|debido al?|puesto que
        |dado que|parce qu(?:e|'\w+)|puisqu(?:e|'\w+)|car (?:l[ea]s?|l'\w+|ils?|elles?|on|ce|c'\w+|nous)
        |à cause d\S+|en raison d\S+""",
    "purpose": r"""damit|sodass|sonst|andernfalls|um (?:\S+ ){1,12}zu \w+en|para (?:evitar|que)
        |de lo contrario|a fin de|afin (?:de|d'\w+|que|qu'\w+)|pour (?:éviter|que|qu'\w+)
        |sinon(?=,| (?:l[ea]s?|on|il) )""",
    "inference": r"deshalb|deswegen|daher|por (?:eso|lo tanto|lo que)|así que|c'est pourquoi|par conséquent",
}
_JAPANESE = {
    "cause": "ため|ので|(?:だ|る|い|た)から|なぜなら|せいで",
    "purpose": "ないように|防ぐ|避ける|さもないと",
}


def _compiled(kinds: dict[str, str]) -> re.Pattern[str]:
    either = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items())
    return re.compile(re.sub(r"\n *", "", rf"(?<![\w'`./-])(?:{either})(?![\w`(-])"))


_ENGLISH_CUE, _EUROPEAN_CUE = _compiled(_KINDS), _compiled(_EUROPEAN)
_UNSPACED_CUE = re.compile(
    "|".join(
        f"(?P<{kind}>{words}{'|' + _JAPANESE[kind] if kind in _JAPANESE else ''})"
        for kind, words in _CHINESE.items()
    )
)


def english_cues(words: str) -> list[str]:
    """The kind of each cue in a sentence, which is given in lower case and on one line."""
    return [cue.lastgroup or "" for cue in _ENGLISH_CUE.finditer(words)]


def foreign_cues(words: str) -> list[str]:
    cues = [*_EUROPEAN_CUE.finditer(words), *(() if words.isascii() else _UNSPACED_CUE.finditer(words))]
    return [cue.lastgroup or "" for cue in cues]


# What follows holds only in the account of a change, where the change itself is the unspoken other half.
_NARRATES = re.compile(
    r"""(?x) (?:(?:also|and|now|so|then|instead|likewise|finally|additionally|in[ ]addition),?[ ])*
    (?:i[ ]|we[ ]|let's[ ]|(?:this|the)[ ](?:commit|patch|pr|change|pull[ ]request|fix)[ ]|this[ ]|it[ ])?
    (?:(?:also|now|just|only|have|will|simply)[ ])*
    (?:add|remov|fix|updat|chang|us|mak|made|mov|renam|replac|implement|introduc|refactor|test|document|drop
    |dropp|bump
      |clean|improv|revert|clos|see|thank|don't|do[ ]not|modif(?:y|i)|set|switch|ensur|pass|return|call|check
      |show|keep
      |rewrit|extract|creat|delet|run|follow|mark|handl|convert|split|merg|includ|provid|rework|adjust|address
      |resolv)
    (?:e|e?s|ed|ing)?[ ](?!(?:is|are|was|were|has|have|can|should|will|must)\b)
    | (?:now|sorry|note:|todo|see|cc|for[ ]example|e\.g|example|usage|changelog|tested|co-authored)\b
    | 新增|添加|增加|修改|修复|删除|更新|实现|调整|现在
    """
)
_CIRCUMSTANCE = re.compile(
    r"\b(?:was|were|had|did|took|got|kept|needed|required|\w+n't|cannot|not|never|too|must|needs?|requires"
    r"|would"
    r"|should|only|has no|have no|is no|lacks?|rejects?|refuses?|drops|limits|deprecated|obsolete|however"
    r"|already|currently"
    r"|still)\b"
    r"|没有|不能|不会|不够|需要|只有|只能|必须|目前|经常|容易"
)
_STATES = re.compile(
    r"\b(?:is|are|has|have|does|do|can|may|might|it's|they're|we're|there's|seems?|expects?)\b"
)
_AIM = re.compile(
    r"""(?x) (?:(?:so|otherwise,?)[ ]\S+ | to[ ](?![^,]*,[ ](?!we\b|i\b|it\b|this\b|the\b))\S+
    | (?:needed|required|useful|used)[ ](?:for|by|to|when)
    | (?:also[ ])?(?:enables|allows|lets|saves|helps|keeps|ensures|reduces|simplifies|improves|speeds
    |makes[ ](?:it|the)))
    [ ]\S+[ ]\S"""
)
_OF_THE_NEW = re.compile(
    r" (?:now|new) |\b(?:is|are|was|were|been) (?:also )?(?:added|updated|replaced|renamed|removed)\b"
)
_SHORTEST_STATEMENT = 30  # bytes


def stance(words: str) -> str:
    """Whether a sentence tells of an aim, of what was done, of a past, lack or constraint, or of a fact."""
    if _AIM.match(words):
        return "aim"
    if _NARRATES.match(words) or _OF_THE_NEW.search(words):
        return "narrates"
    if len(words.encode()) < _SHORTEST_STATEMENT:
        return "brief"
    if _CIRCUMSTANCE.search(words):
        return "circumstance"
    return "fact" if _STATES.search(words) else "other"
