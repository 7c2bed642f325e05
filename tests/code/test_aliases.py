"""Import aliases that are declared outside the `paths` of a plain `tsconfig.json`."""

import pytest

from tests.code.support import read


def imported(files, spec, *targets):
    """The files that `web/src/main.ts` imports. Its folder `web` is where `files` are."""
    files = files | dict.fromkeys(targets, "export const a = 1\n") | {"src/main.ts": f"import '{spec}'\n"}
    code = read({f"web/{path}": text for path, text in files.items()})
    return [
        edge.target.removeprefix("web/")
        for edge in code.edges
        if edge.type == "IMPORTS" and edge.source == "web/src/main.ts"
    ]


@pytest.mark.parametrize(
    "alias",
    [
        "{ '@': path.resolve(__dirname, 'src', 'lib') }",
        "{ vue: 'vue/dist/vue.js', '@': fileURLToPath(new URL('./src/lib', import.meta.url)) }",
        "{ /* '@': 'other', */ '@/': `${path.resolve(__dirname, 'src')}/lib/`, // '@': 'other'\n }",
        "{ ...shared, '@': '/src/lib' }",
        "{ '@': join(source, 'lib') }",
        "aliases",
        "[{ find: 'vue', replacement: 'preact' }, { find: '@', replacement: resolve('src/lib') }]",
        r"[{ find: /^@\/(.*)$/, replacement: __dirname + '/src/lib/$1' }]",
        r"[{ find: /^@\//, replacement: `${source}/lib/` }]",
    ],
)
def test_vite(alias):
    config = f"""
        const source = path.resolve(__dirname, 'src')
        const aliases = {{ '@': './src/lib' }}
        export default defineConfig(() => ({{ resolve: {{ alias: {alias} }} }}))
    """
    assert imported({"vite.config.ts": config}, "@/a", "src/lib/a.ts", "src/a.ts") == ["src/lib/a.ts"]


@pytest.mark.parametrize(
    "alias", ["{ '@': isTest ? 'src' : 'other' }", "{ '@': found() }", "{ '@': unknown }"]
)
def test_an_alias_that_only_running_would_tell_is_not_guessed(alias):
    config = {"vite.config.js": f"export default {{ resolve: {{ alias: {alias} }} }}"}
    assert imported(config, "@/a", "src/a.ts", "other/a.ts", "a.ts") == []


@pytest.mark.parametrize(
    ("kit", "spec", "target"),
    [
        ("", "$lib/a", "src/lib/a.ts"),
        ("", "$lib", "src/lib/index.ts"),
        ("files: { lib: 'shared' }", "$lib/a", "shared/a.ts"),
        ("alias: { $parts: 'src/parts' }", "$parts/a", "src/parts/a.ts"),
        ("alias: { '$parts/*': 'src/parts/*' }", "$parts/a", "src/parts/a.ts"),
    ],
)
def test_sveltekit(kit, spec, target):
    assert imported({"svelte.config.js": f"export default {{ kit: {{ {kit} }} }}"}, spec, target) == [target]


@pytest.mark.parametrize(
    ("options", "spec", "targets"),
    [
        ("", "~/a", ["a.ts", "app/a.ts"]),
        ("", "@/a", ["app/a.ts", "a.ts", "app/pages/index.ts"]),
        ("", "~~/a", ["a.ts", "app/a.ts", "app/pages/index.ts"]),
        ("", "#shared/a", ["shared/a.ts"]),
        ("srcDir: 'client/'", "~/a", ["client/a.ts", "a.ts"]),
        ("srcDir: 'client/'", "@@/a", ["a.ts", "client/a.ts"]),
        ("srcDir: 'client', alias: { parts: '~/parts' }", "parts/a", ["client/parts/a.ts"]),
    ],
)
def test_nuxt(options, spec, targets):
    config = {"nuxt.config.ts": f"export default defineNuxtConfig({{ {options} }})"}
    assert imported(config, spec, *targets) == targets[:1]


@pytest.mark.parametrize(
    ("files", "spec"),
    [
        ({"deno.jsonc": '{"imports": {"@/": "./lib/"}} // ours'}, "@/a.ts"),
        ({"deno.json": '{"imports": {"a": "./lib/a.ts", "oak": "jsr:@oak/oak"}}'}, "a"),
        (
            {"deno.json": '{"importMap": "m/map.json"}', "m/map.json": '{"imports": {"~/": "../lib/"}}'},
            "~/a.ts",
        ),
        ({"lib/deno.json": '{"name": "@shop/lib", "exports": "./a.ts"}'}, "@shop/lib"),
    ],
)
def test_deno(files, spec):
    assert imported(files, spec, "lib/a.ts") == ["lib/a.ts"]


@pytest.mark.parametrize(
    "options",
    ['"paths": {"@/*": ["${configDir}/lib/*"]}', '"baseUrl": "${configDir}", "paths": {"@/*": ["lib/*"]}'],
)
def test_config_dir_is_the_folder_of_the_extending_file(options):
    files = {
        "base/tsconfig.json": f'{{"compilerOptions": {{{options}}}}}',
        "tsconfig.json": '{"extends": "./base/tsconfig.json"}',
    }
    assert imported(files, "@/a", "lib/a.ts", "base/lib/a.ts") == ["lib/a.ts"]
