"""Settings that are declared as fields: of a class, a struct or a schema."""

import re

from inflection import underscore

from wikigen.code.application.codebase import Codebase, tag_of
from wikigen.code.application.environment import VARIABLE, default_of, read_setting
from wikigen.code.application.findings import Findings
from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity
from wikigen.model.application import Location
from wikigen.model.ids import part_id

_MAX_NESTING = 4
_CLAP = re.compile(r"#\[(?:clap|arg)\(([^\]]*\benv\b[^\]]*)\)\]\s*(?:pub\S*\s+)?(\w+)")
_NUMBER = re.compile(r" = (-?\d(?:[\d_. *+/-]*\d)?)\s*(?:#.*)?$")
_VIPER = re.compile(r"Get(String|Bool|Int\d*|Duration|Float64|StringSlice)?|SetDefault|BindEnv")


def _field(
    code: Codebase, found: Findings, owner: Entity, field: str, name: str, default: str, description: str
) -> None:
    """Its readers are the functions that take the field from an object of the class."""
    binding = owner.scope.bindings[field][0]
    place, written = (
        Location(owner.unit.path, binding.line, binding.line),
        code.term(owner.unit, binding.type),
    )
    found.setting(name, place, None, default, description, "secret" if "Secret" in written.source else field)
    for member in code.mentions(field):
        if (
            member.op == "member"
            and member.expr.want != "store"
            and any(each is binding for _, each in member.declarations)
        ):
            found.access(member.scope, "READS", part_id("Setting", name), member.expr.line)


def of_pydantic(code: Codebase, found: Findings) -> None:
    classes = (
        [each for each in code.classes if code.extends(each, "BaseSettings")]
        if code.imports("pydantic")
        else []
    )
    for entity in classes:
        inner = code.member(entity, "Config")
        options = code.field(entity, "model_config").options or code.field(entity, "model_config").fields
        options |= {name: code.field(inner, name) for name, _ in code.fields(inner)} if inner else {}
        said = {name: value.word for name, value in options.items()}
        _model_fields(
            code,
            found,
            entity,
            said.get("env_prefix", ""),
            said.get("env_nested_delimiter", ""),
            _MAX_NESTING,
        )


def _model_fields(
    code: Codebase, found: Findings, entity: Entity, prefix: str, delimiter: str, depth: int
) -> None:
    for owner in code.ancestors(entity) if depth else ():
        for field, binding in code.fields(owner):
            value, written = code.term(owner.unit, binding.value), code.term(owner.unit, binding.type)
            if field.startswith(("_", "model_config")) or written.name == "ClassVar" or binding.until < 0:
                continue
            if (inner := written.entity) and code.extends(inner, "BaseModel", "BaseSettings"):
                if delimiter:
                    _model_fields(code, found, inner, prefix + field + delimiter, delimiter, depth - 1)
                continue
            name = value.option("validation_alias", "alias", "env").word or prefix + field
            default = value.argument(0, "default") if value.name == "Field" else value
            # The facts hold no arithmetic, so a sign or a product is taken from the line.
            number = _NUMBER.search(owner.unit.text.split("\n")[binding.line - 1])
            _field(
                code,
                found,
                owner,
                field,
                name.upper(),
                number[1] if number else default_of(default),
                value.option("description").word,
            )


def of_go(code: Codebase, found: Findings) -> None:
    for call in code.calls("Process", "MustProcess"):
        if "envconfig" in call.outside and (
            given := [each.entity for each in call.argument(1).values if each.entity]
        ):
            _envconfig(code, found, given[0], call.argument(0).word, _MAX_NESTING)
    structs = [each for each in code.classes if 'env:"' in each.unit.text or "env," in each.unit.text]
    nested = {
        code.term(each.unit, binding.type).entity for each in structs for _, binding in code.fields(each)
    }
    prefix = "".join(
        each.argument(-1).fields.get("Prefix", each.nothing).word
        for each in code.calls("ParseWithOptions")[:1]
    )
    prefix = prefix or "".join(each.argument(0).word for each in code.calls("PrefixLookuper")[:1])
    for entity in structs:
        if entity not in nested:
            _tagged(code, found, entity, prefix, _MAX_NESTING)
    if code.imports("github.com/spf13/viper"):
        _viper(code, found)


def _tag(code: Codebase, owner: Entity, field: str, *keys: str) -> str:
    tags = code.annotations(owner, owner.scope.bindings[field][0])
    return next((value for tag in tags for key in keys if (value := tag_of(tag, key))), "")


def _struct_of(code: Codebase, owner: Entity, field: str) -> Entity | None:
    found = [
        each.entity
        for each in code.term(owner.unit, owner.scope.bindings[field][0].type).values
        if each.entity
    ]
    return found[0] if found and any(code.fields(found[0])) else None


def _tagged(code: Codebase, found: Findings, entity: Entity, prefix: str, depth: int) -> None:
    for field, _ in code.fields(entity) if depth else ():
        name, *options = (each.strip() for each in _tag(code, entity, field, "env").split(","))
        said = dict(each.partition("=")[::2] for each in options)
        if inner := _struct_of(code, entity, field):
            own = _tag(code, entity, field, "envPrefix", "env-prefix") or said.get("prefix", "")
            _tagged(code, found, inner, prefix + own, depth - 1)
        elif name and name != "-":
            default = _tag(code, entity, field, "envDefault", "env-default", "default") or said.get(
                "default", ""
            )
            _field(
                code,
                found,
                entity,
                field,
                prefix + name,
                default,
                _tag(code, entity, field, "env-description", "description", "help"),
            )


