import json
import random
import string
from unittest.mock import Mock

import pytest

from tests.support.secrets import FORMS, key_forms, key_material, pieces, real_keys
from wikigen.text.redaction import redact
from wikigen.text.secrets import assignments, shapes


def noise(length, alphabet=string.ascii_letters + string.digits):
    """Made at run time, so that no scanner takes this file for a leak."""
    return "".join(random.Random(length).choices(alphabet, k=length))


HEX = "0123456789abcdef"
KEYS = [
    "AKIA" + noise(16, string.ascii_uppercase + string.digits),
    "ghp_" + noise(36),
    "ghp_" + "a" * 36,
    "github_pat_" + noise(22) + "_" + noise(59),
    "glpat-" + noise(20),
    "xoxb-" + noise(12, string.digits) + "-" + noise(13, string.digits) + "-" + noise(24),
    "sk-ant-api03-" + noise(80),
    "sk-" + noise(20) + "T3BlbkFJ" + noise(20),
    "sk_live_" + noise(40),
    "AIza" + noise(35),
    "hf_" + noise(34, string.ascii_letters),
    "SG." + noise(22) + "." + noise(43),
    "pypi-AgEIcHlwaS5vcmc" + noise(80),
    "eyJ" + noise(20) + ".eyJ" + noise(60) + "." + noise(43),
    "https://hooks.slack.com/services/T" + noise(8) + "/B" + noise(9) + "/" + noise(24),
]


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("around", ["{}", "Rotate {} because it leaked.", 'x = "{}"\ny = 1', "密钥是{}。"])
def test_a_vendors_key_goes_whole_and_its_surroundings_stay(key, around):
    assert redact(around.format(key)) == around.format("[redacted]")


@pytest.mark.parametrize(
    ("around", "secret"),
    [
        ('DB_PASSWORD = "{}"', "hunter2!"),
        ('{{"password": "{}"}}', "correcthorse"),
        ("export API_KEY={}", noise(32, HEX)),
        ("aws_secret_access_key = {}", noise(40)),
        ("client_secret: {}\n", noise(24)),
        ('const apiKey: string = "{}";', noise(18)),
        ("the password is {} for now", "tr0ub4dor&3"),
        ("postgres://admin:{}@db.example.com/app", "s3cr@t"),
        ("curl -H 'Authorization: Bearer {}'", noise(40, HEX)),
        ("Signed-off-by: Author One <{}>", "one+git@mail.example.com"),
        ("请联系{}处理", "one@example.com"),
        ("<{}>", "1234+builder[bot]@users.example.com"),
        ("Ask {}.", "zoë@example.org"),
    ],
)
def test_named_secrets_and_addresses_go(around, secret):
    assert redact(around.format(secret)) == around.format("[redacted]")


@pytest.mark.parametrize(("path", "form"), FORMS)
@pytest.mark.parametrize("secret", ["Plum7HarborQx", "purplemonkeydishwasher", "Summer!2023"])
def test_a_secret_goes_and_its_form_stays(path, form, secret):
    assert redact(form.replace("§", secret), path) == form.replace("§", "[redacted]")


@pytest.mark.parametrize(
    ("path", "form", "secret"),
    [
        ("a.yml", "passphrase: §", "correct horse battery staple"),
        ("a.yml", "password: §", "123456"),
        ("a.yml", "smtp: {user: bob, pass: §}", "walrus-falcon"),
        ("a.sh", "docker run -e ROOT_PASSWORD=§ db", "secretpassword"),
        ("a.yml", "password: §", "$ecr3t{P@ss"),
        ("a.yml", "password: §", "пароль"),
        *(
            ("a.yml", "password: '§'", s)
            for s in ("Pa$$WORD2023", "4z%s!RGmnWrJj^sB", "@dminpass", "$uperman1")
        ),
        ("a.json", '{"password": §}', "123456"),
        ("a.py", 'SECRET_KEY = "§"', "development"),
        ("a.py", 'key = "§"', noise(32)),
        ("", "Log in with password § for now.", "Summer2023"),
        ("", "I changed the root password to §.", "hunter22"),
        ("", "数据库密码是§，别外传", "hunter22"),
        ("a.json", '{"kty": "RSA", "e": "AQAB", "d": "§"}', noise(80)),
    ],
)
def test_whatever_the_value_looks_like(path, form, secret):
    assert redact(form.replace("§", secret), path) == form.replace("§", "[redacted]")


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    return real_keys(tmp_path_factory.mktemp("keys"))


