"""The rules of each framework, by family of languages. A new framework is a file here and a name below."""

from collections.abc import Callable

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.findings import Findings
from wikigen.code.application.models import OrmRules
from wikigen.code.frameworks import (
    aspnet,
    axum,
    django_routes,
    express,
    fastapi,
    fastify,
    file_routes,
    flask,
    go_routers,
    hono,
    jobs,
    laravel_routes,
    migrations,
    nest,
    rails_routes,
    settings_classes,
    spring,
)
from wikigen.code.frameworks.active_record import ActiveRecord
from wikigen.code.frameworks.django_models import DjangoModels
from wikigen.code.frameworks.drizzle import Drizzle
from wikigen.code.frameworks.eloquent import Eloquent
from wikigen.code.frameworks.entity_framework import EntityFramework
from wikigen.code.frameworks.gorm import Gorm
from wikigen.code.frameworks.jpa import Jpa
from wikigen.code.frameworks.knex import Knex
from wikigen.code.frameworks.prisma import Prisma
from wikigen.code.frameworks.sequelize import Sequelize
from wikigen.code.frameworks.sqlalchemy import SqlAlchemy
from wikigen.code.frameworks.typeorm import TypeOrm

READERS: dict[str, tuple[Callable[[Codebase, Findings], None], ...]] = {
    "python": (
        django_routes.read,
        flask.read,
        fastapi.read,
        jobs.of_python,
        settings_classes.of_pydantic,
        migrations.of_python,
    ),
    "ecmascript": (
        express.read,
        fastify.read,
        hono.read,
        nest.read,
        file_routes.read,
        jobs.of_node,
        settings_classes.of_node,
    ),
    "go": (go_routers.read, jobs.of_go, settings_classes.of_go),
    "jvm": (spring.read,),
    "ruby": (rails_routes.read, jobs.of_ruby, migrations.of_rails),
    "php": (laravel_routes.read, jobs.of_laravel, migrations.of_laravel),
    "csharp": (aspnet.read,),
    "rust": (axum.read, settings_classes.of_clap),
}
ORMS: dict[str, tuple[type[OrmRules], ...]] = {
    "python": (DjangoModels, SqlAlchemy),
    "ecmascript": (Prisma, TypeOrm, Sequelize, Drizzle, Knex),
    "go": (Gorm,),
    "jvm": (Jpa,),
    "ruby": (ActiveRecord,),
    "php": (Eloquent,),
    "csharp": (EntityFramework,),
}
