from tests.pages.support import Written
from tests.support.webshop import ORDERS_REASON, webshop


def twin(project, name):
    return (project.wiki / "site" / f"{name}.md").read_text()


def test_a_route_leads_to_its_handler_and_its_tables(built_webshop):
    [row] = [line for line in twin(built_webshop, "routes").splitlines() if "/orders/" in line]
    assert "[`order`](source/shop/web.py.html#L14)" in row and "writes [`orders`](tables/orders.md)" in row


def test_a_table_has_its_columns_users_reason_and_history(built_webshop):
    page = twin(built_webshop, "tables/orders")
    assert "| `buyer` | int | → [`users`](../tables/users.md) |" in page and "| `total` | int |" in page
    assert ORDERS_REASON in page and "SqlStore.save" in page.partition("## What writes it")[2]
    history = page.partition("## History of its schema")[2]
    assert (
        history.index("Creates the table")
        < history.index(built_webshop.orders[:8])
        < history.index("Adds total")
    )
    assert "[`orders`](tables/orders.md) refers to [`users`](tables/users.md)" in twin(
        built_webshop, "data-model"
    )


def test_settings_jobs_and_modules(built_webshop):
    settings = twin(built_webshop, "settings")
    assert "default `9`" in settings and "(secret)" in settings and "letmein" not in settings
    assert "tidy_names" in twin(built_webshop, "jobs") and "api.bank.io" in twin(built_webshop, "jobs")
    assert "Writes [`orders`]" in twin(built_webshop, "modules/shop/store.py")
    assert built_webshop.opened.check()["broken"] == []


def test_the_deployed_server_and_the_routes_are_the_entry_points(built_webshop):
    entries = twin(built_webshop, "index").partition("## Entry points")[2]
    assert entries.index("wsgi.py") < entries.index("2 routes") < entries.index("1 job")
    assert "asgi.py" not in entries
    assert "uses [2 tables](data-model.md)" in twin(built_webshop, "architecture")


def test_hidden_pages_leave_no_broken_links(tmp_path):
    project = webshop(tmp_path / "webshop")
    wiki = project.build(hidden_pages=["data-model", "routes", "jobs"])
    assert not (project.wiki / "site/tables").exists() and not (project.wiki / "site/routes.html").exists()
    assert wiki.check()["broken"] == []


def test_what_guards_most_routes_is_said_once(repo):
    routes = "".join(f"app.get('/{group}/{end}', list);\n" for group in "ab" for end in "xyz")
    start = "const app = require('express')();\nfunction list() {}\napp.get('/open', list);\n"
    repo.commit("Start", {"app.js": start + "app.use(one, two, three, four);\n" + routes})
    repo.build()
    page = twin(repo, "routes")
    assert page.count("`four`") == 1 and page.count("no guard was found") == 1


def test_a_library_gets_none_of_these_pages(repo):
    library = 'import os\n\n\ndef fetch():\n    return os.getenv("PROXY")\n'
    repo.commit("Start", {"lib/__init__.py": "from lib.core import fetch\n", "lib/core.py": library})
    wiki = repo.build()
    assert not [
        name
        for name in ("routes", "data-model", "settings", "jobs")
        if (repo.wiki / f"site/{name}.html").exists()
    ]
    assert [node["name"] for node in wiki.impact("setting:PROXY")["affected"]][:1] == ["fetch"]


FACTORY = """
from flask import Flask
from elsewhere import view

class PathFix:
    def __init__(self, app):
        self.app = app

    def __call__(self, environ, start_response):
        return self.app(environ, start_response)

def home(): ...

def build():
    app = Flask(__name__)
    app.add_url_rule("/", view_func=home)
    app.add_url_rule("/other", view_func=view)
    return app
"""


def test_the_factory_is_an_entry_point_and_middleware_only_once_it_is_used(repo):
    repo.commit("Start", {"shop/app.py": FACTORY})
    entries = Written(repo).text("overview", "Entry points")
    assert "It builds the application" in entries and "PathFix" not in entries
    repo.commit("Wrap it", {"shop/app.py": FACTORY.replace("return app", "return PathFix(app)")})
    assert "PathFix" in Written(repo).text("overview", "Entry points")


def test_a_handler_is_promised_only_where_it_is_known(repo):
    repo.commit("Start", {"shop/app.py": FACTORY})
    assert "2 routes, 1 of them with a known handler." in Written(repo).text("overview")


def test_reads_alone_are_not_given_as_all_that_a_route_does(repo):
    app = """
        from flask import Flask
        from flask_sqlalchemy import SQLAlchemy

        app = Flask(__name__)
        db = SQLAlchemy(app)


        class Bill(db.Model):
            id = db.Column(db.Integer, primary_key=True)


        @app.route("/bill", methods=["GET", "POST"])
        def edit(form):
            form.fill(Bill.query.first())
        """
    repo.commit("Start", {"app.py": app})
    pages = Written(repo)
    get, post = (line for line in pages.text("routes").splitlines() if "`/bill`" in line)
    assert get.endswith("| reads `bill` |") and post.endswith("| reads `bill`; may write too |")
    for page in ("routes", "table:bill"):
        assert "Not every read and write can be traced" in pages.text(page)
