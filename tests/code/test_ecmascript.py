from tests.code.support import check, described, marked, read, read_with_warnings, uses


def test_typescript_imports_and_receivers():
    code = read({
        "tsconfig.json": '{ // shared\n "extends": "./base", }',
        "base.json": '{"compilerOptions": {"paths": {"@app/*": ["./app/*"]}}}',
        "packages/kit/package.json": '{"name": "@shop/kit", "exports": {".": {"import": "./dist/index.js"}}}',
        "packages/kit/src/index.ts": "export * from './store.js'\nexport { default as log } from './log'\n",
        "packages/kit/src/log.ts": "export default function write() {}\nexport function inner() {}\n",
        "packages/kit/src/store.ts": """
            export interface Saver { save(): void }
            interface Get {
              <K extends string>(key: K): K
              <K extends number>(key: K): K
            }
            /** Keeps things. */
            export class Store<T> implements Saver {
              constructor(private item: T) {}
              save() { this.#flush() }
              #flush = () => {}
              first(): T { return this.item }
              each(visit: (item: T) => void) {}
              static async open(): Promise<Store<Row>> { return new Store(new Row()) }
            }
            export class Row { print() {} }
        """,
        "app/util/index.ts": """
            export function pick(a: string): string
            export function pick(a: any) { return a }
        """,
        "app/view.tsx": """
            import * as kit from '@shop/kit'
            import { log, Store, type Saver } from '@shop/kit'
            import { pick as choose } from '@app/util'
            import { useState } from 'react/hooks'
            import fs from 'node:fs'
            class Disk extends Store<kit.Row> { save() { super.save(); this.first().print() } }
            const Title = () => <h1>{choose('a')}</h1>
            export async function Page(saver: Saver, other: any) {
              const store = await kit.Store.open()
              store.each((row) => row.print())
              saver.save(); other.first(); log()
              return <div><Title /></div>
            }
            const make = () => new Disk(null)
        """,
    })  # fmt: skip
    check(
        code,
        "CALLS",
        """
        Store.save -> Store.#flush
        Store.open -> Store.constructor Row
        Disk.save -> Store.save Store.first Row.print
        Title -> pick#2
        Page -> Store.open Store.each Row.print Saver.save write Title
        make -> Store.constructor
        """,
    )
    check(code, "INHERITS_FROM", "Store -> Saver \n Disk -> Store")
    imported = {
        edge.target for edge in code.edges if edge.type == "IMPORTS" and edge.source == "app/view.tsx"
    }
    assert imported == {"packages/kit/src/index.ts", "app/util/index.ts"}
    assert code.externals == {"app/view.tsx": ("react",)}
    assert uses(code, "Page") == {"Saver", "Store"}
    assert described(code, "packages/kit/src/store.ts::Store") == (
        "export class Store<T> implements Saver",
        "Keeps things.",
    )
    assert {"write", "Store.save"} <= marked(code, "api")
    assert not {"inner", "Store.#flush", "Page"} & marked(code, "api")


def test_commonjs_prototypes_and_this():
    code = read({
        "queue.js": """
            function Queue() { this.clear() }
            Queue.prototype.clear = function () {}
            Queue.prototype.push = function () { [].map(() => this.clear()) }
            Queue.prototype.later = function () { setTimeout(function () { this.clear() }) }
            module.exports = Queue
        """,
        "tools.js": "function trim() {}\nmodule.exports = { trim, pad() {} }\n",
        "more.js": "exports.wrap = () => {}\n",
        "main.js": """
            const Queue = require('./queue')
            const { trim } = require('./tools'), tools = require('./tools')
            function run() { new Queue().push(); trim(); tools.pad(); require('./more').wrap() }
            function shadowed(trim) { trim() }
        """,
    })  # fmt: skip
    check(
        code,
        "CALLS",
        "Queue -> Queue.clear \n Queue.push -> Queue.clear \n run -> Queue Queue.push trim pad wrap",
    )
    check(code, "IMPORTS", "main.js -> queue.js tools.js more.js")


def test_a_required_class_is_a_base():
    code = read({
        "base.js": "class Base { save() {} }\nmodule.exports = Base",
        "users.js": "const Base = require('./base')\n"
        "class Users extends Base {}\nmodule.exports = new Users()",
        "main.js": "const users = require('./users')\nfunction run() { users.save() }",
    })  # fmt: skip
    check(code, "CALLS", "users.js -> Users \n run -> Base.save")


def test_what_is_put_on_a_prototype_is_a_method():
    code = read({
        "view.js": """
            function View() {}
            View.prototype.render = function () {}
            function Page() {}
            Page.prototype = { open: function () { this.close() }, close() {} }
        """,
    })  # fmt: skip
    check(code, "HAS_METHOD", "View -> View.render \n Page -> Page.open Page.close")
    check(code, "CALLS", "Page.open -> Page.close")


def test_jsdoc_keeps_its_function_across_a_blank_line():
    code = read({
        "request.js": """
            /** Requests. */

            function first() {}

            /** Reads a header. */

            req.get =
            req.header = function () {}

            /** The path. */

            defineGetter(req, 'path', function path() {})

            // Helpers

            function afterBanner() {}

            /** @typedef {string} Name */

            function afterType() {}

            /** Far away. */


            function distant() {}
        """,
        "one.js": "/** Adds. @param a */\n\nfunction add(a) {}\n",
    })  # fmt: skip
    assert {key: symbol.doc for key, symbol in code.symbols.items() if symbol.doc} == {
        "request.js": "Requests.",
        "request.js::req.header": "Reads a header.",
        "request.js::path": "The path.",
        "one.js::add": "Adds. @param a",
    }


def test_a_broken_manifest_is_a_warning_and_an_odd_one_is_ignored():
    code, warnings = read_with_warnings({
        "tsconfig.json": '{"compilerOptions": ',
        "a/tsconfig.json": '{"extends": "./tsconfig.json", "compilerOptions": {"paths": [], "baseUrl": 3}}',
        "package.json": '{"name": [], "exports": 7, "main": null}',
        "a/one.ts": "import { two } from './two'\nimport 'x'\ntwo()\n",
        "a/two.ts": "export function two() {}\n",
    })  # fmt: skip
    check(code, "CALLS", "one.ts -> two")
    assert [each.partition(" (")[0] for each in warnings] == ["tsconfig.json could not be read"]


def test_default_exports_pass_through_barrels_and_a_default_argument_is_no_call():
    code = read({
        "lib/index.js": "export { default } from './a.js'\nexport * as tools from './a.js'\n",
        "lib/a.js": "class Cart { static empty() {} }\nexport { Cart as default }\n"
        "export const sum = () => 0\n",
        "main.jsx": "import Cart, { tools } from './lib'\nconst run = () => tools.sum(Cart.empty())\n",
        "other.ts": """
            import { sum } from './lib/a'
            function given(add = sum) { add() }
            function chosen(options: any) { (options.add ?? sum)() }
        """,
    })  # fmt: skip
    check(code, "CALLS", "run -> sum Cart.empty")
