"""Outside systems: those whose clients the code imports, and those that a compose file starts."""

import re

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.findings import Findings
from wikigen.model.application import Location
from wikigen.model.files import Snapshot

# By service: its kind, the names of its images, and the packages of its clients.
_SERVICES = {
    "PostgreSQL": ("database", "postgres postgis timescaledb pgvector", "psycopg psycopg2 asyncpg pg postgres @prisma/adapter-pg @neondatabase/serverless github.com/lib/pq github.com/jackc/pgx gorm.io/driver/postgres Npgsql tokio_postgres sqlx.postgres sqlx.PgPool"),
    "MySQL": ("database", "mysql mariadb", "pymysql MySQLdb aiomysql mysql mysql2 @fastify/mysql github.com/go-sql-driver/mysql gorm.io/driver/mysql MySqlConnector"),
    "SQLite": ("database", "", "sqlite3 aiosqlite better-sqlite3 @libsql/client github.com/mattn/go-sqlite3 modernc.org/sqlite gorm.io/driver/sqlite github.com/glebarez/sqlite rusqlite"),
    "SQL Server": ("database", "mssql azure-sql-edge", "mssql Microsoft.Data.SqlClient"),
    "MongoDB": ("database", "mongo", "pymongo motor mongoengine mongodb mongoose go.mongodb.org/mongo-driver MongoDB.Driver com.mongodb"),
    "ClickHouse": ("database", "clickhouse clickhouse-server", "clickhouse_driver clickhouse_connect @clickhouse/client github.com/ClickHouse/clickhouse-go"),
    "Redis": ("cache", "redis valkey redis-stack", "redis aioredis django_redis ioredis @upstash/redis github.com/redis/go-redis github.com/go-redis/redis github.com/gomodule/redigo StackExchange.Redis Predis org.springframework.data.redis"),
    "Memcached": ("cache", "memcached", "pymemcache memjs github.com/bradfitz/gomemcache"),
    "Kafka": ("broker", "kafka cp-kafka redpanda", "kafka aiokafka confluent_kafka kafkajs github.com/segmentio/kafka-go github.com/IBM/sarama org.apache.kafka org.springframework.kafka Confluent.Kafka rdkafka"),
    "RabbitMQ": ("broker", "rabbitmq", "pika aio_pika amqplib github.com/rabbitmq/amqp091-go org.springframework.amqp RabbitMQ.Client lapin"),
    "NATS": ("broker", "nats", "nats github.com/nats-io/nats"),
    "Elasticsearch": ("search", "elasticsearch opensearch", "elasticsearch opensearchpy @elastic/elasticsearch github.com/elastic/go-elasticsearch org.elasticsearch"),
    "Meilisearch": ("search", "meilisearch", "meilisearch github.com/meilisearch/meilisearch-go"),
    "S3": ("storage", "minio", "minio @aws-sdk/client-s3 github.com/minio/minio-go github.com/aws/aws-sdk-go-v2/service/s3 Amazon.S3"),
    "AWS": ("API", "", "boto3 aws-sdk"),
    "SMTP": ("mail", "mailhog mailpit maildev", "smtplib flask_mail nodemailer net/smtp github.com/emersion/go-smtp MailKit org.springframework.mail lettre"),
    "LDAP": ("directory", "openldap", "ldap ldap3 ldapjs github.com/go-ldap/ldap"),
    "Stripe": ("API", "", "stripe github.com/stripe/stripe-go Stripe com.stripe"),
    "Sentry": ("API", "", "sentry_sdk @sentry/node @sentry/nextjs github.com/getsentry/sentry-go"),
    "Slack": ("API", "", "slack_sdk slack_bolt @slack/web-api @slack/bolt github.com/slack-go/slack"),
    "OpenAI": ("API", "", "openai github.com/sashabaranov/go-openai"),
    "Twilio": ("API", "", "twilio"),
}  # fmt: skip
_BY_IMAGE = {image: name for name, (_, images, _) in _SERVICES.items() for image in images.split()}
_BY_PACKAGE = {package: name for name, (_, _, packages) in _SERVICES.items() for package in packages.split()}
_SEPARATOR = re.compile(r"[./]")
_COMPOSE = re.compile(r"(^|/)(docker-)?compose[\w.-]*\.ya?ml$")
# Rails, Django and Prisma name their database in configuration, and no code imports its client.
_CONFIGURED = re.compile(
    r"""(?:^\s*adapter: |\bprovider\s*=\s*"|django\.db\.backends\.|\bjdbc:)(postgres|mysql|trilogy|sqlite|mongo)""",
    re.M,
)
_ADAPTERS = {
    "postgres": "PostgreSQL",
    "mysql": "MySQL",
    "trilogy": "MySQL",
    "sqlite": "SQLite",
    "mongo": "MongoDB",
}
_CONFIGURATION = re.compile(
    r"(database\.yml|\.prisma|settings(/\w+)?\.py|application[\w-]*\.(ya?ml|properties))$"
)


def read(code: Codebase, found: Findings) -> None:
    for imported, imports in code.imported.items():
        if name := _service_of(imported):
            for term in imports:
                calls = [
                    each for each in code.terms(term.unit, "call", "new") if _service_of(each.outside) == name
                ]
                for each in calls or [term]:
                    found.service(name, _SERVICES[name][0], each.location, each.scope)


def read_service_files(snapshot: Snapshot, found: Findings) -> None:
    for path, file in snapshot.files.items():
        if file.role in ("test", "example", "doc"):
            continue
        for image, line in _images(file.text) if _COMPOSE.search(path) else ():
            names = re.split(r"[/:@]", image)
            if name := next((_BY_IMAGE[each] for each in names if each in _BY_IMAGE), None):
                found.service(name, _SERVICES[name][0], Location(path, line, line))
        for each in _CONFIGURED.finditer(file.text) if _CONFIGURATION.search(path) else ():
            line = file.text.count("\n", 0, each.end()) + 1
            if not file.text.split("\n")[line - 1].lstrip().startswith("#"):
                found.service(_ADAPTERS[each[1]], "database", Location(path, line, line))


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
