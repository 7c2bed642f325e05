"""A path or a guard is right, or it is left out and counted."""

import pytest

from tests.code.frameworks.support import check_routes, mapped

EXPRESS = "const express = require('express');\nconst app = express();\nfunction list(req, res) {}\n"
ROUTERS = EXPRESS + "".join(f"const {x} = express.Router();\n{x}.get('/{x}', list);\n" for x in "ab")
FLASK = """
from flask import Blueprint, Flask
app, a, b = Flask(__name__), Blueprint("a", __name__), Blueprint("b", __name__)
@a.get("/a")
def one(): ...
@b.get("/b")
def two(): ...
"""


def lost(application):
    return len(application.unresolved.get("Route", ()))


def test_a_helper_mounts_once_for_each_caller():
    source = """
function mount(parent, path, child) { parent.use(path, child); }
const c = express.Router(), d = express.Router();
mount(app, '/one', a);
app.use(auth);
mount(app, '/two', c); mount(c, '/three', d); mount(d, '/four', b);
"""
    check_routes(
        mapped({"app.js": ROUTERS + source}), "GET /one/a -> list\nGET /two/three/four/b -> list [auth]"
    )


def test_routers_that_all_mount_each_other_end_the_walk():
    names = [f"r{number}" for number in range(12)]
    source = "".join(f"const {each} = express.Router();\n" for each in names)
    source += "".join(f"{one}.use('/{other}', {other});\n" for one in names for other in names)
    assert lost(mapped({"app.js": EXPRESS + source + "r0.get('/x', list);"})) == 1


@pytest.mark.parametrize(
    "source",
    [
        "for (const [path, router] of [['/x', a], ['/y', b]]) app.use(path, router);",
        "[{path: '/x', router: a}, {path: '/y', router: b}].forEach((e) => app.use(e.path, e.router));",
        "[{path: '/x', router: a}, {path: '/y', router: b}].map(({path, router}) => app.use(path, router));",
    ],
)
def test_each_turn_of_a_loop_has_its_own_prefix(source):
    check_routes(mapped({"app.js": ROUTERS + source}), "GET /x/a -> list\nGET /y/b -> list")


def test_a_function_is_given_each_prefix_of_a_set():
    source = """
const register = (base) => { app.use(base, a); app.use(base, auth); app.use(`${base}/in`, b); };
const bases = new Set(['/api']);
bases.add('/v1');
bases.forEach(register);
"""
    check_routes(
        mapped({"app.js": ROUTERS + source}),
        "GET /api/a -> list\nGET /v1/a -> list\nGET /api/in/b -> list [auth]\nGET /v1/in/b -> list [auth]",
    )


def test_blueprints_in_a_loop():
    loop = "for each, prefix in [(a, '/x'), (b, '/y')]:\n    app.register_blueprint(each, url_prefix=prefix)"
    check_routes(mapped({"app.py": FLASK + loop}), "GET /x/a -> one\nGET /y/b -> two")


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("app.js", ROUTERS + "for (const n of names()) app.use('/api/' + n, require('./routes/' + n));"),
        ("app.js", ROUTERS + "export function add(base) { app.use(base, a); app.use(base, b); }"),
        ("app.py", FLASK + "for e in (a, b):\n    app.register_blueprint(e, url_prefix=f'/{e.name}')"),
        ("app.py", FLASK + "for p, e in found():\n    app.register_blueprint(e, url_prefix=p)"),
    ],
)
def test_a_mount_that_is_made_at_run_time_is_counted(path, source):
    application = mapped({path: source})
    assert not application.routes
    assert lost(application) >= 2


def test_a_group_that_a_loop_names_is_counted():
    source = """package main
import "github.com/gin-gonic/gin"
func main() {
    r := gin.New()
    for _, version := range versions() {
        r.Group("/" + version).GET("/users", list)
    }
}
"""
    application = mapped({"go.mod": "module shop", "main.go": source})
    assert not application.routes and lost(application) == 1


def test_a_prefix_from_the_environment_is_no_guard():
    application = mapped({"app.js": ROUTERS + "app.use(process.env.PREFIX, a, b);"})
    check_routes(application, "GET /a -> list\nGET /b -> list")
    assert lost(application) == 1


def test_middleware_guards_whole_segments_that_are_added_after_it():
    files = {
        "open.js": "exports.add = function (app) { app.get('/api/open', function open(req, res) {}); };",
        "app.js": EXPRESS
        + """
require('./open').add(app);
app.use(express.static('public'));
app.use('/api', auth);
app.use('/teams/:team', member);
app.get('/api', list); app.get('/api/x', list); app.get('/apidocs', list); app.get('/teams/:id/x', list);
""",
    }
    guards = {each.pattern: each.guards for each in mapped(files).routes}
    assert guards == {
        "/api/open": (),
        "/api": ("auth",),
        "/api/x": ("auth",),
        "/apidocs": (),
        "/teams/{id}/x": ("member",),
    }


