"""From what is given to a framework, to the function or class that does the work and what wraps it."""

from typing import NamedTuple

from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity

_MAX_WRAPPERS = 12
_MAX_LABEL = 60
_OF_RECEIVER = ("as_view", "bind", "as_asgi")
# These only turn a function into what the framework wants.
_ADAPTERS = ("HandlerFunc", "WrapHandler", "WrapF", "WrapH", "defineEventHandler", "eventHandler", "partial")


class Handler(NamedTuple):
    entity: Entity | None
    wrappers: tuple[str, ...] = ()


def handler_of(term: Term, depth: int = _MAX_WRAPPERS) -> Handler:
    if not term or not depth:
        return Handler(None)
    if term.op == "definition":
        return Handler(term.entity)
    if term.is_call:
        return _wrapped(term, depth - 1)
    for source in term.tracer.sources(term, False):
        if (found := handler_of(source, depth - 1)).entity:
            return found
    return Handler(term.entity)


def _wrapped(call: Term, depth: int) -> Handler:
    if call.name in _OF_RECEIVER:
        return handler_of(call.receiver, depth)
    wrapper = () if call.name in _ADAPTERS else (label_of(call.callee),)
    given = [(argument, handler_of(argument, depth)) for argument in reversed(call.arguments)]
    # A value that some function made, such as a store, is what a handler needs and no handler.
    inner = [found for argument, found in given if found.entity and not _is_made(argument, found.entity)]
    if found := next(
        (each for each in inner if each.entity and each.entity.definition.parameters), inner and inner[0]
    ):
        return Handler(found.entity, (*wrapper, *found.wrappers))
    if not call.arguments and call.receiver.is_call and (adapted := handler_of(call.receiver, depth)).entity:
        return adapted
    # A function that makes a handler holds its code.
    return Handler(call.target or call.callee.entity)


def _is_made(argument: Term, entity: Entity) -> bool:
    if any(
        each.kind == "function" or each.name in ("callable", "Handler", "HandlerFunc")
        for each in argument.values
    ):
        return False
    return any(
        each.is_call and entity in (each.target, each.callee.entity) for each, _ in argument.trail(False)
    )


def label_of(term: Term) -> str:
    """How a guard is named to a reader: as it is written, without arguments that are long."""
    if term.op == "definition":
        return ""
    if term.op == "literal":
        return term.word
    written = term.source.lstrip("@")
    if term.op == "member" and not written.endswith(term.name):
        written = term.name
    if len(written) <= _MAX_LABEL and "\n" not in written:
        return written.removesuffix("()")
    # Without its argument, a wrapper around a choice of guards would say nothing of either.
    if term.is_call and len(term.arguments) == 1 and (choice := term.arguments[0]).op == "either":
        return f"{label_of(term.callee)}({label_of(choice.part(0))} or {label_of(choice.part(1))})"
    return (
        label_of(term.callee)
        if term.is_call
        else label_of(term.receiver)
        if term.receiver.is_call
        else term.name
    )


def labels_of(terms: list[Term]) -> tuple[str, ...]:
    return tuple(label_of(item) for term in terms for item in term.items)
