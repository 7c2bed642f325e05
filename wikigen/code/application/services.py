"""Outside systems: those whose clients the code imports, and those that a compose file starts."""

import re

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.findings import Findings
from wikigen.model.application import Location
from wikigen.model.files import Snapshot

_KINDS = {
    **dict.fromkeys(("PostgreSQL", "MySQL", "SQLite", "SQL Server", "MongoDB", "ClickHouse"), "database"),
    **dict.fromkeys(("Redis", "Memcached"), "cache"),
    **dict.fromkeys(("Kafka", "RabbitMQ", "NATS"), "broker"),
    **dict.fromkeys(("Elasticsearch", "Meilisearch"), "search"),
    "S3": "storage",
    **dict.fromkeys(("AWS", "Stripe", "Sentry", "Slack", "OpenAI", "Twilio", "Plaid"), "API"),
    **dict.fromkeys(("Anthropic", "SendGrid"), "API"),
    "SMTP": "mail",
    "LDAP": "directory",
}
_IMAGES = {
    "PostgreSQL": "postgres postgis timescaledb pgvector",
    "MySQL": "mysql mariadb",
    "SQL Server": "mssql azure-sql-edge",
    "MongoDB": "mongo",
    "ClickHouse": "clickhouse clickhouse-server",
    "Redis": "redis valkey redis-stack",
    "Memcached": "memcached",
    "Kafka": "kafka cp-kafka redpanda",
    "RabbitMQ": "rabbitmq",
    "NATS": "nats",
    "Elasticsearch": "elasticsearch opensearch",
    "Meilisearch": "meilisearch",
    "S3": "minio",
    "SMTP": "mailhog mailpit maildev",
    "LDAP": "openldap",
}
# The packages of their clients, in all languages.
_PACKAGES = {
    "PostgreSQL": "psycopg psycopg2 asyncpg pg postgres @prisma/adapter-pg @neondatabase/serverless "
    "github.com/lib/pq github.com/jackc/pgx gorm.io/driver/postgres Npgsql tokio_postgres "
    "sqlx.postgres sqlx.PgPool",
    "MySQL": "pymysql MySQLdb aiomysql mysql mysql2 @fastify/mysql github.com/go-sql-driver/mysql "
    "gorm.io/driver/mysql MySqlConnector",
    "SQLite": "sqlite3 aiosqlite better-sqlite3 @libsql/client github.com/mattn/go-sqlite3 "
    "modernc.org/sqlite gorm.io/driver/sqlite github.com/glebarez/sqlite rusqlite",
    "SQL Server": "mssql Microsoft.Data.SqlClient",
    "MongoDB": "pymongo motor mongoengine mongodb mongoose go.mongodb.org/mongo-driver MongoDB.Driver "
    "com.mongodb flask_pymongo flask_mongoengine",
    "ClickHouse": "clickhouse_driver clickhouse_connect @clickhouse/client "
    "github.com/ClickHouse/clickhouse-go",
    "Redis": "redis aioredis django_redis flask_redis ioredis @upstash/redis github.com/redis/go-redis "
    "github.com/go-redis/redis github.com/gomodule/redigo StackExchange.Redis Predis "
    "org.springframework.data.redis",
    "Memcached": "pymemcache memjs github.com/bradfitz/gomemcache",
    "Kafka": "kafka aiokafka confluent_kafka kafkajs github.com/segmentio/kafka-go github.com/IBM/sarama "
    "org.apache.kafka org.springframework.kafka Confluent.Kafka rdkafka",
    "RabbitMQ": "pika aio_pika amqplib github.com/rabbitmq/amqp091-go org.springframework.amqp "
    "RabbitMQ.Client lapin",
    "NATS": "nats github.com/nats-io/nats",
    "Elasticsearch": "elasticsearch opensearchpy @elastic/elasticsearch github.com/elastic/go-elasticsearch "
    "org.elasticsearch",
    "Meilisearch": "meilisearch github.com/meilisearch/meilisearch-go",
    "S3": "minio @aws-sdk/client-s3 github.com/minio/minio-go github.com/aws/aws-sdk-go-v2/service/s3 "
    "Amazon.S3",
    "AWS": "boto3 aws-sdk",
    "SMTP": "smtplib flask_mail nodemailer net/smtp github.com/emersion/go-smtp MailKit "
    "org.springframework.mail lettre gopkg.in/mail gopkg.in/gomail github.com/wneessen/go-mail",
    "LDAP": "ldap ldap3 ldapjs github.com/go-ldap/ldap",
    "Stripe": "stripe github.com/stripe/stripe-go Stripe com.stripe",
    "Sentry": "sentry_sdk @sentry/node @sentry/nextjs github.com/getsentry/sentry-go",
    "Slack": "slack_sdk slack_bolt @slack/web-api @slack/bolt github.com/slack-go/slack",
    "OpenAI": "openai github.com/sashabaranov/go-openai",
    "Twilio": "twilio",
    "Plaid": "plaid github.com/plaid/plaid-go",
    "Anthropic": "anthropic @anthropic-ai/sdk github.com/anthropics/anthropic-sdk-go",
    "SendGrid": "sendgrid @sendgrid/mail github.com/sendgrid/sendgrid-go",
}
# Bundler loads a gem without an import, so its client is known by its constant.
_CONSTANTS = {
    **{each: each for each, kind in _KINDS.items() if kind == "API"},
    "Aws": "AWS",
    "Redis": "Redis",
    "Dalli": "Memcached",
    "Bunny": "RabbitMQ",
    "Elasticsearch": "Elasticsearch",
}
_BY_IMAGE = {image: name for name, images in _IMAGES.items() for image in images.split()}
_BY_PACKAGE = {package: name for name, packages in _PACKAGES.items() for package in packages.split()}
# These speak the bare protocol, so a file may use them only to probe a server, or for their errors.
_BARE_SMTP = ("smtplib", "net/smtp", "github.com/emersion/go-smtp")
_SENDS_MAIL = re.compile(rb"(?i)\.(send_?mail|send_message|rcpt|login|auth)\(")
_SEPARATOR = re.compile(r"[./]")
_COMPOSE = re.compile(r"(^|/)(docker-)?compose[\w.-]*\.ya?ml$")
# Rails, Django and Prisma name their database in configuration, and no code imports its client.
_CONFIGURED = re.compile(
    r"""(?:^\s*adapter: |\bprovider\s*=\s*"|django\.db\.backends\.|\bjdbc:)"""
    r"""(postgres|mysql|trilogy|sqlite|mongo)""",
    re.M,
)
_ADAPTERS = {
    "postgres": "PostgreSQL",
    "mysql": "MySQL",
    "trilogy": "MySQL",
    "sqlite": "SQLite",
    "mongo": "MongoDB",
}
_SCHEMES = {
    **dict.fromkeys(("redis", "rediss"), "Redis"),
    **dict.fromkeys(("postgres", "postgresql"), "PostgreSQL"),
    **dict.fromkeys(("amqp", "amqps"), "RabbitMQ"),
    "mysql": "MySQL",
    "mongodb": "MongoDB",
    "memcached": "Memcached",
    "nats": "NATS",
}
_ADDRESS = re.compile(r"(\w+)(?:\+\w+)?://")
_CONFIGURATION = re.compile(
    r"(database\.yml|\.prisma|settings(/\w+)?\.py|application[\w-]*\.(ya?ml|properties))$"
)


