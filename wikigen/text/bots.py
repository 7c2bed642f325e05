"""Recognises a bot by its name, as the author of a commit or of a message."""

import re

# Those that could be a person's name count only in lower case, as logins are written.
_BOT = re.compile(
    r"""(?ix) .*\[bot\].* | (?:.*[-_. ])?(?:ro)?bot(?:@.*)?
    | (?-i: .*-(?:ci|commenter) | bot[-_].* | stale | lock)
    | (?:dependa|rust|slack|cla|msft|img)bot.* | github[ -]actions?\b.* | github-advanced-security
    | renovate | greenkeeper | pyup | snyk | mergify | codecov.* | copilot.* | semantic-release
    | allcontributors | (?:hosted[ ])?(?:weblate|transifex)\b.* | bors | homu | coveralls | netlify | vercel
    | sonar(?:qube)?cloud | cla-?assistant | google-cla | coderabbitai | gemini-code-assist | sourcery-ai
    | codspeed-hq | pep8speaks | patchback | rust-highfive | rust-log-analyzer | rust-timer | elasticmachine
    """
)


def is_bot(name: str) -> bool:
    return bool(_BOT.fullmatch(name))
