from tests.code.frameworks.support import (
    check_edges,
    check_jobs,
    check_routes,
    check_settings,
    check_tables,
    check_writes,
    mapped,
)

DJANGO_MODELS = """
    from django.db import models

    class Stamped(models.Model):
        created = models.DateTimeField()
        class Meta:
            abstract = True

    class Author(Stamped):
        name = models.CharField()
        class Meta:
            db_table = "people"

    class Tag(models.Model):
        slug = models.SlugField(primary_key=True)

    class Book(Stamped):
        author = models.ForeignKey("shop.Author", related_name="books")
        tags = models.ManyToManyField(Tag)

    class Bestseller(Book):
        class Meta:
            proxy = True
"""


def test_django_routes_through_includes_and_routers():
    application = mapped({
        "site/settings.py": 'ROOT_URLCONF = "site.urls"\n',
        "site/urls.py": """
            from django.contrib import admin
            from django.urls import include, path
            urlpatterns = [path("admin/", admin.site.urls), path("shop/", include("shop.urls"))]
        """,
        "shop/__init__.py": "",
        "shop/urls.py": r"""
            from django.contrib.auth.decorators import login_required
            from django.urls import include, path, re_path
            from rest_framework.routers import DefaultRouter
            from shop import views

            router = DefaultRouter()
            router.register("books", views.Books)
            urlpatterns = [
                path("<int:pk>/", login_required(views.Detail.as_view())),
                path("api/", include(router.urls)),
            ]
            urlpatterns += [re_path(r"^year/(?P<year>\d{4})/$", views.year)]
        """,
        "shop/views.py": """
            from django.views import View
            from django.views.decorators.http import require_POST
            from rest_framework import viewsets
            from rest_framework.decorators import action

            class Detail(View): ...

            @require_POST
            def year(request, year): ...

            class Books(viewsets.ReadOnlyModelViewSet):
                permission_classes = [IsAdminUser]
                def list(self, request): ...
                @action(detail=True, methods=["post"], url_path="re-order")
                def reorder(self, request, pk): ...
        """,
    })  # fmt: skip
    check_routes(
        application,
        """
        ANY /shop/{pk}/ -> Detail [login_required]
        POST /shop/year/{year}/ -> year [require_POST]
        GET /shop/api/books/ -> Books.list [IsAdminUser]
        GET /shop/api/books/{pk}/ -> Books [IsAdminUser]
        POST /shop/api/books/{pk}/re-order/ -> Books.reorder [IsAdminUser]
        """,
    )


def test_django_models_and_what_writes_them():
    application = mapped({
        "shop/__init__.py": "",
        "shop/models.py": DJANGO_MODELS,
        "shop/migrations/__init__.py": "",
        "shop/migrations/0002_fill.py": "from shop.models import Tag\n"
        "def fill(apps):\n    Tag.objects.create()\n",
        "shop/templates/shop/book.html": "<h1>{{ book }}</h1>\n",
        "shop/views.py": """
            from django import forms
            from django.shortcuts import get_object_or_404, render
            from django.views.generic import DeleteView
            from shop.models import Author, Book, Tag

            class TagForm(forms.ModelForm):
                class Meta:
                    model = Tag

            class Remove(DeleteView):
                model = Author

            def rename(pk):
                found = get_object_or_404(Author, pk=pk)
                found.save()

            def publish(pk):
                Author.objects.get(pk=pk).books.create()

            def label(pk):
                for each in Book.objects.filter(pk=pk):
                    each.tags.add("new")

            def submit(data):
                TagForm(data).save()

            def show(request):
                context = {"book": Book.objects.first()}
                context.update(page=1)
                return render(request, "shop/book.html", context)
        """,
    })  # fmt: skip
    check_tables(
        application,
        """
        people: id* created name
        shop_tag: slug*
        shop_book: id* created author_id>people
        shop_book_tags: id* book_id>shop_book tag_id>shop_tag
        """,
    )
    check_writes(
        application,
        """
        Remove -> people
        rename -> people
        publish -> shop_book
        label -> shop_book_tags
        submit -> shop_tag
        """,
    )
    check_edges(application, "USES", "", "show -> shop/templates/shop/book.html")


def test_flask_blueprints_and_resources():
    application = mapped({
        "app/__init__.py": """
            from flask import Flask
            from flask_restful import Api, Resource
            from app.users import blueprint

            class Health(Resource):
                def get(self): ...

            def create_app():
                app = Flask(__name__)
                app.register_blueprint(blueprint, url_prefix="/people")
                Api(app, prefix="/api").add_resource(Health, "/health")

                @app.cli.command()
                def send_mail(): ...
        """,
        "app/users.py": """
            from flask import Blueprint
            from flask_login import login_required

            blueprint = Blueprint("users", __name__, url_prefix="/users")

            @blueprint.route("/<int:id>", methods=["GET", "POST"])
            @login_required
            def profile(id): ...

            cache = {}
            cache.get("/not/a/route", profile)
        """,
    })  # fmt: skip
    check_routes(
        application,
        """
        GET /people/{id} -> profile [login_required]
        POST /people/{id} -> profile [login_required]
        GET /api/health -> Health.get
        """,
    )
    check_jobs(application, "send-mail: command -> create_app.send_mail")