def read(code: Codebase, found: Findings) -> None:
    for imported, imports in code.imported.items():
        if name := _service_of(imported):
            for term in imports:
                if imported.startswith(_BARE_SMTP) and not _SENDS_MAIL.search(code.source_bytes(term.unit)):
                    continue
                calls = [
                    each for each in code.terms(term.unit, "call", "new") if _service_of(each.outside) == name
                ]
                for each in calls or [term]:
                    found.service(name, _KINDS[name], each.location, each.scope)
    for each in code.mentions(*_CONSTANTS) if code.family == "ruby" else ():
        is_used = code.source_bytes(each.unit).startswith((b"::", b"."), each.expr.end)
        if is_used and each.source.lstrip(":") == each.name and all(v.kind == "outside" for v in each.values):
            name = _CONSTANTS[each.name]
            found.service(name, _KINDS[name], each.location, each.scope)


def read_service_files(snapshot: Snapshot, found: Findings) -> None:
    for path, file in snapshot.files.items():
        if file.role in ("test", "example", "doc"):
            continue
        for image, line in _images(file.text) if _COMPOSE.search(path) else ():
            names = re.split(r"[/:@]", image)
            if name := next((_BY_IMAGE[each] for each in names if each in _BY_IMAGE), None):
                found.service(name, _KINDS[name], Location(path, line, line))
        for each in _CONFIGURED.finditer(file.text) if _CONFIGURATION.search(path) else ():
            line = file.text.count("\n", 0, each.end()) + 1
            if not file.text.split("\n")[line - 1].lstrip().startswith("#"):
                found.service(_ADAPTERS[each[1]], "database", Location(path, line, line))


def read_addresses(found: Findings) -> None:
    """A library may hold the client, so that only a setting's default tells of the service."""
    for setting in found.settings:
        if (address := _ADDRESS.match(setting.default)) and (name := _SCHEMES.get(address[1])):
            found.service(name, _KINDS[name], setting.location)


def _service_of(outside: str) -> str:
    ends = [each.start() for each in _SEPARATOR.finditer(outside)] + [len(outside)]
    return next((_BY_PACKAGE[outside[:end]] for end in ends if outside[:end] in _BY_PACKAGE), "")


def _images(text: str) -> list[tuple[str, int]]:
    lines = enumerate(text.split("\n"), 1)
    return [
        (found[1], number)
        for number, line in lines
        if (found := re.match(r"""\s+image:\s*["']?([^\s"']+)""", line))
    ]
