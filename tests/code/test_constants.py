"""Constants in Python and JavaScript: which names are, what describes them, and which code uses them."""

from tests.code.support import check, check_constants, constant_docs, links, read


def test_python():
    files = {
        "shop/limits.py": '''
            import os as OS
            from typing import Final, TypeVar

            # The gateway gives up after this.
            TIMEOUT = 30
            DEADLINE = TIMEOUT * 2  # with one retry
            LOW, HIGH = 1, 9
            retries: Final = 3
            """A fourth never helped."""
            KT = TypeVar("KT")
            cache = {}
            def wait(): pass
            WAIT = wait
            DOUBLE = lambda x: 2 * x
            if OS.name == "nt":
                END = "\\r\\n"
            else:
                END = "\\n"

            class Pool:
                SIZE = 4
                def grow(self):
                    LOCAL = 1
                    return self.SIZE + LOCAL
        ''',
        "shop/__init__.py": "from .limits import DEADLINE as LATEST\nfrom .limits import *\n",
        "main.py": """
            import shop.limits
            from shop import LATEST, HIGH
            from shop.limits import Pool
            def run(): return f"é{LATEST}", shop.limits.END, Pool.SIZE, HIGH
            def shadowed(LATEST, other): return LATEST, other.TIMEOUT, TIMEOUT
        """,
    }
    code = check_constants(
        files,
        "TIMEOUT DEADLINE LOW HIGH retries END END#2 Pool.SIZE",
        "DEADLINE -> TIMEOUT \n Pool.grow -> Pool.SIZE \n run -> DEADLINE END END#2 Pool.SIZE HIGH",
    )
    assert constant_docs(code) == {
        "TIMEOUT": "The gateway gives up after this.",
        "DEADLINE": "with one retry",
        "retries": "A fourth never helped.",
    }
    size = code.constants["shop/limits.py::Pool.SIZE"]
    assert (size.label, size.signature, size.parent) == ("Constant", "SIZE = 4", "shop/limits.py::Pool")
    assert links(code, files, "main.py").count(("LATEST", "shop/limits.py::DEADLINE")) == 2


def test_a_constant_leaves_its_comment_and_its_calls_to_the_file():
    code = read({"a.py": "def load(): pass\n\n# Read once, because it is slow.\nTABLE = load()\n"})
    assert [(comment.symbol, comment.is_doc) for comment in code.comments] == [("a.py", False)]
    check(code, "CALLS", "a.py -> load")
    assert list(code.symbols) == ["a.py", "a.py::load"]
    assert [(e.source, e.type, e.target) for e in code.constant_edges] == [
        ("a.py", "CONTAINS", "a.py::TABLE")
    ]


def test_javascript():
    code = check_constants(
        {
            "limits.js": """
                const FS = require('fs'), { URL } = require('url')
                /** In bytes. */

                var MAX_BODY = 100 * 1024,
                    // Proxies cut it off there.
                    MAX_PATH = 2048
                const day = 24 * 60, greeting = `hello`, blank = /^ *$/, TABLE = build()
                const server = build(), seen = [], address = `${greeting}/x`
                let count = 0
                const PARSE = () => {}, TRIM = build
                function build() { const INNER = 1; return INNER }
                class Pool { static SIZE = 4; used = 0; grow() { return Pool.SIZE } }
                module.exports = { MAX_BODY, day }
            """,
            "codes.js": "exports.NOT_FOUND = 404\n",
            "main.js": """
                const { MAX_BODY: most } = require('./limits'), limits = require('./limits')
                function run() { return [most, limits.day, require('./codes').NOT_FOUND, MAX_PATH] }
            """,
        },
        "MAX_BODY MAX_PATH day greeting blank TABLE Pool.SIZE NOT_FOUND",
        """
        limits.js -> MAX_BODY day greeting
        Pool.grow -> Pool.SIZE
        main.js -> MAX_BODY
        run -> MAX_BODY day NOT_FOUND
        """,
    )
    assert constant_docs(code) == {"MAX_BODY": "In bytes.", "MAX_PATH": "Proxies cut it off there."}


def test_typescript():
    code = check_constants(
        {
            "modes.ts": """
                export const modes = ['fast', 'safe'] as const
                export type Mode = (typeof modes)[number]
                export const Level = 3
                export type Level = number
                export enum Colour { Red, Green = 2 }
                export namespace Http { export const PORT = 80 }
                export class Pool { static readonly size = 4; readonly name = 'x' }
                export const GET = guarded(async () => {})
                const LIMIT = 5
                export default LIMIT
            """,
            "index.ts": "export * from './modes'\nexport { default as most } from './modes'\n",
            "main.ts": """
                import { most, Colour, Level, Pool } from './index'
                function run() { return [most, Colour.Red, Level, Pool.size] }
                function typed(level: Level) {}
            """,
        },
        "modes Level#2 Colour.Red Colour.Green Http.PORT Pool.size LIMIT",
        "Mode -> modes \n run -> LIMIT Colour.Red Level#2 Pool.size",
    )
    assert code.constants["modes.ts::modes"].signature == "export const modes = ['fast', 'safe'] as const"


def test_the_link_of_a_default_import_is_as_long_as_its_name():
    files = {
        "a.js": "export default function start() {}\n",
        "main.js": """
            import go from './a'
            import démarrerTout from './a'
            import { default as x } from './a'
        """,
    }
    assert [word for word, _ in links(read(files), files, "main.js")] == ["go", "démarrerTout", "default"]


def test_a_component_uses_constants_in_its_markup():
    check_constants(
        {
            "limits.js": "export const PAGE_SIZE = 20\n",
            "List.vue": """
                <script setup>
                import { PAGE_SIZE } from './limits'
                const title = 'Orders'
                </script>
                <template><p>{{ title }} {{ PAGE_SIZE }}</p></template>
            """,
        },
        "PAGE_SIZE title",
        "List -> PAGE_SIZE title",
    )


def test_imports_in_a_circle_end():
    check_constants(
        {
            "a.py": "from b import LIMIT\n",
            "b.py": "from a import LIMIT\ndef run(): return LIMIT\n",
            "c.py": "LIMIT = 1\n",
        },
        "LIMIT",
        "",
    )
