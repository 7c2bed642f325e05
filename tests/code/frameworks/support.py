"""Map an application that is written inline, and say what was found in lines that are easy to compare."""

from tests.code.support import read


def mapped(files):
    code = read(files)
    known = code.symbols.keys() | code.application.by_id.keys() | files.keys()
    assert all({edge.source, edge.target} <= known for edge in code.application.edges)
    return code.application


def same(found, expected):
    wanted = {" ".join(line.split()) for line in expected.strip().splitlines()}
    found = set(found)
    assert found == wanted, f"not wanted: {sorted(found - wanted)}; missing: {sorted(wanted - found)}"


def name(node):
    return node.rpartition("::")[2]


def check_routes(application, expected):
    """Each line is `GET /path -> handler [guard, guard]`."""
    lines = []
    for route in application.routes:
        handlers = " -> " + ", ".join(map(name, route.handlers)) if route.handlers else ""
        lines.append(route.name + handlers + (f" [{', '.join(route.guards)}]" if route.guards else ""))
    same(lines, expected)


def check_tables(application, expected):
    """Each line is `table: id* user_id>users name`, where `*` marks the primary key."""

    def column(each):
        return each.name + "*" * each.is_key + (f">{each.references}" if each.references else "")

    same((f"{each.name}: {' '.join(map(column, each.columns))}" for each in application.tables), expected)


def check_edges(application, kind, prefix, expected):
    """Each line is `function -> target`, without the prefix of the target's id."""
    edges = (edge for edge in application.edges if edge.type == kind and edge.target.startswith(prefix))
    same((f"{name(edge.source)} -> {edge.target.removeprefix(prefix)}" for edge in edges), expected)


def check_writes(application, expected):
    check_edges(application, "WRITES", "table:", expected)


def check_settings(application, expected):
    """Each line is `NAME` or `NAME = default`."""
    same(
        (f"{each.name} = {each.default}" if each.default else each.name for each in application.settings),
        expected,
    )


def check_jobs(application, expected):
    """Each line is `name: kind -> handler`, and then its schedule in brackets."""
    jobs = application.jobs
    same(
        (
            f"{e.name}: {e.kind} -> {name(e.handler)}" + (f" [{e.schedule}]" if e.schedule else "")
            for e in jobs
        ),
        expected,
    )
