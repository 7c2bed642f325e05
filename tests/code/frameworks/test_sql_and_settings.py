from tests.code.frameworks.support import check_edges, check_settings, check_tables, check_writes, mapped


def test_migrations_are_replayed_in_order_and_never_backwards():
    application = mapped({
        "migrations/2_people.up.sql": """
            -- DROP TABLE members;
            CREATE TABLE members (id int PRIMARY KEY, nick text, note text DEFAULT 'a; DROP TABLE x');
            CREATE TABLE scratch (id int);
            CREATE TABLE posts (id int, author int, FOREIGN KEY (author) REFERENCES members (id));
        """,
        "migrations/2_people.down.sql": "DROP TABLE members;\n",
        "migrations/10_rename.sql": """
            -- +goose Up
            ALTER TABLE members RENAME TO people;
            ALTER TABLE people RENAME COLUMN nick TO name;
            ALTER TABLE people DROP COLUMN note, ADD COLUMN email text;
            DROP TABLE scratch;
            CREATE TEMPORARY TABLE passing (id int);
            -- +goose Down
            ALTER TABLE people RENAME TO members;
        """,
        "tests/fixture.sql": "CREATE TABLE only_for_tests (id int);\n",
    })  # fmt: skip
    check_tables(application, "people: id* name email\nposts: id author>people")
    assert [change.summary for change in application.by_id["table:people"].changes] == [
        "creates the table", "renames it from members", "renames nick to name", "removes note", "adds email",
    ]  # fmt: skip


def test_queries_in_strings_belong_to_the_function_that_runs_them():
    application = mapped({
        "schema.sql": "CREATE TABLE users (id int);\nCREATE TABLE feeds (id int);\n",
        "store.py": '''
            FEEDS = "feeds"
            PURGE = "DELETE FROM users WHERE id IN (SELECT owner FROM feeds)"

            def purge(db):
                db.execute(PURGE)

            def touch(db):
                db.execute(f"update {FEEDS} set seen = 1")

            def lock(db):
                db.execute("SELECT * FROM users u " + "JOIN public.feeds f ON 1 FOR UPDATE")

            def anywhere(db, table):
                db.execute(f"INSERT INTO {table} VALUES (1)")

            def complain():
                """Will delete from users all who ask."""
                raise ValueError("could not update users or read from feeds")
        ''',
    })  # fmt: skip
    check_writes(application, "purge -> users\ntouch -> feeds")
    check_edges(application, "READS", "table:", "purge -> feeds\nlock -> users\nlock -> feeds")
    assert list(map(str, application.unresolved["Table"])) == ["store.py:14"]


def test_settings_directly_through_wrappers_and_in_files():
    application = mapped({
        ".env.example": "# Where receipts are sent from.\nMAIL_FROM=shop@example.com\n# DEBUG=1\n",
        "README.md": "| variable | meaning |\n|---|---|\n| `PORT` | The port that the server listens on. |\n",
        "compose.yaml": "services:\n  db:\n    image: postgres:16\n    ports: ['${DB_PORT:-5432}']\n",
        ".github/workflows/ci.yml": "run: echo ${ONLY_IN_CI}\n",
        "config.py": """
            import os
            import redis

            def flag(name, default="off"):
                return os.environ.get("SHOP_" + name, default) == "on"

            def serve():
                os.environ["WRITTEN"] = "1"
                return os.getenv("PORT", 8000), flag("CACHE"), flag("GZIP", "on"), "STRICT" in os.environ

            def connect(key):
                return redis.Redis(), os.environ[key]
        """,
        "web.js": "const { API_URL } = process.env;\nconst title = process.env.TITLE ?? 'Shop';\n",
    })  # fmt: skip
    check_settings(
        application,
        """
        MAIL_FROM
        DEBUG
        DB_PORT = 5432
        PORT = 8000
        SHOP_CACHE = off
        SHOP_GZIP = on
        STRICT
        API_URL
        TITLE = Shop
        """,
    )
    assert {edge.source for edge in application.edges if edge.target == "setting:SHOP_CACHE"} == {
        "config.py::serve"
    }
    assert application.by_id["setting:MAIL_FROM"].description == "Where receipts are sent from."
    assert application.by_id["setting:PORT"].description == "The port that the server listens on."
    assert list(map(str, application.unresolved["Setting"])) == ["config.py:12"]
    assert {(each.name, each.kind) for each in application.services} == {
        ("PostgreSQL", "database"),
        ("Redis", "cache"),
    }
    check_edges(application, "REQUESTS", "service:", "connect -> Redis")


def test_the_default_of_a_secret_is_never_kept():
    application = mapped({
        "config.py": """
            import os
            FIRST, SECOND = "hunt", "er22"
            os.getenv("ADMIN_PASSWORD", FIRST + SECOND)
            os.getenv("SIGNING_KEY", "changeme")
            os.getenv("DATABASE_URL", "postgres://shop:" + FIRST + "@db/shop")
            os.getenv("TOKEN_LIFETIME", 60)
        """
    })  # fmt: skip
    check_settings(application, "ADMIN_PASSWORD\nSIGNING_KEY\nDATABASE_URL\nTOKEN_LIFETIME = 60")


def test_a_table_of_options_in_a_package_that_reads_the_whole_environment():
    keys = "".join(
        f'"{name}": {{defaultValue: "{number}"}},\n'
        for number, name in enumerate(["A_A", "B_B", "C_C", "D_D"])
    )
    application = mapped({
        "go.mod": "module shop\n",
        "config/parse.go": 'package config\nimport "os"\nfunc Parse() { os.Environ() }\n',
        "config/options.go": f'package config\nvar options = map[string]Option{{\n{keys}}}\n'
        'func B() Option { return options["B_B"] }\n',
    })  # fmt: skip
    check_settings(application, "A_A = 0\nB_B = 1\nC_C = 2\nD_D = 3")
    check_edges(application, "READS", "setting:", "B -> B_B")


def test_an_index_inside_a_table_is_no_column():
    sql = "CREATE TABLE tags (id int, key varchar(20));\nCREATE TABLE links (tag int, KEY by_tag (tag));\n"
    check_tables(mapped({"migrations/1_start.sql": sql}), "links: tag\ntags: id key")
