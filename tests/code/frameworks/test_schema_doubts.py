"""No table is lost in silence, and no code is said to touch a table that it does not."""

import pytest

from tests.code.frameworks.support import check_edges, check_tables, check_writes, mapped

USERS = "CREATE TABLE users (id int);\n"
DJANGO = "from django.db import models\nclass Image(models.Model): ...\nclass Query(models.Model): ...\n"
SEQUELIZE = """
const { Sequelize, DataTypes } = require('sequelize');
const options = { define: { underscored: true, timestamps: false } };
const sequelize = new Sequelize('db', options);
exports.View = sequelize.define('View', { fullName: DataTypes.STRING });
exports.Tag = sequelize.define('Tag', { name: DataTypes.STRING }, { timestamps: true, updatedAt: false });
"""


@pytest.mark.parametrize(
    "other",
    [
        {"scripts/reset.sql": "DROP TABLE users;"},
        {"migrations/reset.sql": "DROP TABLE users;"},
        {"tools/wipe.py": "def wipe(db):\n    db.execute('DROP TABLE users')"},
        {"migrations/001_init_undo.sql": "DROP TABLE users;"},
        {"migrations/001_undo_init.sql": "DROP TABLE users;"},
        {"migrations/002_down.sql": "DROP TABLE users;"},
        {"migrations/002_x.py": "def _undo(db):\n    db.execute('DROP TABLE users')"},
    ],
)
def test_what_takes_a_schema_down_drops_no_table(other):
    files = {"migrations/001_init.sql": USERS, "db/schema.sql": "CREATE TABLE a (id int);"}
    files["scripts/empty.sql"] = "DROP TABLE a;"
    check_tables(mapped(files | other), "a: id\nusers: id")


def test_a_migration_may_be_about_undoing():
    files = {
        "migrations/001_init.sql": USERS,
        "migrations/002_add_undo.sql": "CREATE TABLE edits (id int);",
        "migrations/003_slow_down.sql": "ALTER TABLE users ADD delay int;",
        "sql/setup.sql": "CREATE TABLE scratch (id int); DROP TABLE scratch;",
    }
    check_tables(mapped(files), "users: id delay\nedits: id")


@pytest.mark.parametrize(
    "first",
    [
        "# Don't edit; DROP TABLE b\nCREATE TABLE a (\n  id int, # the user's; key\n  x text\n);",
        "CREATE TABLE a (id int, x text DEFAULT '\\');",
        "CREATE TABLE `a` (id int, x text DEFAULT 'it\\'s; \\'so\\', no');",
        "CREATE TABLE a (id int CHECK (x #> '{a}' IS NULL), x jsonb);",
        "/* It's first. */ CREATE TABLE a (id int, x text); INSERT INTO a VALUES (1, \"it's\");",
    ],
)
def test_comments_and_strings_hide_no_statement(first):
    check_tables(mapped({"schema.sql": first + "\nCREATE TABLE b (y text DEFAULT 'z');"}), "a: id x\nb: y")


def test_an_alteration_that_is_not_understood_is_counted():
    sql = USERS + "ALTER TABLE users ADD COLUMN (((;\nALTER TABLE users OWNER TO admin;"
    assert [each.start for each in mapped({"migrations/1.sql": sql}).unresolved["Table"]] == [2]


def test_two_schemas_may_have_a_table_of_one_name():
    application = mapped(
        {
            "migrations/1.sql": """
CREATE TABLE public.users (id int);
CREATE TABLE audit.users (at date, user_id int REFERENCES public.users (id));
CREATE TABLE shop.orders (id int);
ALTER TABLE audit.users ADD note text;
DROP TABLE IF EXISTS old.orders;
""",
            "app.py": """
def log(db): db.execute("INSERT INTO audit.users VALUES (1)")
def add(db): db.execute("INSERT INTO users VALUES (1)")
def buy(db): db.execute("INSERT INTO shop.orders VALUES (1)")
""",
        }
    )
    check_tables(application, "users: id\naudit.users: at user_id>users note\norders: id")
    check_writes(application, "log -> audit.users\nadd -> users\nbuy -> orders")


