"""Recognises bots, coding agents and CI accounts, as the authors of commits or of messages."""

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
_AGENT = re.compile(
    r"""(?ix) (?:github[ ])?copilot(?:[- ](?:swe|coding|agent|cli|chat|autofix|workspace)\b.*)?
    | cursor(?:[- ]?(?:agent|ai))? | (?:openai[- ]|chatgpt[- ])?codex(?:[- ](?:cli|agent|connector|\().*)?
    | claude[- ](?:code|ai|agent|assistant|opus|sonnet|haiku|(?:[a-z]+[ ])?\d[\d.]*)\b.* | anthropic-claude
    | devin[- ]ai(?:-integration)? | google[- ](?:labs[- ])?jules | aider(?:[ ]\(.*|[- ]chat.*)?
    | openhands(?:[- ]agent)? | opencode(?:-agent)? | chatgpt | gemini[- ](?:cli|code[- ]assist)
    | amazon[- ]q(?:[- ]developer)? | (?:replit|kiro|cline|ai|coding|swe|warp)[- ]agent | roo[- ]?code
    | qwen[- ]coder? | windsurf | jetbrains[- ](?:ai|junie) | sweep-ai | factory[- ]droid | codegen-sh
    | gpt-engineer-app | lovable-dev
    """
)
_AGENT_ADDRESS = re.compile(
    r"""(?x) (?:no-?reply|claude(?:-code)?)@anthropic\.com | (?:no-?reply|codex)@openai\.com | .*@aider\.chat
    | (?:cursor)?agent@cursor\.(?:com|sh) | openhands@all-hands\.dev | amp@ampcode\.com | copilot@github\.com
    | noreply@opencode\.ai | (?:\d+\+)?(?:copilot|cursoragent)@users\.noreply\.github\.com
    """
)
# People have these names too, so they count only with an address that no person has.
_AGENT_OR_PERSON = re.compile(r"claude|devin|jules|cody|cline|gemini|junie|kiro|amp|goose", re.IGNORECASE)
_NO_PERSONS_ADDRESS = re.compile(r"(?:no-?reply|bot|agent|ai|.*\[bot\])@.*|.*@(?:claude|devin)\.ai")
_CI = re.compile(
    r"""(?ix) (?:(?:travis|circle|gitlab|drone|jenkins|woodpecker|github)[-_ ]?)?ci
      (?:[-_ /](?:cd|user|server|runner))?
    | (?:github|gitea|forgejo)[ -]actions?(?:[ ]\w+)? | gitlab[- ]runner | teamcity | buildkite | appveyor
    | (?:jenkins|build|release)[-_ ](?:server|user|agent|service|automation) | continuous[ ]integration
    | (?:azure|bitbucket)[- ](?:pipelines|devops) | .*[ ]build[ ]service(?:[ ]\(.*)? | automation
    """
)
_CI_OR_PERSON = re.compile(r"jenkins|travis|hudson|zuul|bamboo|drone", re.IGNORECASE)
_CI_ADDRESS = re.compile(r"(?:jenkins|hudson|zuul|bamboo|drone|ci|builds?|no-?reply)@.*|.*@travis-ci\.\w+")


def is_coding_agent(name: str, address: str) -> bool:
    """`address` is in lower case."""
    login = name.removesuffix("[bot]").strip()
    if _AGENT_OR_PERSON.fullmatch(login) and (login != name or _NO_PERSONS_ADDRESS.fullmatch(address)):
        return True
    return bool(_AGENT.fullmatch(login) or _AGENT_ADDRESS.fullmatch(address))


def is_ci_account(name: str, address: str) -> bool:
    """`address` is in lower case."""
    login = name.removesuffix("[bot]").strip()
    return bool(_CI.fullmatch(login) or (_CI_OR_PERSON.fullmatch(login) and _CI_ADDRESS.fullmatch(address)))


def is_bot(name: str) -> bool:
    return bool(_BOT.fullmatch(name))
