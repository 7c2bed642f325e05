"""Flask applications that register their views through helpers and keep their defaults in classes."""

import pytest

from tests.code.frameworks.support import check_edges, check_routes, check_settings, mapped

VIEWS = """
from flask import Blueprint
from flask.views import MethodView, View
from flask_login import login_required

def register(target, routes, view_func, *args, **kwargs):
    for route in routes:
        target.add_url_rule(route, view_func=view_func, *args, **kwargs)

class Login(MethodView):
    def get(self): ...
    def post(self): ...

class Search(View):
    methods = ["POST"]
    decorators = [login_required]
    def dispatch_request(self): ...

def ping(): ...

def load(app):
    auth, site = Blueprint("auth", __name__), Blueprint("site", __name__)
    register(auth, routes=["/login", "/in"], view_func=Login.as_view("login"))
    register(site, ["/search"], Search.as_view("search"))
    register(site, ["/ping"], ping, methods=["PUT"])
    app.register_blueprint(auth, url_prefix=app.config["AUTH_PREFIX"])
    app.register_blueprint(site, url_prefix=app.config.get("SITE_PREFIX"))
"""
CONFIG = """
import os

class Base:
    AUTH_PREFIX = "/base"
    SITE_PREFIX = ""
    SECRET_KEY = "letmein"
    LOGIN = ("admin", "letmein")
    DATABASE = os.environ.get("DATABASE_URL")
    helper = 1

class Default(Base):
    AUTH_PREFIX = "/auth"
"""


def application_of(loaded):
    factory = f"""
        from flask import Flask
        from shop import config

        CONFIGS = {{"a": config.Base, "b": config.Default}}

        def create_app(name):
            app = Flask(__name__)
            app.config.from_object({loaded})
            return app.config["DATABASE"]
    """
    return mapped(
        {"shop/__init__.py": "", "shop/app.py": factory, "shop/views.py": VIEWS, "shop/config.py": CONFIG}
    )


def test_each_caller_of_a_helper_gives_its_own_view_methods_prefix_and_line():
    application = application_of("config.Default")
    check_routes(
        application,
        """
        GET /auth/login -> Login.get
        POST /auth/login -> Login.post
        GET /auth/in -> Login.get
        POST /auth/in -> Login.post
        POST /search -> Search.dispatch_request [login_required]
        PUT /ping -> ping
        """,
    )
    assert {route.declared.start for route in application.routes} == {22, 23, 24}
    assert not application.unresolved


def test_a_prefix_with_several_defaults_is_counted():
    application = application_of("CONFIGS[name]")
    assert [each.start for each in application.unresolved["Route"]] == [25]
    assert "GET /login" in {route.name for route in application.routes}


@pytest.mark.parametrize("loaded", ["config.Default", "config.Default()", "'shop.config.Default'"])
def test_the_attributes_of_a_config_class_are_settings(loaded):
    application = application_of(loaded)
    check_settings(application, "AUTH_PREFIX = /auth\nSITE_PREFIX\nSECRET_KEY\nLOGIN\nDATABASE_URL")
    readers = "load -> AUTH_PREFIX\nload -> SITE_PREFIX\ncreate_app -> DATABASE_URL\nBase -> DATABASE_URL"
    check_edges(application, "READS", "setting:", readers)


def test_a_module_may_hold_the_configuration():
    app = "from flask import Flask\nimport defaults\nFlask(__name__).config.from_object(defaults)"
    check_settings(mapped({"app.py": app, "defaults.py": "PAGE_SIZE = 20"}), "PAGE_SIZE = 20")


def test_the_variables_of_the_shell_are_no_settings():
    python = "import os\nos.getenv('USER'), os.environ['PYTHONSTARTUP'], os.getenv('DB_USER')"
    check_settings(mapped({"app.py": python, "app.js": "use(process.env.HOME);"}), "DB_USER")


@pytest.mark.parametrize(
    "text",
    [
        "from flask_redis import FlaskRedis\nstore = FlaskRedis()",
        "import os\nos.getenv('BROKER', 'redis://localhost:6379')",
    ],
)
def test_an_extension_or_a_default_address_names_a_service(text):
    assert [each.name for each in mapped({"app.py": text}).services] == ["Redis"]


def test_an_assignment_that_is_commented_out_is_no_description():
    text = """
        import os
        # An example for a hosted server
        # MAIL_PASSWORD = "letmein"
        # The host that takes our mail.
        server = os.getenv("MAIL_SERVER")
    """
    assert [each.description for each in mapped({"app.py": text}).settings] == [
        "The host that takes our mail."
    ]


def test_a_key_has_no_default_that_is_replaced_and_no_variable_of_its_neighbour():
    application = mapped({"app.py": """
        import os
        from flask import Flask
        class Config:
            LIMIT = 10
            LIMIT *= 2
            PAGE = 5
            THEME = "dark"
        app = Flask(__name__)
        app.config.from_object(Config)
        app.config.from_mapping(API_HOST=os.environ["API_HOST"], PAGE_SIZE=20)
        app.config["PAGE"] = 50
    """})  # fmt: skip
    defaults = {each.name: each.default for each in application.settings}
    assert defaults == {"API_HOST": "", "LIMIT": "", "PAGE": "", "PAGE_SIZE": "20", "THEME": "dark"}