def test_fastapi_routers_and_pydantic_settings():
    application = mapped({
        "app/__init__.py": "",
        "app/config.py": """
            from pydantic import Field
            from pydantic_settings import BaseSettings, SettingsConfigDict

            class Settings(BaseSettings):
                model_config = SettingsConfigDict(env_prefix="SHOP_")
                api: str = "/api/v1"
                workers: int = Field(4, description="How many requests are served at once.")

            settings = Settings()
        """,
        "app/main.py": """
            from fastapi import Depends, FastAPI
            from app import items
            from app.config import settings

            def build():
                app = FastAPI()
                app.include_router(items.router, prefix=settings.api, dependencies=[Depends(logged)])
        """,
        "app/items.py": """
            from typing import Annotated
            from fastapi import APIRouter, Depends

            router = APIRouter(prefix="/items")
            CurrentUser = Annotated[dict, Depends(current_user)]

            @router.put("/{item_id:int}")
            def replace(item_id: int, user: CurrentUser): ...
        """,
    })  # fmt: skip
    check_routes(application, "PUT /api/v1/items/{item_id} -> replace [logged, current_user]")
    check_settings(application, "SHOP_API = /api/v1\nSHOP_WORKERS = 4")
    check_edges(application, "READS", "setting:", "build -> SHOP_API")
    assert application.by_id["setting:SHOP_WORKERS"].description == "How many requests are served at once."


def test_a_router_whose_mount_is_lost_is_counted_and_not_drawn():
    application = mapped({
        "main.py": """
            import importlib
            from fastapi import APIRouter, FastAPI

            app, router = FastAPI(), APIRouter()
            for name in ["users"]:
                app.include_router(importlib.import_module(name).router, prefix="/api")

            @router.get("/users")
            def users(): ...

            @app.get("/health")
            def health(): ...
        """
    })  # fmt: skip
    check_routes(application, "GET /health -> health")
    assert list(map(str, application.unresolved["Route"])) == ["main.py:8"]


def test_sqlalchemy_and_sqlmodel():
    application = mapped({
        "models.py": """
            from sqlalchemy import Column, ForeignKey, Integer, Table
            from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship
            from sqlmodel import Field, SQLModel

            class Base(DeclarativeBase): ...

            follows = Table("follows", Base.metadata, Column("user_id", Integer, ForeignKey("users.id")))

            class User(Base):
                __tablename__ = "users"
                id: Mapped[int] = mapped_column(primary_key=True)
                name: Mapped[str]
                following = relationship("User", secondary=follows)

            class Admin(User): ...

            class HeroBase(SQLModel):
                name: str

            class Hero(HeroBase, table=True):
                id: int = Field(primary_key=True)
                owner_id: int = Field(foreign_key="users.id")
        """,
        "work.py": """
            from sqlalchemy import delete, select
            from models import Hero, User

            def create(session):
                session.add(Hero())

            def purge(session):
                session.execute(delete(User))

            def rename(session):
                found = session.scalars(select(User)).first()
                found.name = "new"
                session.commit()

            def follow(user: User, other: User):
                user.following.append(other)

            def collect(session):
                seen = set()
                seen.add(session.get(User, 1))
        """,
    })  # fmt: skip
    check_tables(application, "follows: user_id>users\nusers: id* name\nhero: name id* owner_id>users")
    check_writes(application, "create -> hero\npurge -> users\nrename -> users\nfollow -> follows")
    check_edges(application, "READS", "table:", "rename -> users\ncollect -> users")


def test_jobs_of_python():
    application = mapped({
        "shop/management/commands/reindex.py": """
            from django.core.management.base import BaseCommand
            class Command(BaseCommand):
                def handle(self): ...
        """,
        "shop/tasks.py": """
            from celery import shared_task
            from celery.schedules import crontab

            @shared_task
            def send_receipt(): ...

            @shared_task(bind=True)
            def close_day(self): ...

            BEAT = {"nightly": {"task": "shop.tasks.close_day", "schedule": crontab(hour=2)}}
        """,
    })  # fmt: skip
    check_jobs(
        application,
        """
        reindex: command -> Command.handle
        send_receipt: queued -> send_receipt
        close_day: scheduled -> close_day [crontab(hour=2)]
        """,
    )


def test_a_prefix_that_is_a_parameter_comes_from_each_caller():
    application = mapped({
        "main.py": """
            from fastapi import APIRouter, FastAPI

            def crud(app, prefix):
                router = APIRouter(prefix=prefix)

                @router.get("/all")
                def every(): ...

                app.include_router(router)

            app = FastAPI()
            crud(app, "/cats")
            crud(app, "/dogs")
        """
    })  # fmt: skip
    check_routes(application, "GET /cats/all -> crud.every\nGET /dogs/all -> crud.every")
