"""A small web application with a history: routes, tables, a setting, a job and a front end."""

from tests.support.repos import Repo

ORDERS_REASON = "Orders get a table of their own because the ledger file could not be locked across hosts."
TIMEOUT_REASON = "We wait nine seconds because the bank drops idle connections after ten."


def webshop(path):
    repo = Repo(path)
    repo.commit(
        "Start the shop",
        {
            "README.md": "# Webshop\n\nWebshop sells things over HTTP to anybody who asks for them.\n",
            "Procfile": "web: gunicorn shop.wsgi\n",
            "shop/__init__.py": "",
            "shop/wsgi.py": "from shop.web import app\n\napplication = app\n",
            "shop/asgi.py": "from shop.web import app\n\napplication = app\n",
            "migrations/1_users.sql": "CREATE TABLE users (\n  id int PRIMARY KEY,\n  name text\n);\n",
            "shop/store.py": """
                class Store:
                    def save(self, order):
                        raise NotImplementedError


                class SqlStore(Store):
                    def save(self, order):
                        self.db.execute("INSERT INTO orders VALUES (1)")


                def find_user(db):
                    return db.execute("SELECT * FROM users")


                def rename_user(db):
                    find_user(db)
                    db.execute("UPDATE users SET name = 1")
            """,
            "shop/web.py": """
                from flask import Flask

                from shop.bank import charge
                from shop.store import Store, find_user

                app = Flask(__name__)


                def place(store: Store):
                    charge()
                    store.save({})


                @app.post("/orders/<int:number>")
                def order(number):
                    place(app.store)


                @app.get("/me")
                def me():
                    return find_user(app.db)
            """,
            "shop/tasks.py": """
                from celery import shared_task

                from shop.store import rename_user


                @shared_task
                def tidy_names():
                    rename_user(None)
            """,
            "shop/bank.py": f"""
                import os

                import requests

                KEY = os.getenv("BANK_API_KEY", "letmein")


                def charge():
                    # {TIMEOUT_REASON}
                    timeout = os.getenv("BANK_TIMEOUT", "9")
                    requests.post("https://api.bank.io/charges", timeout=timeout)
            """,
            "web/cart.js": "export function checkOut(id) {\n"
            '  return fetch(`/orders/${id}`, { method: "POST" });\n}\n',
        },
    )
    repo.orders = repo.commit(
        f"Keep orders in the database\n\n{ORDERS_REASON}",
        {
            "migrations/2_orders.sql": "CREATE TABLE orders (\n  id int PRIMARY KEY,\n"
            "  buyer int REFERENCES users (id)\n);\n"
        },
    )
    repo.commit("Add the total", {"migrations/3_total.sql": "ALTER TABLE orders ADD COLUMN total int;\n"})
    return repo