def test_honos_middleware_needs_a_star_to_guard_what_lies_below():
    source = """
import { Hono } from 'hono';
const app = new Hono();
function list(c) {}
app.use('/a', one); app.use('/a/*', all);
app.get('/a', list); app.get('/a/x', list);
"""
    check_routes(mapped({"app.ts": source}), "GET /a -> list [one, all]\nGET /a/x -> list [all]")


def test_a_route_of_two_applications_has_only_the_guards_of_both():
    files = {
        "admin.js": EXPRESS + "app.use(log, auth); app.get('/users', list);",
        "public.js": EXPRESS + "app.use(log); app.get('/users', list);",
    }
    check_routes(mapped(files), "GET /users -> list, list [log]")


@pytest.mark.parametrize("start", ["from flask import Flask as App", "from fastapi import FastAPI as App"])
def test_a_decorator_above_the_route_guards_nothing(start):
    source = f"{start}\napp = App()\n@above\n@app.get('/x')\n@below\ndef view(): ...\n"
    check_routes(mapped({"app.py": source}), "GET /x -> view [below]")


def test_django_paths_that_are_computed():
    view = "from django.urls import include, path\ndef view(request): ...\n"
    application = mapped(
        {
            "site/settings.py": "ROOT_URLCONF = 'site.urls'",
            "site/urls.py": view
            + """
urlpatterns = [path(f"{name}/feed/", view) for name in ("news", "blog")]
urlpatterns += [path(f"{name}/list/", view) for name in kinds()]
urlpatterns += [path(prefixed("x/"), view)]
for app in installed():
    urlpatterns += [path("apps/", include(f"{app}.urls"))]
""",
            "shop/urls.py": view + "urlpatterns = [path('cart/', view)]",
        }
    )
    check_routes(application, "ANY /news/feed/ -> view\nANY /blog/feed/ -> view")
    assert lost(application) == 4


def test_rails_loops_and_environments():
    routes = """
Rails.application.routes.draw do
  %w[about terms].each do |page|
    get "/#{page}", to: "pages#show"
  end
  Plugin.all.each { |name| get "#{name}/status", to: "pages#show" }
  if Rails.env.test?
    get "probe", to: "pages#show"
  else
    get "live", to: "pages#show"
  end
  get "reset", to: "pages#show" if Rails.env.test?
end
"""
    application = mapped({"config/routes.rb": routes})
    check_routes(application, "GET /about\nGET /terms\nGET /live")
    assert lost(application) == 1


def test_rails_filters_come_from_concerns_and_their_macros():
    files = {
        "config/routes.rb": "Rails.application.routes.draw do\n  resources :posts, only: %i[index create]\n"
        "  get 'up', to: 'health#show'\nend",
        "app/controllers/concerns/authentication.rb": """
module Authentication
  included do
    before_action :authenticate
  end
  class_methods do
    def allow_guests(**options)
      skip_before_action :authenticate, **options
    end
  end
end
""",
        "app/controllers/application_controller.rb": "class ApplicationController < ActionController::Base\n"
        "  include Authentication\n  before_action :locale\nend",
        "app/controllers/posts_controller.rb": "class PostsController < ApplicationController\n"
        "  allow_guests only: :index\nend",
        "app/controllers/health_controller.rb": "class HealthController < ApplicationController\n"
        "  allow_guests\nend",
    }
    check_routes(mapped(files), "GET /posts [locale]\nPOST /posts [authenticate, locale]\nGET /up [locale]")


@pytest.mark.parametrize(
    ("body", "methods"),
    [
        ("if (req.method !== 'POST') return res.status(400).end();\n  save();", "POST"),
        ("if (req.method !== 'GET') {\n    checkOrigin(req);\n  }\n  serve();", "ANY"),
        ("if (req.method === 'OPTIONS') return res.end();\n  serve();", "ANY OPTIONS"),
        ("if (req.method === 'POST') {\n    save();\n  } else {\n    list();\n  }", "ANY POST"),
        (
            "if (req.method === 'PUT') {\n    a();\n  } else if (req.method === 'GET') {\n    b();\n  }",
            "GET PUT",
        ),
        ("if (!['GET', 'PUT'].includes(req.method)) return res.status(405).end();\n  serve();", "GET PUT"),
        ("switch (req.method) {\n  case 'GET': return a();\n  default: res.status(405);\n  }", "GET"),
        ("// if (req.method === 'PUT') {}\n  switch (req.body.verb) { case 'DELETE': a(); }", "ANY"),
    ],
)
def test_the_methods_of_a_next_api_page(body, methods):
    files = {
        "package.json": '{"dependencies": {"next": "14"}}',
        "pages/api/x.js": f"export default function handler(req, res) {{\n  {body}\n}}\n",
    }
    assert [each.method for each in mapped(files).routes] == methods.split()


def test_a_choice_of_guards_names_both():
    guard = "wrap(settings.FORBID_ANONYMOUS_VISITORS_TO_POST ? auth.strict : auth.loose)"
    [route] = mapped({"app.js": EXPRESS + f"app.post('/links', {guard}, list);\n"}).routes
    assert route.guards == ("wrap(auth.strict or auth.loose)",)
