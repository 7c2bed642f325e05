"""Server-side templates, tied to the code that renders them."""

import re

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.findings import Findings
from wikigen.code.link.program import Entity
from wikigen.model import grouped
from wikigen.model.files import Snapshot

_ENDING = re.compile(
    r"(\.(html?|txt|text|xml|json|js|turbo_stream))?"
    r"\.(html?|jinja2?|j2|erb|haml|slim|jbuilder|twig|blade\.php|cshtml|tmpl|tpl|gohtml|ejs|pug|hbs|njk|ftl|jsp|txt)$"
)
_FOLDER = re.compile(r"(?:^|/)(?:templates?|[Vv]iews)/")
_RENDERING = (
    "render render_template render_to_string get_template TemplateResponse view make View Render".split()
)
_RENDERING += "HTML ExecuteTemplate ModelAndView renderFile PartialView".split()
_CONTROLLER = re.compile(r"controllers/(.*)_controller\.rb$|Controllers/(\w+)Controller\.cs$")


def read_templates(codebases: list[Codebase], snapshot: Snapshot, found: Findings) -> None:
    paths = [path for path, file in snapshot.files.items() if file.role == "product" and _ENDING.search(path)]
    by_name = grouped((_bare(path[each.end() :]), path) for path in paths for each in _FOLDER.finditer(path))

    def tie(scope: Entity, name: str, line: int) -> bool:
        bare = _bare(name)
        fitting = by_name.get(bare) or by_name.get(bare.replace(".", "/"), [])
        exact = [each for each in fitting if each.endswith(name)] or fitting
        # Rails keeps one template in several formats, side by side.
        for path in exact if len({each.rpartition("/")[0] for each in exact}) == 1 else ():
            found.access(scope, "USES", path, line)
        return bool(exact)

    for code in codebases if by_name else ():
        for call in code.calls(*_RENDERING):
            for given in [*call.arguments[:2], call.option("template_name", "template", "name")]:
                if given.word and tie(call.scope, given.word, call.expr.line):
                    break
        for entity in code.classes:
            if named := code.field(entity, "template_name", inherited=False):
                tie(entity, named.word, named.expr.line)
    for route in found.routes if by_name else ():
        if (handler := route.handler) and (controller := _CONTROLLER.search(handler.unit.path)):
            tie(handler, f"{controller[1] or controller[2]}/{handler.name}", handler.definition.start)
        elif handler and route.framework == "Spring":
            code = next(each for each in codebases if each.family == "jvm")
            for returned in (code.term(handler.unit, each) for each in handler.definition.returns):
                tie(handler, returned.word, returned.expr.line)


def _bare(name: str) -> str:
    return _ENDING.sub("", name)