def test_any_space_parts_the_words_of_a_prisma_field():
    schema = "model User {\n  id\u00a0Int @id\n}\n"
    check_tables(mapped({"schema.prisma": schema, "app.js": "let a;"}), "User: id*")


def test_a_message_is_no_query():
    source = """
def fail(): raise ValueError("Could not UPDATE users")
def note(log): log.warning("DELETE FROM users took long")
def run(db): db.execute("DELETE FROM users")
"""
    check_writes(mapped({"schema.sql": USERS, "app.py": source}), "run -> users")


def test_a_name_does_not_make_another_object_a_row():
    source = """
import PIL.Image
from search import Builder
from shop.models import Image
def shrink(image, path): image.save(path)
def convert(pk):
    with PIL.Image.open(Image.objects.get(pk=pk)) as image:
        image.save(format="png")
def find(query): return query.filter(a=1)
def build(row: Image): return Builder(row).delete()
def keep(image): image.save()
"""
    application = mapped({"shop/models.py": DJANGO, "shop/views.py": source})
    check_writes(application, "keep -> shop_image")
    check_edges(application, "READS", "table:", "convert -> shop_image")


def test_a_widget_is_no_row():
    source = """
import { EditorView } from '@codemirror/view';
export function close() { const view = new EditorView({}); view.destroy(); }
export function leave(view: EditorView) { view.destroy(); }
export function unmount(ref) { const view = ref.current; view.destroy(); }
export function remove(view) { view.destroy(); }
"""
    check_writes(mapped({"models.js": SEQUELIZE, "editor.ts": source}), "remove -> views")


def test_sequelize_takes_the_options_of_its_connection():
    check_tables(mapped({"models.js": SEQUELIZE}), "views: id* full_name\ntags: id* name created_at")


def test_a_base_repository_works_on_the_model_that_it_is_given():
    source = """
const { View, Tag } = require('./models');
class Base {
  constructor(model) { this.model = model; }
  add(data) { return this.model.create(data); }
  one(id) { return this.model.findByPk(id); }
}
class Views extends Base { constructor() { super(View); } clear() { this.model.destroy({}); } }
class Tags extends Base { constructor() { super(Tag); } }
const views = new Views(), tags = new Tags();
function addView() { views.add({}); }
async function rename() { const found = await tags.one(1); found.update({}); }
"""
    application = mapped({"models.js": SEQUELIZE, "repositories.js": source})
    check_writes(application, "Views.clear -> views\naddView -> views\nrename -> tags")
    check_edges(application, "READS", "table:", "rename -> tags")


def test_annotated_columns_and_fields_that_are_set_by_name():
    source = """
from typing import Annotated
from sqlmodel import Field, SQLModel
Key = Annotated[int, Field(primary_key=True)]
class User(SQLModel, table=True):
    id: Key
    name: Annotated[
        str, Field(max_length=9)
    ]
def change(session, changes):
    row = session.get(User, 1)
    for key, value in changes.items():
        setattr(row, key, value)
    session.commit()
"""
    application = mapped({"app.py": source})
    check_tables(application, "user: id* name")
    assert [each.type for each in application.tables[0].columns] == ["int", "str"]
    check_writes(application, "change -> user")


def test_an_association_has_the_class_methods_of_its_model():
    application = mapped(
        {
            "db/schema.rb": "create_table 'tags'\ncreate_table 'teams'",
            "app/models/team.rb": "class Team < ApplicationRecord\n  has_many :tags\nend",
            "app/models/tag.rb": "class Tag < ApplicationRecord\n  class << self\n    def seed!\n"
            "      create!(name: 'a')\n    end\n  end\nend",
            "app/jobs/setup.rb": "def setup\n  Current.team.tags.seed!\nend",
        }
    )
    check_writes(application, "Tag.seed! -> tags")
    check_edges(application, "CALLS", "app/models/tag.rb::", "setup -> Tag.seed!")
