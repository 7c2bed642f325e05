"""Work that runs outside a request: queued tasks, schedules and management commands."""

import re
from collections.abc import Iterator

from wikigen.code.application.codebase import Codebase, extent_of, is_module
from wikigen.code.application.findings import Findings
from wikigen.code.application.handlers import handler_of, label_of
from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity
from wikigen.model import grouped

_QUEUES = (
    "celery",
    "dramatiq",
    "huey",
    "rq",
    "django_rq",
    "procrastinate",
    "taskiq",
    "django.tasks",
    "django_tasks",
)
_TASKS = ("task", "shared_task", "actor", "job", "db_task")
_PERIODIC = ("periodic_task", "db_periodic_task", "scheduled_job", "periodic", "repeat_every")
_COMMAND = re.compile(r"management/commands/([a-z]\w*)\.py$")
_SCHEDULE_FILE = re.compile(r"(^|/)config/(\w*schedule\w*|sidekiq\w*|recurring)\.ya?ml$")
_MAX_NESTING = 3  # of a schedule in its file
_NODE_SCHEDULERS = ("node-cron", "cron", "croner", "node-schedule")
_GO_SCHEDULERS = ("github.com/robfig/cron", "github.com/go-co-op/gocron", "github.com/muety/artifex")


def of_python(code: Codebase, found: Findings) -> None:
    for function, _ in code.annotated(*_TASKS) if code.imports(*_QUEUES) else ():
        found.job(function.name, "queued", extent_of(function), function)
    for function, mark in code.annotated(*_PERIODIC):
        found.job(function.name, "scheduled", extent_of(function), function, _arguments(mark))
    for call in code.calls("add_job", "enqueue", "async_task", "add_periodic_task", "do"):
        is_queued = call.name in ("enqueue", "async_task")
        given = call.argument(call.name == "add_periodic_task", "func")
        work = (given.receiver if given.name == "s" else given).entity
        if work and work.kind == "function" and work.id and not call.target:
            schedule = (
                "" if is_queued else label_of(call.receiver) if call.name == "do" else _arguments(call, given)
            )
            found.job(work.name, "queued" if is_queued else "scheduled", extent_of(work), work, schedule)
    for entity in code.classes:
        if entity.name == "Command" and (command := _COMMAND.search(entity.unit.path)):
            found.job(command[1], "command", extent_of(entity), code.member(entity, "handle") or entity)
        elif period := next(
            (b.name for b in code.bases(entity) if b.outside.startswith("django_extensions.management.jobs")),
            "",
        ):
            found.job(
                entity.unit.space.name,
                "scheduled",
                extent_of(entity),
                code.member(entity, "execute"),
                period.removesuffix("Job").lower(),
            )
    _celery_beat(code, found)


def _celery_beat(code: Codebase, found: Findings) -> None:
    tasks = grouped((job.name, job) for job in found.jobs)
    for unit in (each for each in code.units if tasks and "schedule" in each.text):
        for entry in (each.fields for each in code.terms(unit, "list") if each.expr.text == "map"):
            if "schedule" in entry and "task" in entry:
                module, _, name = entry["task"].word.rpartition(".")
                named = tasks.get(name, [])
                fitting = [each for each in named if is_module(each.location.path, module)] or named
                if len({each.handler for each in fitting}) == 1:
                    job = fitting[0]
                    found.job(job.name, "scheduled", job.location, job.handler, label_of(entry["schedule"]))


def of_node(code: Codebase, found: Findings) -> None:
    for call in code.calls("Worker"):
        if call.outside.startswith("bullmq"):
            found.job(call.argument(0).text, "queued", call.location, handler_of(call.argument(1)).entity)
    for call in code.calls("schedule", "scheduleJob", "CronJob", "Cron"):
        if call.outside.partition(".")[0] in _NODE_SCHEDULERS:
            _scheduled(
                code,
                found,
                call,
                call.option("onTick") or call.argument(1),
                call.option("cronTime") or call.argument(0),
            )
    for call in code.calls("defineTask"):
        found.job(call.unit.space.name, "queued", call.location, handler_of(call.option("run")).entity)


