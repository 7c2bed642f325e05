"""The classes and functions that a framework finds by their file or their name."""

import re

from wikigen.code.link.program import Entity

_ANY = r".*"
_SCRIPT = r"\.[cm]?[jt]sx?$"

# For each family and label: a pattern for part of the path, and one for the whole name.
# A script's top level counts only where it is exported.
_CONVENTIONS: dict[tuple[str, str], tuple[tuple[str, str], ...]] = {
    ("python", "Class"): (
        (r"/migrations/", "Migration"),  # Django
        (r"/management/commands/", "Command"),
        (r"/apps\.py$", _ANY),
        (r"/jobs/", "Job"),  # django-extensions
        (r"/spiders/", r"\w+Spider"),  # Scrapy
    ),
    ("python", "Function"): (
        (r"/(versions|migrations|alembic)/", r"(schema_|data_)?(up|down)grade\w*"),  # Alembic
        (r"gunicorn[^/]*$", r"(on|pre|post|when|worker|child|nworkers|ssl)_\w+"),
        (r"/conf\.py$", "setup|linkcode_resolve"),  # Sphinx
        (r"hooks?(\.py$|/)", r"on_\w+"),  # MkDocs
        ("", "lambda_handler|create_app|make_app|load_tests"),
        # Middleware, pipelines and database routers have no base class.
        ("", "process_(request|response|view|exception|template_response|item)|(open|close)_spider"),
        ("", "db_for_(read|write)|allow_(relation|migrate)"),
    ),
    ("ecmascript", "Class"): (
        (r"/(migrations?|seeds?|seeders|subscribers?)/", _ANY),  # TypeORM
        (r"[_-]controller\.[jt]s$", _ANY),  # Stimulus
    ),
    ("ecmascript", "Function"): (
        (r"/(pages|routes)/", _ANY),
        # Next.js
        (
            rf"/app/(.*/)?(page|layout|route|loading|template|default|(global-)?(error|not-found)){_SCRIPT}",
            _ANY,
        ),
        (
            rf"/app/(.*/)?(forbidden|unauthorized|sitemap|robots|manifest|(apple-)?icon|\w+-image){_SCRIPT}",
            _ANY,
        ),
        (rf"/(middleware|proxy){_SCRIPT}", "middleware|proxy|onRequest"),
        (rf"/(instrumentation(-client)?|mdx-components){_SCRIPT}", _ANY),
        (rf"/src/hooks(\.server|\.client)?{_SCRIPT}", r"handle\w*|init|reroute"),  # SvelteKit
        (r"/src/params/", "match"),
        (rf"/app/(root|entry\.(client|server)){_SCRIPT}", _ANY),  # Remix
        (rf"/gatsby-(node|browser|ssr){_SCRIPT}|\.stories{_SCRIPT}", _ANY),
        (r"/(migrations?|seeds?|seeders)/", "up|down|seed"),  # Knex, Sequelize and Kysely
        (r"/(api|functions|lambdas?)/", r"handler|onRequest\w*|GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS"),
        (rf"/extension{_SCRIPT}", "activate|deactivate"),  # Visual Studio Code
    ),
    ("ruby", "Class"): (
        # Routes, associations and gems such as Pundit name these in lower case, or not at all.
        (
            r"/app/(controllers|helpers|models|channels|mailboxes|policies|serializers|validators|decorators)/",
            _ANY,
        ),
        (r"/(db|config|generators)/", _ANY),
        ("", "ClassMethods"),  # ActiveSupport::Concern
    ),
    ("ruby", "Function"): (
        (r"/app/policies/", r"\w+\?|resolve|permitted_attributes\w*"),
        (r"/app/", "to_(param|partial_path|key|model)|as_json|(default_)?url_options|cache_key|perform"),
        (r"/app/models/", "table_name_(prefix|suffix)"),
        (r"/db/", "up|down|change"),
    ),
    ("php", "Class"): ((r"/(database|[Mm]igrations|Console/Commands|Policies|Listeners)/", _ANY),),
    ("php", "Function"): (
        ("", r"scope[A-Z]\w*|[gs]et\w+Attribute|(boot|initialize)[A-Z]\w*"),  # Eloquent
        (r"/(Jobs|Listeners|Middleware|Commands)/", "handle|failed|terminate"),
    ),
    ("csharp", "Class"): (("", r"Startup|\w+(Controller|ModelSnapshot)"), (r"/Migrations/", _ANY)),
    ("csharp", "Function"): (
        (r"/Startup\w*\.cs$", r"Configure\w*"),
        (r"Middleware\.cs$|ViewComponent\.cs$", "Invoke(Async)?"),
        (r"\.cshtml\.cs$", r"On(Get|Post|Put|Delete)\w*"),
    ),
    ("jvm", "Class"): ((r"/db/migration/", _ANY),),  # Flyway
    ("go", "Function"): (("", "TableName|(Before|After)(Save|Create|Update|Delete|Find)|Gorm(DB)?DataType"),),
}


def is_conventional(entity: Entity) -> bool:
    rows = _CONVENTIONS.get((entity.unit.language.family, entity.definition.label), ())
    return any(
        re.fullmatch(name, entity.name) and re.search(path, f"/{entity.unit.path}") for path, name in rows
    )
