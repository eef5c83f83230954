"""What the source declares, set beside the design. `explain` and the report's page both show this."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from slicedrift.core.declarations import DeclaredType, Handler, Role, Shape, SourceFile
from slicedrift.core.elements import Field
from slicedrift.core.model import Slice
from slicedrift.core.names import bare_title
from slicedrift.drift.source.board_index import NOUNS
from slicedrift.drift.source.compared import ComparedElement, ComparedSource, ComparedType
from slicedrift.drift.source.field_pairs import FieldPair, declared_type
from slicedrift.drift.source.flows import Flow
from slicedrift.drift.source.undesigned_errors import designed_texts

_VERBS = {"emit": "emits", "handle": "handles", "send": "sends"}


class SourceRow(NamedTuple):
    """One field or one message. A side that lacks it is empty."""

    part: str
    design: str
    source: str
    differs: bool = False


class SourceBlock(NamedTuple):
    """One declared type or one handler, with its rows."""

    title: str
    file: str | None
    line: int | None
    remark: str
    """What it was compared with, or why it was not."""
    rows: list[SourceRow]
    is_compared: bool = True
    """False where not all of it is held against the design."""


def blocks_of_slice(source: ComparedSource, slice_: Slice) -> Iterator[SourceBlock]:
    for element in source.elements_by_slice.get(slice_, ()):
        yield from blocks_of_element(element)
    flows = source.flows_by_slice.get(slice_, [])
    for handler in {id(handler): handler for flow in flows for handler in flow.handlers}.values():
        yield _handler_block(source, handler, [flow for flow in flows if handler in flow.handlers])
    if slice_.processors and all(flow.about for flow in flows):
        remark = "No reactor was found, so its trigger and its command are not compared. It may poll a to-do list."
        yield SourceBlock("automation", None, None, remark, [], is_compared=False)


def blocks_of_element(element: ComparedElement) -> list[SourceBlock]:
    """One for each of its types, or one that says why it has none."""
    if element.types:
        return [_type_block(element, type_) for type_ in element.types]
    title = f"{NOUNS[element.own.kind]} {element.own.element.title}"
    remark = f"No type was found: {element.unseen or 'none has its name'}."
    return [SourceBlock(title, None, None, remark, [], is_compared=False)]


def blocks_in_file(source: ComparedSource, file: SourceFile) -> list[SourceBlock]:
    """In the order of their lines. A type that is no message is left out, unless it is an element's."""
    compared = [(element, type_) for element in source.elements for type_ in element.types]
    blocks = [_type_block(element, type_) for element, type_ in compared if type_.declared.file == file.path]
    blocks += [_unmatched_block(type_) for type_ in file.types if type_.is_message and not source.is_matched(type_)]
    for handler in source.code.handlers:
        if handler.file == file.path:
            blocks.append(_handler_block(source, handler, [flow for flow in source.flows if handler in flow.handlers]))
    return sorted(blocks, key=lambda block: block.line or 0)


def _type_block(element: ComparedElement, type_: ComparedType) -> SourceBlock:
    own, declared = element.own, type_.declared
    remark = f"The {own.in_words} of the slice '{bare_title(own.slice.title)}'."
    if type_.fields is None:
        remark += " Its type cannot be followed, so its fields are not compared."
    elif declared.is_ignored:
        remark += " It is marked `slicedrift-ignore`."
    rows = [_field_row(pair, declared.is_ignored) for pair in type_.fields or ()]
    title = f"{NOUNS[own.kind]} {declared.name}"
    return SourceBlock(title, declared.file, declared.line, remark, rows, type_.fields is not None)


def _unmatched_block(declared: DeclaredType) -> SourceBlock:
    fields: Mapping[str, Shape] | None = declared.shape.whole_fields
    remark = "It is compared with no element."
    if fields is None:
        remark += " Its type cannot be followed."
    rows = [SourceRow("field", "", _declared_field(name, shape)) for name, shape in (fields or {}).items()]
    title = f"{NOUNS[declared.kind] if declared.kind else 'message'} {declared.name}"
    return SourceBlock(title, declared.file, declared.line, remark, rows, is_compared=False)


def _field_row(pair: FieldPair, is_ignored: bool) -> SourceRow:
    design = _designed_field(pair.above, pair.designed) if pair.designed else ""
    source = "" if pair.shape is None else _declared_field(pair.path, pair.shape)
    return SourceRow("field", design, source, differs=pair.rule is not None and not is_ignored)


def _designed_field(above: str, field: Field) -> str:
    is_list_of = field.is_list and field.type.lower() != "list"
    return f"{above}{field.name}: {field.type or 'any'}{'[]' if is_list_of else ''}"


def _declared_field(path: str, shape: Shape) -> str:
    return f"{path}{'?' if shape.optional else ''}: {declared_type(shape)}"


def _handler_block(source: ComparedSource, handler: Handler, flows: list[Flow]) -> SourceBlock:
    title = f"{handler.role} {handler.name}".strip()
    if handler.role is Role.DECIDER and handler.inputs:
        title = f"{handler.role} of {handler.inputs[0]}"
    unread = handler.unread_inputs or handler.unread_outputs
    unread = unread or next((flow.unread[1] for flow in flows if flow.unread and flow.unread[0] is handler), None)
    if flows:
        remark = f"Of the slice '{bare_title(flows[0].slice.title)}'."
        rows = [row for flow in flows for row in _message_rows(flow, handler)]
    else:
        remark = "It is compared with nothing on the board."
        rows = _rows_of_the_code_alone(handler)
    designed = designed_texts(source, flows[0].slice, handler.refusals) if flows else {}
    rows += [SourceRow("throws", designed.get(refusal, ""), refusal.texts[0]) for refusal in handler.refusals]
    if unread:
        remark += f" It may have more messages: {unread}."
    if handler.unread_refusals:
        remark += f" It may have more refusals: {handler.unread_refusals}."
    return SourceBlock(title, handler.file, handler.line, remark, rows, is_compared=bool(flows) and not unread)


def _message_rows(flow: Flow, handler: Handler) -> Iterator[SourceRow]:
    for pair in flow.messages:
        if pair.handler is handler or pair.name is None:
            is_on_one_side = pair.name is None or not pair.key
            differs = not handler.is_ignored and (pair.rule is not None or (is_on_one_side and not flow.unread))
            yield SourceRow(_VERBS[flow.verb], pair.title or "", pair.name or "", differs)


def _rows_of_the_code_alone(handler: Handler) -> list[SourceRow]:
    if handler.role is Role.DECIDER:
        return [SourceRow("emits", "", name) for name in handler.outputs]
    handled = [SourceRow("handles", "", name) for name in handler.inputs]
    return handled + [SourceRow("sends", "", name) for name in handler.outputs]
