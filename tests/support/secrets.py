"""The forms in which secrets are written, and real keys. All secrets are made at run time."""

import base64
import json
import string
import subprocess
import textwrap
from urllib.parse import quote

# A file's name and its text, with § where the secret stands.
FORMS = [
    ("app.yml", "db:\n  password: §\n  host: db\n"),
    ("app.yml", "smtp:\n  pass: '§'  # for the relay\n"),
    ("app.yml", "api_token: §\n"),
    ("app.yml", "token: §\n"),
    ("app.yml", "db: {user: app, password: §}\n"),
    ("app.yml", "password: &shared §\n"),
    ("app.yml", "client_secret: >-\n  §\nport: 1\n"),
    ("app.yml", "password:\n  §\nport: 1\n"),
    ("app.yml", "api_keys:\n  - §\nport: 1\n"),
    ("app.yml", "# password: §\n"),
    ("app.yml", "password: ${DB_PASSWORD:§}\n"),
    ("stack.yml", "Parameters:\n  DBPassword:\n    Type: String\n    Default: §\n"),
    ("pod.yaml", "env:\n  - name: DB_PASSWORD\n    value: §\n  - name: MODE\n    value: fast\n"),
    ("pod.yaml", 'env:\n  - value: "§"\n    name: DB_PASSWORD\n'),
    ("pod.yaml", 'args: ["--db-password=§"]\n'),
    ("secret.yaml", "kind: Secret\ndata:\n  connection: §\ntype: Opaque\n"),
    ("secret.yaml", "stringData:\n  config: |\n    §\nkind: Secret\n"),
    ("secret.json", '{"kind": "Secret", "data": {"connection": "§"}}'),
    ("compose.yaml", "environment:\n  - DB_PASS=§\n"),
    ("compose.yaml", 'environment:\n  - "MYSQL_PWD=§"\n'),
    ("compose.yaml", "environment:\n  POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-§}\n"),
    ("compose.yaml", "command: redis-server --requirepass § --port 1\n"),
    ("app.json", '{"clientSecret": "§"}'),
    ("app.json", '{"values": [{"key": "password", "value": "§"}]}'),
    ("app.json", '{"Db": "Server=db;User Id=app;Password=§;Encrypt=True"}'),
    ("app.json", '{"body": "{\\"password\\": \\"§\\"}"}'),
    ("app.toml", '[db]\npassword = "§"\n'),
    ("app.toml", 'api_keys = [\n  "§",\n]\n'),
    ("app.toml", 'signing_key = """\n§\n"""\n'),
    ("app.ini", "[db]\npasswd = §\n"),
    ("app.properties", "ldap.password=§\n"),
    ("app.properties", "spring.datasource.password : §\n"),
    ("redis.conf", "requirepass §\n"),
    (".npmrc", "//registry.example.com/:_authToken=§\n"),
    (".env.example", "DB_PASSWORD_REPLICA=§\n"),
    ("settings.xml", "<server>\n  <password>§</password>\n</server>\n"),
    ("settings.xml", "<db.password><![CDATA[§]]></db.password>\n"),
    ("Web.config", '<add key="SmtpPassword" value="§" />\n'),
    ("Web.config", '<add value="§" key="SmtpPassword" />\n'),
    ("context.xml", '<Resource username="app" password="§"/>\n'),
    ("hibernate.xml", '<property name="connection.password">§</property>\n'),
    ("site.xml", "<property>\n  <name>db.password</name>\n  <value>§</value>\n</property>\n"),
    ("Info.plist", "<key>ApiKey</key>\n<string>§</string>\n"),
    ("vars.tf", 'variable "db_password" {\n  description = "For the app"\n  default = "§"\n}\n'),
    ("main.tf", 'resource "db" "main" {\n  master_password = "§"\n}\n'),
    ("Dockerfile", "FROM debian\nENV DB_PASSWORD §\n"),
    ("Dockerfile", "FROM debian\nENV MODE=fast API_KEY=§ PORT=1\n"),
    ("Dockerfile", "ARG NPM_TOKEN=§\n"),
    ("Makefile", "DB_PASSWORD ?= §\n"),
    ("run.sh", "export PGPASSWORD=§\n"),
    ("run.sh", "DB_PASS=§ ./migrate\n"),
    ("run.sh", "mysql -u root -p§ shop\n"),
    ("run.sh", "curl -u admin:§ https://example.com\n"),
    ("run.sh", "java -Djavax.net.ssl.keyStorePassword=§ -jar app.jar\n"),
    ("users.csv", "name,password,team\nmia,§,pay\n"),
    ("wp-config.php", "<?php\ndefine('DB_PASSWORD', '§');\n"),
    ("db.php", "<?php\nreturn ['password' => env('DB_PASSWORD', '§')];\n"),
    ("db.php", "<?php\n$pdo = new PDO($dsn, 'app', '§');\n"),
    ("init.sql", "CREATE USER app WITH PASSWORD '§';\n"),
    ("init.sql", "create user 'app' identified by '§';\n"),
    ("db.js", "const pw = process.env.DB_PASSWORD || '§';\n"),
    ("db.js", "const signed = jwt.sign({ id }, '§');\n"),
    ("db.js", "const env = [{ name: 'API_KEY', value: '§' }];\n"),
    ("db.ts", "const apiKey: string = `§`;\n"),
    ("db.ts", "const secret = options.value ?? '§';\n"),
    ("P.java", 'class P { void f() { ds.setPassword("§"); } }\n'),
    ("P.java", 'class P { void f() { props.put("password", "§"); } }\n'),
    ("P.java", 'class P { void f() { builder.password("§").build(); } }\n'),
    ("P.java", 'class P { static final String DB_PASSWORD =\n    "§"; }\n'),
    ("P.java", 'class P { void f() { DriverManager.getConnection(url, "app", "§"); } }\n'),
    ("P.cs", 'class P { public string Password { get; set; } = "§"; }\n'),
    ("db.py", 'SECRET_KEY = os.environ.get("SECRET_KEY", "§")\n'),
    ("db.py", 'chosen = os.getenv(\n    "DB_PASSWORD",\n    "§",\n)\n'),
    ("db.py", 'connect(user="app", password="§")\n'),
    ("db.py", 'app.config["SECRET_KEY"] = b"§"\n'),
    ("db.py", 'password: str = Field(default="§")\n'),
    ("db.py", 'parser.add_argument("--password", default="§")\n'),
    ("db.py", 'requests.get(url, auth=("app", "§"))\n'),
    ("db.py", 'if password == "§":\n    pass\n'),
    ("db.py", 'DSN = "host=db password=§ dbname=shop"\n'),
    ("db.py", 'URL = "postgres://app:§@db/shop"\n'),
    ("db.go", 'package db\n\nvar jwtSecret = []byte("§")\n'),
    ("db.go", 'package db\n\nvar dsn = "app:§@tcp(db:3306)/shop"\n'),
    ("db.rs", 'fn f() { let key = env::var("API_KEY").unwrap_or("§".into()); }\n'),
    ("db.rs", 'const API_KEY: &str = "§";\n'),
    ("db.rb", 'PASS = ENV.fetch("DB_PASSWORD") { "§" }\n'),
    ("db.c", '#define WIFI_PASSWORD "§"\n'),
    ("db.c", 'char password[] = "§";\n'),
    ("build.gradle", "signingConfigs {\n  storePassword '§'\n}\n"),
    ("setup.md", "Set it up:\n\n```yaml\npassword: §\n```\n"),
    ("setup.md", "Run `DB_PASS=§ make`.\n"),
    ("app.json", '{"size": "5\\"", "name": "O\'Neil", "password": "§"}'),
    ("app.json", '{"password": {"value": "§"}}'),
    ("app.json", '{"passwords": {"admin": "§"}}'),
    ("app.toml", '[passwords]\nadmin = "§"\n'),
    ("translation/compose.yml", "REDIS_CACHE_PASSWORD: §\n"),
    ("pod.yaml", "- name: DB_PASSWORD\n  value:\n    §\n"),
    ("list.yaml", "items:\n- data:\n# note\n    a: §\n  kind: Secret\n"),
    ("jetty.xml", '<Set name="password">§</Set>\n'),
    ("bean.xml", "<password><value>§</value></password>\n"),
    ("db.js", "const password = prod ? env.P : '§';\n"),
    ("db.go", 'user, password := "bob", "§"\n'),
    ("P.java", 'if ("§".equals(password)) {}\n'),
    ("db.cpp", 'std::string password{"§"};\n'),
    ("init.sql", "CREATE USER app IDENTIFIED BY §;\n"),
    ("app.yml", "secret: § #for the tokens\n"),
    ("appsettings.json", '{"Jwt": {"Key": "§"}}'),
    ("P.java", 'builder.password(encoder.encode("§"));\n'),
    ("app.rb", "set :session_secret, '§'\n"),
    ("run.ps1", '$pw = ConvertTo-SecureString "§" -AsPlainText\n'),
    ("init.sql", "INSERT INTO users (name, made, password) VALUES ('admin', now(), '§');\n"),
    ("msmtprc", "password §\n"),
    ("db.rb", "PASSWORD = <<~TEXT\n  §\nTEXT\n"),
    ("setup.md", "We didn't quote password='§' there.\n"),
    ("setup.md", "- **Password:** §\n"),
]


