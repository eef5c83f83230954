"""What a name refers to: a local, a member of `this`, of a class or of a file, an import, or something outside."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

from slicedrift.languages.common.evaluation.inheritance import lineage
from slicedrift.languages.common.evaluation.known_values import (
    ABSENT,
    BoundLambda,
    Constructed,
    Entries,
    Evaluated,
    Items,
    Locals,
    Namespace,
    Opaque,
    Overloads,
    StoredAsText,
    is_plain,
    passed,
    why_unknown,
)
from slicedrift.languages.common.program import ClassKind, Language

if TYPE_CHECKING:
    from slicedrift.languages.common.evaluation.evaluator import Evaluator

_DECIMALS = {"BigDecimal.ZERO": 0, "BigDecimal.ONE": 1, "BigDecimal.TWO": 2, "BigDecimal.TEN": 10}


def look_up(run: Evaluator, name: str, scope: Locals, to_call: bool = False) -> Evaluated:
    """On the JVM a function and a variable may have one name. `to_call` says which is meant."""
    if name in ("this", "super") and scope.language is not Language.PYTHON:
        return this_of(scope)
    to_call = to_call and scope.language is not Language.PYTHON
    around: Locals | None = _start_of_search(name, scope, to_call)
    while around is not None:
        found = around.variables.get(name, ABSENT)
        if found is not ABSENT and (not to_call or isinstance(found, BoundLambda)):
            return found
        if around.receiver is not ABSENT and scope.language is not Language.PYTHON:
            found = _in_receiver(run, around.receiver, name, to_call)
            if found is not ABSENT:
                return found
        around = around.parent
    return in_namespaces(run, scope.namespace, name, to_call)


def _start_of_search(name: str, scope: Locals, to_call: bool = False) -> Locals:
    """In Kotlin a local variable goes before a field of any receiver, even of a nearer one."""
    around = scope if scope.language is Language.KOTLIN and not to_call else None
    while around is not None and around.variables is not around.namespace.variables:
        if name in around.variables:
            return around
        around = around.parent
    return scope


def this_of(scope: Locals) -> Evaluated:
    return next(receivers_of(scope), scope.namespace)


def receivers_of(scope: Locals | None) -> Iterator[Evaluated]:
    while scope is not None:
        if scope.receiver is not ABSENT:
            yield scope.receiver
        scope = scope.parent


def _in_receiver(run: Evaluator, receiver: Evaluated, name: str, to_call: bool) -> Evaluated:
    while isinstance(receiver, Constructed):
        found = own_member(run, receiver, name, to_call)
        if found is not ABSENT:
            return found
        receiver = receiver.outer
    return ABSENT


def holder_of(run: Evaluator, name: str, scope: Locals, may_be_new: bool = False) -> dict[str, Evaluated] | None:
    """Where a variable or a field of this name is kept. An instance whose class is not seen may have any field."""
    around: Locals | None = _start_of_search(name, scope)
    while around is not None:
        if name in around.variables:
            return around.variables
        instance = around.receiver
        while isinstance(instance, Constructed):
            if name in instance.fields or (may_be_new and instance.of is None):
                return instance.fields
            instance = instance.outer
        around = around.parent
    owners = (owner for namespace in _outward(scope.namespace) for owner in lineage(run, namespace))
    return next((variables_of(run, owner) for owner in owners if name in owner.members.variables), None)


def _outward(namespace: Namespace | None) -> Iterator[Namespace]:
    while namespace is not None:
        yield namespace
        namespace = namespace.outer


def in_namespaces(run: Evaluator, namespace: Namespace, name: str, to_call: bool = False) -> Evaluated:
    """From a class out to its file, and to what that imports."""
    while namespace.outer is not None:
        # In Python, a method does not see the names of its class.
        if namespace.file.language is not Language.PYTHON:
            found = shared_member(run, namespace, name, to_call)
            if found is not ABSENT:
                return found
        namespace = namespace.outer
    found = _declared_in(run, namespace, name, to_call)
    if found is ABSENT:
        found = _from_other_files(run, namespace, name, to_call)
    return found


def own_member(run: Evaluator, instance: Constructed, name: str, to_call: bool = False) -> Evaluated:
    field = instance.fields.get(name, ABSENT)
    if field is not ABSENT and (not to_call or isinstance(field, BoundLambda)):
        return Opaque(instance.lost.reason, None, instance, name) if instance.lost else field
    if instance.of is None or instance.lost:
        return ABSENT
    return shared_member(run, instance.of, name, to_call, instance)


def shared_member(
    run: Evaluator, namespace: Namespace, name: str, to_call: bool = False, receiver: Evaluated = ABSENT
) -> Evaluated:
    """Of a class or of one of its bases. The methods of them all are overloads of each other."""
    owners = [owner for owner in lineage(run, namespace) if owner.members.has(name) or _was_given(owner, name)]
    for owner in owners:
        found = _declared_in(run, owner, name, to_call, receiver)
        if isinstance(found, Overloads):
            return found._replace(routines=[(one, of) for of in owners for one in of.members.routines.get(name, ())])
        if found is not ABSENT:
            return found
    return ABSENT


def _was_given(namespace: Namespace, name: str) -> bool:
    """Python can give a class a variable that it does not declare."""
    return name in (namespace.variables or ())


def _declared_in(
    run: Evaluator, namespace: Namespace, name: str, to_call: bool, receiver: Evaluated = ABSENT
) -> Evaluated:
    members = namespace.members
    if (name in members.variables or _was_given(namespace, name)) and not to_call:
        value = variables_of(run, namespace).get(name, Opaque(f"`{name}` is used before it has a value"))
        return StoredAsText(value) if isinstance(value, str) and _prints_its_own_way(namespace) else value
    if routines := members.routines.get(name):
        overloads = Overloads([(routine, namespace) for routine in routines], receiver)
        if routines[0].is_property and not to_call:
            return _computed(run, overloads, name)
        if to_call or namespace.file.language is Language.PYTHON:
            return overloads
    if name in members.classes and name not in run.code_files.libraries:
        return nested_class(namespace, name)
    return ABSENT


def _prints_its_own_way(namespace: Namespace) -> bool:
    """For an enum whose members are not printed as what they are stored as."""
    declared = namespace.declared
    if declared is None or declared.kind is not ClassKind.ENUM:
        return False
    is_printed_with_its_class = namespace.file.language is Language.PYTHON and "StrEnum" not in declared.base_names
    return is_printed_with_its_class or declared.members.has("toString") or declared.members.has("__str__")


def nested_class(namespace: Namespace, name: str) -> Namespace:
    if (name, False) not in namespace.names:
        namespace.names[name, False] = Namespace(namespace.file, namespace.members.classes[name], namespace)
    found: Namespace = namespace.names[name, False]
    return found


def _computed(run: Evaluator, getter: Overloads, name: str) -> Evaluated:
    routine, namespace = getter.routines[0]
    if not routine.is_computed_once:
        return run.call(getter, passed())
    kept = getter.receiver.fields if isinstance(getter.receiver, Constructed) else variables_of(run, namespace)
    if name not in kept:
        with run.doubting(None):
            kept[name] = run.call(getter, passed())
    return kept[name]


def variables_of(run: Evaluator, namespace: Namespace) -> dict[str, Evaluated]:
    """Those that belong to no instance. They get their values when the first of them is asked for."""
    if namespace.variables is None:
        scope = Locals(namespace)
        namespace.variables = scope.variables
        with run.doubting(None), run.without_the_limit_of_a_call():
            for statement in namespace.members.lowered_statements:
                run.evaluate_apart(statement, scope)
    return namespace.variables


def classes_after(run: Evaluator, scope: Locals) -> list[Namespace]:
    """Where `super` looks. In Python that depends on the class of the instance."""
    instance = this_of(scope)
    if scope.language is Language.PYTHON and isinstance(instance, Constructed) and instance.of:
        classes = lineage(run, instance.of)
        if scope.namespace in classes:
            return classes[classes.index(scope.namespace) + 1 :]
    return lineage(run, scope.namespace)[1:]


def member_of(run: Evaluator, owner: Evaluated, name: str, scope: Locals) -> Evaluated:
    found = ABSENT
    if isinstance(owner, Constructed):
        found = own_member(run, owner, name)
    elif isinstance(owner, Namespace):
        found = static_member(run, owner, name)
    elif isinstance(owner, Opaque) and owner.is_a_name:
        return _inside_a_name(run, owner, name, scope)
    elif isinstance(owner, Items | str) and name in ("size", "length"):
        return run.call_method(owner, name, passed(), scope)
    elif is_plain(owner) and name == ("value" if scope.language is Language.PYTHON else "name"):
        # An enum's member is kept as what it is stored as.
        found = str(owner) if isinstance(owner, str) else owner
    return _unknown_member(owner, name) if found is ABSENT else found


def static_member(run: Evaluator, namespace: Namespace, name: str, to_call: bool = False) -> Evaluated:
    if namespace.declared is None:
        return in_module(run, namespace, name)
    if name == "Companion":
        return namespace
    return shared_member(run, namespace, name, to_call)


def _unknown_member(owner: Evaluated, name: str) -> Opaque:
    unknown = why_unknown(owner)
    reason = unknown.reason if unknown else f"`{name}` is not declared where it can be seen"
    may_change_it = isinstance(owner, Items | Entries | Opaque) or name == "__dict__"
    return Opaque(reason, None, owner, name, may_be=(owner,) if may_change_it else ())


def _inside_a_name(run: Evaluator, owner: Opaque, name: str, scope: Locals) -> Evaluated:
    """The name so far may be that of a package."""
    return _by_full_name(run, f"{owner.full_name}.{name}", scope.namespace)


# Other files


def _from_other_files(run: Evaluator, file: Namespace, name: str, to_call: bool) -> Evaluated:
    if (name, to_call) not in file.names:
        file.names[name, to_call] = outside(name)  # for imports that lead in a circle
        found = _imported(run, file, name, to_call)
        if found is not ABSENT:
            file.names[name, to_call] = found
    return file.names[name, to_call]


def _imported(run: Evaluator, namespace: Namespace, name: str, to_call: bool) -> Evaluated:
    file = namespace.file
    if name in file.imports:
        return _by_full_name(run, file.imports[name], namespace, to_call)
    own_package = [] if file.language is Language.PYTHON else [file.package]
    for prefix in (*own_package, *file.wildcards):
        found = _inside(run, prefix, name, namespace, to_call)
        if found is not ABSENT:
            return found
    return ABSENT


def outside(full_name: str) -> Opaque:
    name = full_name.rpartition(".")[2]
    return Opaque(f"`{name}` is not declared where it can be seen", name=name, full_name=full_name)


def _by_full_name(run: Evaluator, full_name: str, seen_from: Namespace, to_call: bool = False) -> Evaluated:
    prefix, dot, name = full_name.rpartition(".")
    if not prefix.strip("."):
        prefix += dot
    found = _inside(run, prefix, name, seen_from, to_call) if prefix else ABSENT
    if found is ABSENT and seen_from.file.language is Language.PYTHON:
        module = run.code_files.module(full_name, seen_from.file.path)
        found = run.namespace_of(module) if module else ABSENT
    if found is not ABSENT:
        return found
    constant = _DECIMALS.get(".".join(full_name.split(".")[-2:]))
    return outside(full_name) if constant is None else Decimal(constant)


def _inside(run: Evaluator, prefix: str, name: str, seen_from: Namespace, to_call: bool) -> Evaluated:
    """A name in the package, the class or the module that has this full name."""
    path = seen_from.file.path
    if seen_from.file.language is Language.PYTHON:
        module = run.code_files.module(prefix, path)
        return in_module(run, run.namespace_of(module), name) if module else ABSENT
    if prefix.rpartition(".")[2][:1].isupper():
        owner = _by_full_name(run, prefix, seen_from)
        return static_member(run, owner, name, to_call) if isinstance(owner, Namespace) else ABSENT
    file = run.code_files.in_package(prefix, name, path)
    return _declared_in(run, run.namespace_of(file), name, to_call) if file else ABSENT


def in_module(run: Evaluator, module: Namespace, name: str) -> Evaluated:
    """What a Python module declares or imports, or else a module in its package."""
    found = in_namespaces(run, module, name)
    is_missing = isinstance(found, Opaque) and found.full_name == name and found.is_a_name
    if not is_missing:
        return found
    inside = run.code_files.module(f".{name}", module.file.path) if module.file.path.endswith("__init__.py") else None
    return run.namespace_of(inside) if inside else ABSENT
