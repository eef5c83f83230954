"""Classes, enums and `new`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from tree_sitter import Node

from slicedrift.languages.typescript.evaluator.builtins.objects import spread_into
from slicedrift.languages.typescript.evaluator.coercion import is_number, number_text
from slicedrift.languages.typescript.evaluator.js_values import (
    MISSING,
    UNDEFINED,
    Class,
    Closure,
    Dynamic,
    Instance,
    Js,
    Lazy,
    Native,
    Scope,
    Unknown,
)
from slicedrift.languages.typescript.evaluator.members import get_member, method_of
from slicedrift.languages.typescript.evaluator.operators import binary
from slicedrift.languages.typescript.evaluator.patterns import key_of
from slicedrift.languages.typescript.evaluator.unknowns import call_unknown
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_OWNER = "\0class"


def make_class(run: Interpreter, node: Node, outer: Scope) -> Class:
    name = node.child_by_field_name("name")
    scope = Scope(outer, outer.module)
    made = Class(text_of(name) if name else "", _parent(run, node, outer), scope)
    scope.names.update({made.name: made, "this": made, _OWNER: made})
    for member in parts(field(node, "body")):
        named = member.child_by_field_name("name")
        key = key_of(run, named, scope) if named else None
        if isinstance(key, str):
            _add_member(run, made, key, member)
    return made


def _parent(run: Interpreter, node: Node, scope: Scope) -> Js:
    clauses = [clause for child in parts(node) if child.type == "class_heritage" for clause in parts(child)]
    extends = next((clause for clause in clauses if clause.type == "extends_clause"), None)
    return run.evaluate(field(extends, "value"), scope) if extends else None


def _add_member(run: Interpreter, made: Class, key: str, member: Node) -> None:
    is_static = has_token(member, "static")
    if member.type == "method_definition" and has_token(member, "set"):
        made.methods[f"set {key}"] = Closure(member, made.scope, key)
    elif member.type == "method_definition":
        method, is_getter = Closure(member, made.scope, key), has_token(member, "get")
        if is_static:
            made.properties[key] = Lazy(key, partial(run.invoke, method, [], made)) if is_getter else method
        else:
            made.methods[f"get {key}" if is_getter else key] = method
    elif member.type == "public_field_definition":
        value = member.child_by_field_name("value")
        if is_static:
            made.properties[key] = run.evaluate(value, made.scope) if value else UNDEFINED
        else:
            made.fields.append((key, value))


def construct(run: Interpreter, constructor: Js, arguments: list[Js]) -> Js:
    if type(constructor) is Native and constructor.construct:
        return constructor.construct(run, UNDEFINED, arguments)
    if type(constructor) is Class:
        instance = Instance()
        instance.of = constructor
        _initialise(run, constructor, instance, arguments)
        return instance
    if type(constructor) is Closure:
        this: dict[str, Js] = {}
        result = run.invoke(constructor, arguments, this)
        return result if isinstance(result, dict | list | Unknown) else this
    unknown = constructor if isinstance(constructor, Unknown) else Unknown("`new` is known only at run time")
    return call_unknown(run, unknown, arguments, UNDEFINED)


def _initialise(run: Interpreter, made: Class, instance: Instance, arguments: list[Js]) -> None:
    run.spend(4)
    constructor = made.methods.get("constructor")
    if made.parent is None or constructor is None:
        _run_parent(run, made, instance, arguments)
    if constructor:
        run.invoke(constructor, arguments, instance)


def _run_parent(run: Interpreter, made: Class, instance: Instance, arguments: list[Js]) -> Js:
    """What `super(…)` does: the parent's part, then the class's own fields."""
    if type(made.parent) is Class:
        _initialise(run, made.parent, instance, arguments)
    elif made.parent is not None:
        spread_into(run, instance, construct(run, made.parent, arguments))
    scope = Scope(made.scope, made.scope.module)
    scope.names["this"] = instance
    for key, value in made.fields:
        if value is not None:
            instance[key] = run.evaluate(value, scope)
        elif made.parent is not None and key in instance:
            instance[key] = Unknown("whether a field without a value hides its parent's depends on the compiler")
    return UNDEFINED


def lookup(scope: Scope | None, name: str) -> Js:
    while scope is not None:
        if name in scope.names:
            return scope.names[name]
        scope = scope.parent
    return MISSING


def super_of(run: Interpreter, node: Node, scope: Scope) -> Js:
    made, this = lookup(scope, _OWNER), lookup(scope, "this")
    if type(made) is not Class or type(this) is not Instance:
        return Unknown("`super` is known only at run time")
    if node.parent and node.parent.type == "call_expression":
        return Native("super", lambda run, _, arguments: _run_parent(run, made, this, arguments))

    def member(key: str) -> Js:
        method = method_of(run, made.parent, key, this)
        if type(method) is Closure:
            return Native(key, lambda run, _, arguments: run.invoke(method, arguments, this))
        return get_member(run, made.parent, key) if method is MISSING else method

    return Dynamic(member)


def make_enum(run: Interpreter, node: Node, outer: Scope) -> dict[str, Js]:
    members: dict[str, Js] = {}
    scope = Scope(outer, outer.module)
    scope.names[text_of(field(node, "name"))] = members
    value: Js = -1
    for member in parts(field(node, "body")):
        given = member.child_by_field_name("value")
        name = str(key_of(run, field(member, "name") if given else member, scope))
        value = run.evaluate(given, scope) if given else binary("+", value, 1)
        members[name] = scope.names[name] = value
        if is_number(value):
            members[number_text(value)] = name
    return members
