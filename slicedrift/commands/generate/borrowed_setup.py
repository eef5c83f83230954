"""A view's set-up, copied from a sibling test that already knows how to reach the database."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.decider_exports import Export
from slicedrift.codegen.file_imports import imports_of
from slicedrift.codegen.style import Import
from slicedrift.commands.generate.given_setup import GivenSetup, import_of
from slicedrift.commands.generate.sql_tables import SqlTable
from slicedrift.commands.generate.stores import Store
from slicedrift.languages.typescript.nodes import declared_by, descendants
from slicedrift.languages.typescript.syntax import field, parts, text_of

_MOST_SIBLINGS = 20
_HOOK = re.compile(r"(void )?(?P<name>(before|after)(All|Each)?)\(")
_TEST = re.compile(r"(void )?(it|test)\b")
_HOOK_OR_TEST = re.compile(r"(void )?(before|after|it\b|test\b)")
_SUITE = re.compile(r"(void )?describe")
_NAME_NODES = ("identifier", "shorthand_property_identifier", "type_identifier")


def borrowed_setup(code: Codebase, store: Store, siblings: list[str]) -> GivenSetup | None:
    """From the first sibling that tests a projection in the same kind of store."""
    for path in siblings[:_MOST_SIBLINGS]:
        call = _call_of(code, path, f"{store.specification}.for")
        if call and (setup := _setup_around(code, path, call, store)):
            return setup
    return None


def _call_of(code: Codebase, path: str, function: str) -> Node | None:
    for statement in code.statements(path):
        for node in descendants(statement):
            if node.type == "call_expression" and text_of(field(node, "function")) == function:
                return node
    return None


def _setup_around(code: Codebase, path: str, call: Node, store: Store) -> GivenSetup | None:
    """The statement with the sibling's `.for(…)` and all that it needs, with our projection in place of its own."""
    option = _projection_option(call)
    given = _assigned_name(call)
    in_scope = _statements_in_scope(call)
    start = _statement_with(call, in_scope)
    if option is None or given is None or start is None:
        return None

    siblings_imports = imports_of(code, path)
    theirs = siblings_imports.get(text_of(field(option, "value")))

    def adapted(statement: Node) -> str:
        return _about_our_table(code, _adapted(statement, option, store), theirs, store)

    statements, free_names = _with_dependencies(start, in_scope, given, adapted)
    imports = {_ours(code, wanted, theirs, store) for name, wanted in siblings_imports.items() if name in free_names}
    imports |= {import_of(store.projection), *_hook_imports(statements)}
    statements.sort(key=lambda statement: statement.start_byte)
    return GivenSetup(_joined(list(map(adapted, statements))), imports, given)


def _ours(code: Codebase, wanted: Import, their_projection: Import | None, store: Store) -> Import:
    """What the sibling takes from its projection's file, such as `tableName`, comes from ours."""
    ours = store.projection
    is_there = ours.node is None or wanted.name in code.exports(ours.file)
    if their_projection and wanted.module == their_projection.module and is_there:
        return wanted._replace(module=import_of(ours).module)
    return wanted


def _about_our_table(code: Codebase, text: str, their_projection: Import | None, store: Store) -> str:
    """A hook may empty the sibling's table by its name."""
    if their_projection is None:
        return text
    theirs = SqlTable(code, Export(their_projection.name, their_projection.module.removeprefix("./"))).name
    ours = SqlTable(code, store.projection).name
    if not theirs or not ours:
        return text
    return re.sub(rf"""(?<=['". ]){re.escape(theirs)}(?=['"`;])""", ours, text)


def _projection_option(call: Node) -> Node | None:
    pairs = (node for node in descendants(call) if node.type == "pair")
    return next((pair for pair in pairs if text_of(field(pair, "key")) == "projection"), None)


def _assigned_name(call: Node) -> str | None:
    holder = call.parent
    target = holder and (holder.child_by_field_name("name") or holder.child_by_field_name("left"))
    if target is None:
        return None
    return text_of(target)


def _statements_in_scope(node: Node) -> list[Node]:
    """The statements of the file and of each suite around a node, outermost first. A hook counts as one."""
    ancestors: list[Node] = []
    while node.parent is not None:
        node = node.parent
        ancestors.append(node)
    statements: list[Node] = []
    for block in reversed(ancestors):
        if block.type == "expression_statement" and _HOOK_OR_TEST.match(text_of(block)):
            break
        if block.type in ("program", "statement_block"):
            statements += filter(_may_be_setup, parts(block))
    return statements


def _may_be_setup(statement: Node) -> bool:
    return statement.type != "import_statement" and not _SUITE.match(text_of(statement))


def _statement_with(call: Node, statements: list[Node]) -> Node | None:
    """The innermost one. None if that is a test, whose `given` is its own."""
    holders = [statement for statement in statements if statement.start_byte <= call.start_byte < statement.end_byte]
    if not holders or _TEST.match(text_of(holders[-1])):
        return None
    return holders[-1]


def _with_dependencies(
    start: Node, in_scope: list[Node], given: str, adapted: Callable[[Node], str]
) -> tuple[list[Node], set[str]]:
    """A statement, the declarations that it needs and their hooks. Also the names that these use and do not declare."""
    chosen = [start]
    used: set[str] = set()
    declared: set[str] = set()
    for statement in chosen:  # the list grows on the way
        declared |= declared_by(statement).keys()
        used |= _names_left_in(adapted(statement), statement)
        for other in in_scope:
            is_needed = not used.isdisjoint(declared_by(other)) or _is_hook_about(other, declared - {given})
            if is_needed and other not in chosen:
                chosen.append(other)
    return chosen, used - declared


def _names_left_in(adapted_text: str, statement: Node) -> set[str]:
    names = {text_of(node) for node in descendants(statement) if node.type in _NAME_NODES}
    return {name for name in names if re.search(rf"(?<![\w$]){re.escape(name)}\b", adapted_text)}


def _is_hook_about(statement: Node, names: set[str]) -> bool:
    return bool(_HOOK.match(text_of(statement))) and any(text_of(node) in names for node in descendants(statement))


def _hook_imports(statements: list[Node]) -> Iterator[Import]:
    for statement in statements:
        if hook := _HOOK.match(text_of(statement)):
            yield Import(hook["name"], "")


def _adapted(statement: Node, projection_option: Node, store: Store) -> str:
    """The statement without its indent, and about our projection."""
    ours = store.projection.name
    theirs = text_of(field(projection_option, "value"))
    text = re.sub(rf"\n[ \t]{{0,{statement.start_point.column}}}", "\n", text_of(statement))
    text = text.replace(text_of(projection_option), f"projection: {ours}").replace(theirs, ours)
    # Its type argument names the sibling's events.
    return re.sub(rf"({store.specification}(?:\.for)?)<[^;(=]*>", r"\1<any>", text)


def _joined(statements: list[str]) -> str:
    """With an empty line above each hook."""
    lines = []
    for text in statements:
        if _HOOK.match(text):
            lines.append("")
        lines.append(text)
    return "\n".join(lines).strip()