@pytest.mark.parametrize("path", key_forms(""))
def test_a_real_key_goes_as_a_block_line_for_line(keys, path):
    for kind, key in keys.items():
        text = key_forms(key)[path]
        for cleaned in (redact(text, path), redact(text)):
            left = [piece for part in key_material(key) for piece in pieces(part) if piece in cleaned]
            assert (kind, left) == (kind, [])
            assert cleaned.count("\n") == text.count("\n")


def test_the_text_around_a_key_stays(keys):
    forms = key_forms(keys["EC"])
    assert redact(forms["notes.md"]) == "Use this:\n\n" + "[redacted]\n" * 5 + "\nand restart.\n"
    assert redact(forms["cut.md"]).endswith("[redacted]\n\nand then it broke.\n")
    assert redact(forms["flat.md"]) == "I pasted [redacted] there.\n"
    assert json.loads(redact(forms["blob.json"], "blob.json"))["blob"].startswith("[redacted]")
    compile(redact(forms["blob.py"], "blob.py"), "blob.py", "exec")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("", "This reverts commit " + noise(40, HEX) + "."),
        ("", "git clone git@example.com:team/project.git"),
        ("", '+@app.route("/")\nx\n@pytest.fixture'),
        ("", "this@Outer.name + logo@2x.png + left-pad@1.3.0"),
        ("", "test_a_very_long_function_name_with_2_digits and AbstractSingletonProxyFactoryBean"),
        ("", "The header -----BEGIN " + "PRIVATE KEY----- starts such a file."),
        ("", "The password is base64-encoded, and the token is sha256."),
        ("", "auth: refresh the token\n\nPass `--password` or set password = hashedPassword2."),
        ("", "q@k.mT and password: Base64String"),
        ("a.py", "scores = q@k.mT\nreturn a@w.transposed\ny = x@layer.weight"),
        ("a.py", 'token_url = "oauth2/v1/token"\ntoken_encoding = "cl100k_base"'),
        ("a.py", "token = base64.b64encode(raw)\npassword = self.form2.password"),
        ("a.py", "password = hashedPassword2\nconnect(password=entered2)"),
        ("a.py", "def check(token: Base64Token, secret: sha256_digest): ..."),
        ("a.py", 'password = os.environ["DB_PASSWORD"]\nsecret = request.form.get("code")'),
        ("a.py", 'password = getpass("Password: ")\nfields = ("username", "password", "email")'),
        ("a.py", 'errors = {"password": "Password is too short"}\nAPI_KEY = "X-Api-Key"'),
        ("a.py", 'url = "/login?password=" + password + "&next=" + page'),
        ("a.py", 'if token == "lparen": eos_token = "<|end|>"'),
        ("a.py", 'A = "-----BEGIN ' + 'PRIVATE KEY-----"\nB = "-----END PRIVATE KEY-----"'),
        ("a.ts", "interface User { password: Base64String }\nconst type = hidden ? 'password' : 'text';"),
        ("a.ts", "fetch(url, { credentials: 'same-origin' });\n<input type='password' name='secret' />"),
        ("a.go", 'type User struct {\n\tPassword string `json:"password,omitempty"`\n}'),
        ("a.yml", "password: ${DB_PASSWORD}\ntoken: ${{ secrets.TOKEN }}\nsecret: '{{ vault_secret }}'"),
        ("a.yml", "password: changeme\napi_key: <your key>\ntoken: your-token-here\nsecret: !Ref Name"),
        (
            "a.yml",
            "password_file: /run/secrets/db\nid-token: write\npassword:\n  type: string\nmax_tokens: 100",
        ),
        (
            "a.yml",
            "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db\n- name: A\n  value: fast",
        ),
        ("a.tf", 'password = var.db_password\nvariable "token" {}\nvariable "zone" {\n  default = "west"\n}'),
        ("a.sh", 'DB_PASS=$(cat /run/pass) PASSWORD="$1" run --password "$PASS"'),
        ("a.go", 'HeaderAuthKey = "Remote-User"\nPasswordResetRate = "100/1m"\nmockCredential(a, "first")'),
        ("a.rb", 'add_foreign_key "access_tokens", "users"\nput "/disk/:encoded_token" => "disk#update"'),
        ("a.js", 'fields = ["old_password", "new_password1"]; typeof apiKey === "function"'),
        ("a.conf", "proxy_pass backend;\nfastcgi_pass 127.0.0.1:9000;"),
        ("package.json", '{"jsonwebtoken": "^9.0.2", "csrf-token": "1.0.0"}'),
        ("locales/de.json", '{"password": "Passwort", "label.api_key": "API-Schlüssel"}'),
    ],
)
def test_ordinary_text_is_untouched(path, text):
    assert redact(text, path) == text


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        "a1B",
        "a@",
        "_key",
        "://a:",
        "sk-",
        "eyJ",
        "pass:\n",
        "MIIE",
        "<password>" + " " * 5000,
    ],
)
def test_a_huge_line_is_got_through(unit):
    assert redact(unit * (200_000 // len(unit)) + "\n one@example.com").endswith(" [redacted]")


@pytest.mark.parametrize("unit", ["token=", 'pw="a" ', "Ab1" * 9 + " "])
def test_the_work_on_a_line_full_of_suspects_grows_in_step_with_it(unit, monkeypatch):
    """The work is counted as the characters that are judged, or searched for a vendor's keys."""
    judged = Mock(wraps=assignments.is_placeholder)
    searched = Mock(wraps=shapes._NEWER_KEYS)
    monkeypatch.setattr(assignments, "is_placeholder", judged)
    monkeypatch.setattr(shapes, "_NEWER_KEYS", searched)

    def work(length):
        judged.reset_mock()
        searched.reset_mock()
        assert redact(unit * (length // len(unit)) + "\n one@example.com").endswith(" [redacted]")
        stretches = (call.args[1:] for call in searched.finditer.call_args_list)
        return sum(len(call.args[0]) for call in judged.call_args_list) + sum(b - a for a, b in stretches)

    assert 0 < work(10_000) < 3 * work(5_000)


def test_an_insert_without_a_semicolon_does_not_swallow_the_prose_after_it():
    prose = (
        "run(\"INSERT INTO user (password) VALUES (?)\", hashed)\n\nHere's how it works, and that's all.\n"
    )
    assert redact(prose, "docs/guide.rst") == prose
    rows = "INSERT INTO user (password) VALUES\n\n-- The first.\n\n('k9Zq7wTe2x'),\n\n('p4Lm8vNc3y');\n"
    assert redact(rows, "seed.sql").count("[redacted]") == 2


@pytest.mark.parametrize(
    "form",
    [
        "INSERT INTO users (name, age, password) VALUES (\n 'a',\n\n 3,\n '{}'\n);",
        "db.run(\"INSERT INTO users (name, password) VALUES (?, ?)\",\n    ('a', '{}'))",
        'url = "postgresql://bob:" + "{}" + "@db/x"',
    ],
)
def test_a_password_that_stands_apart_from_its_name_goes(form):
    assert "k9Zq7wTe2x" not in redact(form.format("k9Zq7wTe2x"), "seed.py")
