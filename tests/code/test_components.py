"""Vue, Svelte and Astro files."""

from tests.code.support import check, read, read_with_warnings, uses

PRICES = """
    export function price(x) {}
    export function label(x) {}
    export function focus(node) {}
    export class Item { total() {} }
"""


def linked(code, path, text):
    """The text under each link of the file, with the name that it leads to."""
    lines = [line.removeprefix(" " * 8) for line in text.split("\n")[1:]]
    return {
        (lines[each.line - 1][each.column :][: each.length], code.symbols[each.target].name)
        for each in code.references[path]
    }


def test_vue_with_script_setup():
    cart = """
        <template>
          <!-- Before the rows, because screen readers stop at the first. -->
          <b title="é">{{ label(total) }}</b><cart-row v-if="total > 1" @remove="save" />
          <li v-for="(item, price) in items" @click="price(); item.total()"><br></li>
          <Page #default="{ focus }">{{ focus() }}</Page>
          <button v-pre>{{ focus() }}</button>
        </template>
        <script setup lang="ts">
        import { price, label, focus, Item } from './prices'
        import CartRow from './CartRow.vue'
        import Button from './Button.vue'
        const items: Item[] = []
        const total = computed(() => 2)
        function save(): void { price(2) }
        </script>
        <i18n>{{ focus() }}</i18n>
        <style>
        /* Safari zooms into smaller inputs. */
        b { content: "/* no */" }
        </style>
    """
    code = read({
        "prices.js": PRICES,
        "Cart.vue": cart,
        "CartRow.vue": "<template><tr/></template>",
        "Button.vue": "<template><button/></template>",
        "main.js": "import Cart from './Cart.vue'\ncreateApp(Cart)",
    })  # fmt: skip
    check(code, "CALLS", "Cart -> label CartRow Item.total \n save -> price")
    check(code, "IMPORTS", "Cart.vue -> prices.js CartRow.vue Button.vue \n main.js -> Cart.vue")
    assert uses(code, "Cart") == {"save", "Item"} and uses(code, "main.js") == {"Cart"}
    assert {("label", "label"), ("cart-row", "CartRow"), ("save", "save")} <= linked(code, "Cart.vue", cart)
    save, component = code.symbols["Cart.vue::save"], code.symbols["Cart.vue::Cart"]
    assert (save.start, save.language, component.kind, component.end) == (14, "Vue", "component", 20)
    assert [(each.start, each.covers) for each in code.comments] == [(2, (3, 3)), (18, (19, 19))]
    assert code.symbols["Button.vue::Button"].implicit


def test_vue_with_options():
    code = read({
        "prices.js": PRICES,
        "pagination/index.vue": "<template><nav/></template>",
        "Row.vue": "<template lang='pug'>tr {{ a b }}</template>",
        "List.vue": """
            <template><p @click="reload(1)">{{ sum }}<pagination/><other-name/></p></template>
            <script>
            import Pagination from './pagination/index.vue'
            import Row from './Row.vue'
            import { price } from './prices'
            export default defineComponent({
              components: { Pagination, OtherName: Row },
              computed: { sum() { return this.price() } },
              mounted() { this.reload() },
              methods: { reload() {}, price() { price() } },
            })
            </script>
        """,
    })  # fmt: skip
    check(
        code,
        "CALLS",
        """
        List -> reload pagination Row
        mounted -> reload
        sum -> List.vue::price
        List.vue::price -> prices.js::price
        """,
    )
    assert uses(code, "List") == {"sum", "Row"}


def test_svelte():
    cart = """
        <script lang="ts">
          import { price, label, focus, Item } from './prices';
          import Row from './Row.svelte';
          export let items: Item[];
          function save() {}
          function unseen() {}
        </script>
        <input use:focus on:click={save} title="It's {label("}")}" {...$$props}>
        {#each items as item, unseen (item.id)}
          {@const sum = item.total()}
          <Row {sum} let:save>{unseen()}{save()}</Row>
        {:else}
          {@render empty()}
        {/each}
        {#snippet empty()}{#if price(1) > 2}none{:else if true}<p>{/if}{/snippet}
        {#await load() then unseen}{unseen()}{/await}
    """
    code = read({"prices.js": PRICES, "Cart.svelte": cart, "Row.svelte": "<tr></tr>"})
    check(code, "CALLS", "Cart -> focus label Item.total Row empty \n empty -> price")
    assert uses(code, "Cart") == {"save", "Item"}
    assert {("focus", "focus"), ("total", "total"), ("price", "price")} <= linked(code, "Cart.svelte", cart)


def test_astro():
    code = read({
        "prices.js": PRICES,
        "Card.astro": "<article><slot /></article>",
        "Note.astro": "<aside />",
        "Shop.astro": """
            ---
            import Card from './Card.astro';
            import Note from './Note.astro';
            import { price, label } from './prices';
            const items: string[] = price(1);
            ---
            {items.map((item) => <Card title={label(item)}>It's {item}</Card>)}
            {items.length && <hr><Note />}
            <script type="application/ld+json">{"a": 1}</script>
            <script>import { focus } from './prices'; focus();</script>
        """,
    })  # fmt: skip
    check(code, "CALLS", "Shop -> price label focus Card Note")


def test_a_broken_expression_costs_no_other():
    script = "<script>function save() {}</script>\n"
    code, warnings = read_with_warnings({
        "A.vue": script + "<template>{{ ( }}\n{{ save() }}<p :a='",
        "B.svelte": script + "{save()}{#each}{/if}<p a='{",
        "C.astro": "---\nconst a = (\n---\n{<",
        "D.vue": "",
    })  # fmt: skip
    check(code, "CALLS", "A -> A.vue::save \n B -> B.svelte::save")
    assert "A.vue does not parse at line 2; the symbols that did parse are kept." in warnings
    assert not any("could not be" in warning for warning in warnings)


def test_files_with_one_text_are_different_components():
    code = read({"A.vue": "<template/>", "B.vue": "<template/>"})
    assert set(code.symbols) == {"A.vue", "A.vue::A", "B.vue", "B.vue::B"}
