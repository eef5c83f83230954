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
    Unknown,
)
from slicedrift.languages.typescript.evaluator.lexical_scope import LexicalScope
from slicedrift.languages.typescript.evaluator.members import get_member, method_of
from slicedrift.languages.typescript.evaluator.operators import binary
from slicedrift.languages.typescript.evaluator.patterns import key_of
from slicedrift.languages.typescript.evaluator.unknowns import call_unknown
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_OWNER = "\0class"
"""The name under which a class's own code finds the class, for `super`."""


def make_class(run: Interpreter, node: Node, outer: LexicalScope) -> Class:
    named = node.child_by_field_name("name")
    name = text_of(named) if named else ""
    scope = outer.inner()
    made = Class(name, _parent(run, node, outer), scope)
    scope.names.update({name: made, "this": made, _OWNER: made})
    for member in parts(field(node, "body")):
        _add_member(run, made, member)
    return made


def _parent(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    clauses = [clause for child in parts(node) if child.type == "class_heritage" for clause in parts(child)]
    for clause in clauses:
        if clause.type == "extends_clause":
            return run.evaluate(field(clause, "value"), scope)
    return None


def _add_member(run: Interpreter, made: Class, member: Node) -> None:
    name = member.child_by_field_name("name")
    key = name and key_of(run, name, made.scope)
    if not isinstance(key, str):
        return
    if member.type == "method_definition":
        _add_method(run, made, key, member)
    elif member.type == "public_field_definition":
        _add_field(run, made, key, member)


def _add_method(run: Interpreter, made: Class, key: str, member: Node) -> None:
    method = Closure(member, made.scope, key)
    is_static = has_token(member, "static")
    is_getter = has_token(member, "get")
    if has_token(member, "set"):
        made.methods[f"set {key}"] = method
    elif is_static and is_getter:
        made.properties[key] = Lazy(key, partial(run.invoke, method, [], made))
    elif is_static:
        made.properties[key] = method
    elif is_getter:
        made.methods[f"get {key}"] = method
    else:
        made.methods[key] = method


def _add_field(run: Interpreter, made: Class, key: str, member: Node) -> None:
    value = member.child_by_field_name("value")
    if not has_token(member, "static"):
        made.fields.append((key, value))
    elif value:
        made.properties[key] = run.evaluate(value, made.scope)
    else:
        made.properties[key] = UNDEFINED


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
        if isinstance(result, dict | list | Unknown):
            return result
        return this
    if not isinstance(constructor, Unknown):
        constructor = Unknown("`new` is known only at run time")
    return call_unknown(run, constructor, arguments, UNDEFINED)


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
    scope = made.scope.inner()
    scope.names["this"] = instance
    for key, value in made.fields:
        if value is not None:
            instance[key] = run.evaluate(value, scope)
        elif made.parent is not None and key in instance:
            instance[key] = Unknown("whether a field without a value hides its parent's depends on the compiler")
    return UNDEFINED


def super_of(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    made = scope.lookup(_OWNER)
    this = scope.lookup("this")
    if type(made) is not Class or type(this) is not Instance:
        return Unknown("`super` is known only at run time")
    if node.parent and node.parent.type == "call_expression":
        return Native("super", lambda run, _, arguments: _run_parent(run, made, this, arguments))

    def member(key: str) -> Js:
        method = method_of(run, made.parent, key, this)
        if type(method) is Closure:
            return Native(key, lambda run, _, arguments: run.invoke(method, arguments, this))
        if method is MISSING:
            return get_member(run, made.parent, key)
        return method

    return Dynamic(member)


def make_enum(run: Interpreter, node: Node, outer: LexicalScope) -> dict[str, Js]:
    members: dict[str, Js] = {}
    scope = outer.inner()
    scope.names[text_of(field(node, "name"))] = members
    value: Js = -1
    for member in parts(field(node, "body")):
        if given := member.child_by_field_name("value"):
            name = str(key_of(run, field(member, "name"), scope))
            value = run.evaluate(given, scope)
        else:
            name = str(key_of(run, member, scope))
            value = binary("+", value, 1)
        members[name] = scope.names[name] = value
        if is_number(value):
            members[number_text(value)] = name
    return members
