"""Topics that no call from a route leads to: families, loops, guards and options."""

import pytest

from tests.pages.support import Written, function
from tests.support.repos import Repo

FILLER = "".join(function(f"other_{n}", lines=20) for n in range(15))
WORK = "".join(f"        line_{n} = {n}\n" for n in range(20))


def sender(name):
    return (
        f"from watch.senders.base import Sender\n\n\nclass {name.title()}(Sender):\n"
        f'    """Tells people by {name}."""\n\n    def deliver(self, text):\n{WORK}'
    )


def registry(*names):
    imports = "".join(f"from watch.senders.{name}.client import {name.title()}\n" for name in names)
    return f"{imports}\n\ndef known():\n    return [{', '.join(f'{name.title()}()' for name in names)}]\n"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    repo, names = Repo(tmp_path_factory.mktemp("shapes") / "watch"), ("fax", "pager", "radio")
    repo.commit(
        "Start",
        {
            "watch/web.py": (
                "from flask import Flask\nfrom watch.gate import staff_only\n\napp = Flask(__name__)\n\n\n"
                "@app.get('/')\n@staff_only\ndef index():\n    return 'up'\n"
            ),
            "watch/gate.py": 'def staff_only(view):\n    """Turns visitors away."""\n    return view\n',
            "watch/ticking.py": (
                "import time\n\n\ndef patrol():\n"
                "    while True:\n        probe()\n        time.sleep(60)\n\n\n" + function("probe", lines=20)
            ),
            "watch/senders/base.py": "class Sender:\n    def deliver(self, text):\n        pass\n",
            **{f"watch/senders/{name}/client.py": sender(name) for name in names},
            "watch/wiring.py": registry(*names),
            "watch/other.py": FILLER,
        },
    )
    repo.commit(
        "Send by telex",
        {"watch/senders/telex/client.py": sender("telex"), "watch/wiring.py": registry(*names, "telex")},
    )
    return Written(repo)


def test_a_family_lists_its_members_and_shows_how_the_last_was_added(service):
    text = service.text("topic:senders", "The kinds of Sender")
    assert "4 types implement or extend `Sender`. `known` in `wiring.py` uses 4 of them." in text
    assert "| Tells people by pager. |" in text
    assert "Send by telex" in text
    assert "It added `watch/senders/telex/client.py`." in text
    assert "It changed `watch/wiring.py`." in text
    assert "def deliver(self, text):" in service.text("topic:senders", "What it is made of")


def test_a_loop_that_sleeps_is_background_work(service):
    assert "`patrol` calls `probe`." in service.text("topic:background-work")


def test_the_guards_of_routes_are_a_topic(service):
    assert "def staff_only(view):" in service.text("topic:route-guards", "Its code")


def test_no_function_is_shown_twice_beside_the_walks(service):
    further = [node for topic in service.outline.topics for node in topic.further]
    walked = {step.symbol for topic in service.outline.topics for step in topic.steps}
    assert further
    assert len(further) == len(set(further) - walked)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("shapes") / "oven")
    steps = "".join(f"  const step{n} = {n};\n" for n in range(30))
    remarks = "   *\n" + "   * More on it.\n" * 10
    repo.commit(
        "Start",
        {
            "package.json": '{"name": "oven", "main": "src/index.ts"}',
            "README.md": (
                "# oven\n\nIt bakes.\n\n## Features\n\n- Takes a deadline for each loaf that it bakes\n\n"
                "### `deadline`\n\nType: `number`\n\n"
                "The deadline is the time after which a loaf is given up.\n\n"
                "A loaf that is given up is left in the oven, so that you can look at it later.\n"
            ),
            "src/options.ts": (
                "export interface Options {\n"
                f"  /**\n   * How hot it gets.\n{remarks}   * @default 220\n   */\n  heat?: number;\n"
                f"  /**\n   * When to give up.\n{remarks}   */\n  deadline?: number;\n"
                "  steam?: boolean;\n}\n"
            ),
            "src/index.ts": (
                "import {Options} from './options';\nexport type {Options};\n"
                "const DEFAULT_DEADLINE = 90;\n"
                "export function bake(options: Options) {\n"
                "  knead(options);\n  prove(options);\n  cool(options);\n}\n"
                + "".join(
                    f"function {name}(options: Options) {{\n"
                    "  const limit = options.deadline ?? DEFAULT_DEADLINE;\n"
                    f"  if (options.deadline === 0) return;\n{steps}}}\n"
                    for name in ("knead", "prove", "cool")
                )
            ),
            "src/other.ts": "".join(f"export function other{n}() {{\n{steps}}}\n" for n in range(15)),
            "test/deadline.ts": "import {bake} from '../src';\nbake({deadline: 1});\n",
        },
    )
    return Written(repo)


def test_a_library_s_options_are_a_table_on_its_first_page(library):
    text = library.text(f"topic:{library.outline.topics[0].slug}")
    assert "| `heat?: number` | How hot it gets. · default `220` |" in text


def test_an_option_that_no_function_is_named_for_is_a_topic(library):
    text = library.text("topic:deadline")
    assert text.count("The deadline is the time after which a loaf is given up.") == 1
    assert "so that you can look at it later" in text
    assert "> Takes a deadline for each loaf that it bakes" in text
    assert "if (options.deadline === 0) return;" in text
    assert "| `DEFAULT_DEADLINE` | `90` |" in text
