"""Which files exist to hold secrets, and how the others write their values."""

import re
from functools import lru_cache
from typing import Literal

# "settings" and "shell" have values without quotes. In "data" and "code", a value without quotes is a name.
Syntax = Literal["settings", "shell", "data", "code", "prose", "translation", "table"]

_SECRET_PATH = re.compile(
    r"""
    \.(pem|key|p8|p12|pfx|pkcs8|pkcs12|pk8|ppk|jks|jceks|bks|keystore|truststore|keytab|kdbx?|keychain(-db)?
        |snk|pvk|ovpn|tfstate|publishsettings|htpasswd|secret|kubeconfig)$
    | (^|/)(
        id_(rsa|dsa|ecdsa|ed25519)([_-][\w-]+)? | ssh_host_\w+_key | secring\.\w+
        | [._]netrc | \.pgpass | pgpass\.conf | \.my(login)?\.cnf | \.htdigest | htpasswd | \.git-credentials
        | \.pypirc | \.dockercfg | \.docker/config\.json | \.s3cfg | \.boto | \.passwd-s3fs | rclone\.conf
        | \.(aws|gem|cargo|azure|oci)/credentials(\.toml)? | \.azure/(accesstokens|msal_token_cache)\.json
        | kubeconfig(\.ya?ml)? | \.kube/config | \.vault[_-](token|pass(word)?)(\.txt)? | \.terraformrc
        | credentials(\.tfrc\.json|\.json|\.csv|\.db)? | application_default_credentials\.json
        | client_secrets?([_-][\w.-]+)?\.json | [\w-]*accesskeys\.csv | \.secrets
    )$
    """,
    re.VERBOSE,
)
_ENV_FILE = re.compile(r"(^|/)(\.env([._-][^/]*)?|[^/]+\.env|\.envrc|\.flaskenv|\.dev\.vars|\.envs/.+)$")
_EXAMPLE = re.compile(r"(^|[._-])(example|sample|template|tmpl|tpl|dist|defaults?|schema)s?($|[._-])")
_ENV_EXAMPLE = re.compile(r"[/.]env[._-](example|sample|template|dist)$|^env[._-](example|sample)[\w-]*$")
_COPY_ENDING = re.compile(r"(\.(bak|backup|old|orig|save|enc|b64|base64)|~)+$")
_CLOUD_CREDENTIALS = re.compile(
    r"""
    "type"\s*:\s*"(service_account|authorized_user)"(?=[^{}]*"(private_key|refresh_token)")
    | ^\s*client-key-data:\s*[A-Za-z0-9+/]{40}
    """,
    re.VERBOSE | re.MULTILINE,
)
_KEY_FILE = re.compile(r"\s*(-+ ?BEGIN [A-Z0-9 ]*PRIVATE KEY|PuTTY-User-Key-File)")

_TEMPLATE_ENDING = re.compile(r"(\.(example|sample|template|tmpl|tpl|dist|defaults?|j2|jinja2?|erb|in))+$")
TRANSLATION = re.compile(
    r"(^|/)(_?locales?|i18n|l10n|intl|langs?|languages|translations?)/"
    r"(.*[/.])?(?!db|app|api|env|dev|src|lib)[a-z]{2,3}([_-]\w+)?[./]"
    r"|(^|/)(i18n|translations?|locales?)\.\w+$|\.(pot?|xliff?|xlf|resx|arb|strings)$"
    r"|(^|/)(messages|labels)(_\w+)?\.properties$|(^|/)messages/[a-z]{2}([_-]\w+)?\.json$"
    r"|/values-\w[\w-]*/strings\.xml$"
)
_SHELL_NAME = re.compile(
    r"(^|[/.])(dockerfile|containerfile|makefile|procfile|justfile|bashrc|zshrc|profile)\b"
)
_SHELL_SCRIPT = re.compile(r"#!.*\b(ba|z|da|k)?sh\b")
_ENDINGS: dict[Syntax, str] = {
    "settings": "yml yaml ini cfg cnf conf properties env service npmrc yarnrc gitconfig xcconfig neon",
    "shell": "sh bash zsh ksh fish bat cmd mk",
    "data": "json jsonc json5 toml xml config plist tf tfvars hcl csproj props pubxml xaml nix jsonnet",
    "table": "csv tsv",
    "code": "py pyi js jsx mjs cjs ts tsx mts cts vue svelte astro go rs java kt kts scala groovy gradle "
    "c h cc cpp cxx hpp hh cs fs vb php rb rake swift m mm dart lua pl pm r jl ex exs erl hs ml clj "
    "zig nim sql ps1 proto graphql gql prisma css scss less html htm sol",
}
_SYNTAX_BY_ENDING = {ending: syntax for syntax, endings in _ENDINGS.items() for ending in endings.split()}


@lru_cache(8192)
def is_secret_path(path: str) -> bool:
    """Whether the name is that of a key store, a credential file or a `.env` file that is no example."""
    path = _COPY_ENDING.sub("", path.lower())
    if _SECRET_PATH.search(path):
        return True
    name = path.rpartition("/")[2]
    return is_env_file(path) and not _EXAMPLE.search(name)


def is_env_file(path: str) -> bool:
    """Whether it holds environment variables, or an example of them."""
    path = path.lower()
    is_program = _SYNTAX_BY_ENDING.get(path.rpartition(".")[2]) == "code"
    return not is_program and bool(_ENV_FILE.search(path) or _ENV_EXAMPLE.search(path))


def is_secret_content(path: str, text: str) -> bool:
    """Whether the file is a private key or a cloud provider's credentials, under whatever name."""
    if _KEY_FILE.match(text):
        return True
    may_be_credentials = syntax_of(path) != "code" and not path.endswith((".md", ".rst", ".adoc"))
    return may_be_credentials and bool(_CLOUD_CREDENTIALS.search(text, 0, 20_000))


@lru_cache(8192)
def syntax_of(path: str) -> Syntax:
    """Text without a path, such as a commit message, is prose."""
    path = _TEMPLATE_ENDING.sub("", _COPY_ENDING.sub("", path.lower()))
    name = path.rpartition("/")[2]
    syntax = _SYNTAX_BY_ENDING.get(name.rpartition(".")[2]) if "." in name else None
    if TRANSLATION.search(path) and syntax != "shell":
        return "translation"
    if syntax or name.endswith((".md", ".rst", ".txt")):
        return syntax or "prose"
    if _SHELL_NAME.search(name):
        return "shell"
    is_settings = _ENV_FILE.search(path) or re.search(r"^(env|config|\.?\w{3,}rc)$|^env\.", name)
    return "settings" if is_settings or _SECRET_PATH.search(path) else "prose"


def syntax_of_text(path: str, text: str) -> Syntax:
    return "shell" if _SHELL_SCRIPT.match(text) else syntax_of(path)


def syntax_of_fence(language: str) -> Syntax:
    """The syntax of a Markdown code block that names this language."""
    ending = {"dotenv": "env", "shell": "sh", "dockerfile": "sh", "terraform": "tf"}.get(language, language)
    syntax = _SYNTAX_BY_ENDING.get(ending, "prose")
    return syntax if syntax in ("settings", "shell", "data") else "prose"
