"""What `unused` leaves out because a framework or an outside interface calls it."""

import pytest

from tests.code.support import read, snapshot_of
from wikigen.graph.memory import MemoryGraph
from wikigen.graph.unused import unused_symbols

APPLICATIONS = {
    "django": {
        "shop/apps.py": "class ShopConfig(AppConfig): pass\n",
        "shop/migrations/0001_initial.py": "class Migration(migrations.Migration): pass\n",
        "shop/management/commands/sync.py": "class Command(BaseCommand): pass\n",
        "shop/forms.py": "class Form(ModelForm):\n    class Meta: pass\nForm()\ndef forgotten(): pass\n",
        "shop/views.py": """
            class Owned:
                def form_valid(self, form): return form
            class Edit(Owned, UpdateView):
                def _allowed_methods(self): return []
            Edit()
        """,
        "alembic/versions/a1.py": "def upgrade(): pass\ndef downgrade(): pass\n",
        "gunicorn.conf.py": "def post_fork(server, worker): pass\n",
    },
    "next and sveltekit": {
        "middleware.ts": "export function middleware() {}\nexport function forgotten() {}\n",
        "app/blog/page.tsx": "function Blog() {}\nexport { Blog as default }\n",
        "mobile/app/_layout.tsx": "export default function Root() {}\n",
        "mobile/app/tags/index.tsx": "export default function Tags() {}\n",
        "app/sitemap.ts": "export default function sitemap() {}\n",
        "src/hooks.server.ts": "export function handleError() {}\n",
        "src/app.d.ts": "declare global { namespace App { interface Locals {} } }\n",
        "db/migrations/1-users.ts": "export class Users1 implements MigrationInterface { up() {} }\n",
    },
    "rails": {
        "app/controllers/parcels_controller.rb": "class ParcelsController < ActionController::Base\nend\n",
        "app/helpers/parcels_helper.rb": """
            module ParcelsHelper
              def heavy?; 1; end
              def forgotten; 1; end
            end
        """,
        "app/views/parcels/index.html.erb": "<%= heavy? %>\n",
        "db/migrate/1_add_parcels.rb": "class AddParcels < ActiveRecord::Migration[7.1]\nend\n",
    },
    "go": {
        "go.mod": "module example.com/shop\n",
        "main.go": """
            package main

            import (
                "fmt"
                "io/fs"
                "example.org/auth"
            )

            type user struct{}
            type key struct{}
            type disk struct{}
            type store struct{}
            type rule struct{}
            type cart struct{}

            func (user) LoginName() {}
            func (key) Fingerprint() {}
            func (disk) Open() {}
            func (store) Lookup() {}
            func (rule) Allows() {}
            func (cart) MarshalXML() {}
            func (cart) TableName() {}
            func (cart) Forgotten() {}

            var _ auth.Store = (*store)(nil)
            var rules = []auth.Rule{&rule{}}

            func files() fs.FS { return disk{} }

            func login(server *auth.Server) { server.Begin(&user{}) }

            func main() { login(nil); files(); auth.Check(auth.Options{Key: key{}}); fmt.Println(cart{}) }
        """,
    },
    "java": {
        "Token.java": "class Token { public void setId(int id) {} void forgotten() {} }",
        "App.java": "public class App { Token token; }",
    },
}


@pytest.mark.parametrize("name", APPLICATIONS)
def test_only_what_nothing_calls_is_unused(name):
    code, files = read(APPLICATIONS[name]), snapshot_of(APPLICATIONS[name]).files
    unused = unused_symbols(MemoryGraph([], code.edges), code.symbols.values(), files.values())
    assert [symbol.name.lower() for symbol in unused] == ["forgotten"]