def random_secret(chance):
    """As a password manager, a vendor or a person would make one."""
    letters = string.ascii_letters + string.digits
    alphabet = chance.choice([letters, "0123456789abcdef", string.ascii_lowercase, letters + "!_-+"])
    return chance.choice(string.ascii_lowercase) + "".join(chance.choices(alphabet, k=chance.randint(21, 40)))


def real_keys(folder):
    """Private keys by their type, from openssl and ssh-keygen."""

    def openssl(*arguments):
        return subprocess.run(["openssl", *arguments], capture_output=True, text=True, check=True).stdout

    file = folder / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "key", "-f", file], check=True)
    return {
        "PKCS#8": openssl("genrsa", "2048"),
        "PKCS#1": openssl("genrsa", "-traditional", "2048"),
        "encrypted": openssl("genrsa", "-traditional", "-aes128", "-passout", "pass:1234", "1024"),
        "EC": openssl("ecparam", "-genkey", "-noout", "-name", "prime256v1"),
        "Ed25519": openssl("genpkey", "-algorithm", "ed25519"),
        "OpenSSH": file.read_text(),
    }


def key_forms(key):
    """Files that hold the key among other text, by name."""
    lines = key.splitlines()
    encoded = base64.b64encode(key.encode()).decode()
    return {
        "notes.md": f"Use this:\n\n{key}\nand restart.\n",
        "cut.md": "It began like this:\n\n" + "\n".join(lines[:-1]) + "\n\nand then it broke.\n",
        "tail.md": "It ended like this:\n\n" + "\n".join(lines[1:]) + "\n",
        "flat.md": f"I pasted {' '.join(lines)} there.\n",
        "quoted.md": textwrap.indent(key, "> "),
        "blob.json": json.dumps({"blob": key}).replace("/", "\\/"),
        "nested.json": json.dumps({"body": json.dumps({"blob": key})}),
        "values.yml": "blob: |\n" + textwrap.indent(key, "  ") + "port: 1\n",
        "link.txt": f"https://example.com/?blob={quote(key)}\n",
        "encoded.yml": f"blob: {encoded}\n",
        "wrapped.txt": "Decode this:\n" + "\n".join(textwrap.wrap(encoded, 76)) + "\n",
        "blob.py": f'BLOB = """{key}"""\n\n\ndef after():\n    return 1\n',
        "comment.py": textwrap.indent(key, "# "),
        "Blob.java": "class Blob { String b = " + " +\n".join(f'"{line}\\n"' for line in lines) + "; }\n",
    }


def key_material(key):
    """The lines of the key, and of its base64. What all keys of a type start with is left out."""
    body = "".join(line for line in key.splitlines() if "-" not in line)
    return [body[24:], base64.b64encode(key.encode()).decode()[80:-60]]


def pieces(secret, length=12):
    return {secret[start : start + length] for start in range(len(secret) - length + 1)}