def of_go(code: Codebase, found: Findings) -> None:
    for call in (
        code.calls("AddFunc", "DispatchCron", "DispatchEvery") if code.imports(*_GO_SCHEDULERS) else ()
    ):
        first = int(call.name == "AddFunc")
        _scheduled(code, found, call, call.argument(first), call.argument(1 - first))
    # A function that `go` starts and that waits for a ticker is a schedule without a library.
    for call in code.calls("Tick", "NewTicker"):
        function, period = call.scope.holder, label_of(call.argument(0))
        is_started = any(
            re.search(rf"\bgo (\w+\.)*{function.name}\(", each.text)
            for each in code.units
            if function.name in each.text
        )
        if call.outside.startswith("time.") and function.id and is_started:
            found.job(
                function.name,
                "scheduled",
                extent_of(function),
                function,
                f"every {period}" if "time." in period else "",
            )


def of_ruby(code: Codebase, found: Findings) -> None:
    for entity in code.classes:
        bases = {each.source for each in code.bases(entity)}
        is_job = bases & {"ApplicationJob", "ActiveJob::Base", "Sidekiq::Job", "Sidekiq::Worker"}
        if is_job and (perform := code.inner(entity, "perform")):
            found.job(entity.definition.id.replace(".", "::"), "queued", extent_of(entity), perform)
    queued = {job.name: job for job in found.jobs}
    for file in (each for path, each in code.files.items() if _SCHEDULE_FILE.search(path)):
        for name, schedule in _listed_schedules(file.text):
            if job := queued.get(name):
                found.job(name, "scheduled", job.location, job.handler, schedule)
    for call in code.calls("task"):
        if call.unit.path.endswith(".rake") and call.expr.text == "trailing":
            name = call.argument(0).word or next(iter(call.options), "")
            found.job(
                ":".join([*_namespaces(code, call.scope), name]),
                "command",
                call.location,
                call.argument(-1).entity,
            )


def _listed_schedules(text: str) -> Iterator[tuple[str, str]]:
    """Each class with its schedule, as sidekiq-cron, sidekiq-scheduler and Solid Queue list them."""
    import yaml

    try:
        level = [("", yaml.compose(re.sub(r"<%.*?%>", "", text), yaml.SafeLoader))]
    except (yaml.YAMLError, RecursionError):
        return
    for _ in range(_MAX_NESTING + 1):
        tables = {id(node): (name, node) for name, node in level if isinstance(node, yaml.MappingNode)}
        level = [
            (str(key.value).lstrip(":"), value) for _, node in tables.values() for key, value in node.value
        ]
        for name, node in tables.values():
            options = {
                str(k.value).lstrip(":"): v.value for k, v in node.value if isinstance(v, yaml.ScalarNode)
            }
            every = f"every {options['every']}" if "every" in options else ""
            if schedule := options.get("cron") or options.get("schedule") or every:
                yield options.get("class", name), schedule


def _namespaces(code: Codebase, scope: Entity) -> list[str]:
    around = code.passed_in(scope)
    return [*_namespaces(code, around.scope), around.argument(0).text] if around.name == "namespace" else []


def of_laravel(code: Codebase, found: Findings) -> None:
    scheduled = {}
    for call in code.calls("command", "job"):
        if call.receiver.name.lstrip("$").lower() == "schedule":
            given = call.argument(0)
            name = given.word.partition(" ")[0] or (given.receiver if given.name == "class" else given).name
            scheduled[name] = " ".join(
                f"{each.name}({_arguments(each)})".removesuffix("()") for each in code.followers(call)[:1]
            )
    for entity in code.classes:
        signature = (
            code.field(entity, "signature").word.split()[:1] if code.extends(entity, "Command") else []
        )
        handler = code.member(entity, "handle")
        if signature or (handler and code.extends(entity, "ShouldQueue")):
            name = signature[0] if signature else entity.name
            schedule = scheduled.get(name) or scheduled.get(entity.name, "")
            kind = "scheduled" if schedule else "command" if signature else "queued"
            found.job(name, kind, extent_of(entity), handler or entity, schedule)


def _scheduled(code: Codebase, found: Findings, call: Term, work: Term, schedule: Term) -> None:
    """A function without a name is known by the one that schedules it, or by its file."""
    if function := handler_of(work).entity:
        name = function.definition.id or call.scope.holder.definition.id or call.unit.space.name
        for each in code.in_contexts(schedule):
            # The name of a local variable tells a reader nothing.
            is_local = each.op == "name" and not each.name.isupper()
            written = "" if is_local or re.fullmatch(r"[a-z]{1,2}\.\w+", each.source) else label_of(each)
            found.job(name, "scheduled", call.location, function, each.word or written)


def _arguments(call: Term, but: Term | None = None) -> str:
    return ", ".join(each.source for each in call.parts[1:] if each != but and "\n" not in each.source)