def _envconfig(code: Codebase, found: Findings, entity: Entity, prefix: str, depth: int) -> None:
    for field, _ in code.fields(entity) if depth else ():
        spelt = underscore(field) if _tag(code, entity, field, "split_words") else field
        name = "_".join(filter(None, [prefix, _tag(code, entity, field, "envconfig") or spelt])).upper()
        if inner := _struct_of(code, entity, field):
            _envconfig(code, found, inner, name, depth - 1)
        elif field[0].isupper() and not _tag(code, entity, field, "ignored"):
            _field(
                code,
                found,
                entity,
                field,
                name,
                _tag(code, entity, field, "default"),
                _tag(code, entity, field, "desc"),
            )


def _viper(code: Codebase, found: Findings) -> None:
    """With `AutomaticEnv`, each key has a variable."""
    prefix = "".join(f"{each.argument(0).word}_" for each in code.calls("SetEnvPrefix")[:1])
    is_automatic = bool(code.calls("AutomaticEnv"))

    def variable(key: str) -> str:
        return re.sub(r"[.-]", "_", prefix + key).upper() if is_automatic else key

    def unmarshalled(entity: Entity, path: str, depth: int) -> None:
        for field, _ in code.fields(entity) if depth else ():
            key = path + (_tag(code, entity, field, "mapstructure").partition(",")[0] or field.lower())
            if inner := _struct_of(code, entity, field):
                unmarshalled(inner, f"{key}.", depth - 1)
            elif field[0].isupper() and not key.endswith("-"):
                _field(code, found, entity, field, variable(key), _tag(code, entity, field, "default"), "")

    for call in (each for unit in code.units if "viper" in unit.text for each in code.terms(unit, "call")):
        is_viper = any(
            "spf13/viper" in each.outside
            for each in (call, *call.receiver.origins(), *call.receiver.declared_types)
        )
        if is_viper and call.name == "Unmarshal":
            for entity in [each.entity for each in call.argument(0).values if each.entity][:1]:
                unmarshalled(entity, "", _MAX_NESTING)
        elif is_viper and _VIPER.fullmatch(call.name) and (key := call.argument(0).word):
            bound = call.argument(1).word if call.name == "BindEnv" else ""
            default = default_of(call.argument(1)) if call.name == "SetDefault" else ""
            found.setting(
                bound or variable(key), call.location, call.scope if call.name[0] == "G" else None, default
            )


def of_node(code: Codebase, found: Findings) -> None:
    for call in code.calls("get", "getOrThrow"):
        is_config = (
            any(each.name == "ConfigService" for each in call.receiver.declared_types)
            or call.receiver.name == "configService"
        )
        if is_config and VARIABLE.fullmatch(call.argument(0).word):
            read_setting(
                code,
                found,
                call,
                call.argument(0),
                call.argument(1) if not call.argument(1).fields else call.nothing,
            )
    for call in code.calls("createEnv", "cleanEnv", "parse", "safeParse", "register", "forRoot", "envSchema"):
        for schema in _schemas(call):
            for name, rule in schema.fields.items():
                if VARIABLE.fullmatch(name) and rule:
                    links = {each.name: each.argument(0) for each in rule.chain if each.is_call}
                    said = rule.options | rule.fields | links
                    described = next(
                        (said[key].word for key in ("describe", "description", "desc") if key in said), ""
                    )
                    found.setting(
                        name, rule.location, None, default_of(said.get("default", rule.nothing)), described
                    )
                    for member in code.mentions(name):
                        if member.op == "member" and member.receiver.name.lower() in ("env", "config"):
                            found.access(member.scope, "READS", part_id("Setting", name), member.expr.line)


def _schemas(call: Term) -> list[Term]:
    """The objects whose keys are variables, in a call that checks the environment."""
    if call.name == "createEnv":
        return [call.option(each) for each in ("server", "client", "shared")]
    if call.name == "cleanEnv":
        return [call.argument(1)]
    if call.name in ("register", "envSchema"):
        is_env = call.name == "envSchema" or call.argument(0).outside.startswith("@fastify/env")
        return (
            [call.argument(-1).fields.get("schema", call.nothing).fields.get("properties", call.nothing)]
            if is_env
            else []
        )
    schema = (
        call.option("validationSchema")
        if call.name == "forRoot"
        else call.receiver
        if call.argument(0).outside == "process.env"
        else call.nothing
    )
    return [link.argument(0) for each in schema.origins() for link in each.chain if link.name == "object"]


def of_clap(code: Codebase, found: Findings) -> None:
    """Rust's attributes are trees of tokens, and have no expressions."""
    for unit in (
        code.units if code.imports("clap") or any("clap::" in each.text for each in code.units) else ()
    ):
        for each in _CLAP.finditer(unit.text):
            said = dict(re.findall(r'(\w+)\s*=\s*"?([^",]*)', each[1]))
            line = unit.text.count("\n", 0, each.end()) + 1
            owner = next(
                (
                    e
                    for e in reversed(code.classes)
                    if e.unit is unit and each[2] in e.scope.bindings and e.definition.start <= line
                ),
                None,
            )
            if owner:
                _field(
                    code,
                    found,
                    owner,
                    each[2],
                    said.get("env") or each[2].upper(),
                    said.get("default_value") or said.get("default_value_t", ""),
                    "",
                )
