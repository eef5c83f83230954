"""The findings that need no spec and no test: about elements, fields and flows."""

from collections.abc import Iterator

from slicedrift.core.declarations import DeclaredType, Handler
from slicedrift.core.findings import Finding
from slicedrift.core.model import Slice, State
from slicedrift.core.names import name_key
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.drift.source.board_index import NOUNS, OwnElement
from slicedrift.drift.source.code_index import Use
from slicedrift.drift.source.compared import ComparedElement, ComparedSource
from slicedrift.drift.source.field_pairs import FieldPair, declared_type, designed_type
from slicedrift.drift.source.flows import Flow, MessagePair

_VERBS = {"emit": "emits", "handle": "handles", "send": "sends"}
_COMPARE_IT_YOURSELF = "Compare it with the design yourself."


def at(code: DeclaredType | Handler, slice_: Slice | None, finding: Finding) -> Finding:
    finding = finding._replace(file=code.file, line=code.line)
    return finding.about(slice_) if slice_ else finding


def subject_of(own: OwnElement) -> str:
    return f"{NOUNS[own.kind]} {own.key}"


def about_broken_files(source: ComparedSource) -> Iterator[Finding]:
    for file in source.code.broken_files:
        assert file.broken is not None
        finding = Finding(
            "unreadable-source",
            f"{file.path} cannot be read, so what it declares is not compared: {file.broken.cause}.",
            file.broken.advice,
            file=file.path,
            line=file.broken.line,
            subject=file.path,
            traceback=file.broken.traceback,
        )
        slice_ = source.places.slice_of(file.path)
        if slice_ is None:
            yield finding
        elif slice_.state is State.DESIGNED:
            yield finding.about(slice_)


# Elements


def about_an_element_with_no_type(element: ComparedElement) -> Finding | None:
    own = element.own
    if element.unseen and (own.slice.is_built or element.handlers):
        return not_found(own, element.unseen)
    if not own.slice.is_built:
        return not_found(own, "no type has its name") if element.handlers else None
    problem = f"The {own.in_words} is declared nowhere in the source, though its slice is {own.slice.status}."
    if own.slice.is_asked_for:
        problem = f"The {own.in_words} is declared nowhere in the source."
    advice = "Implement it, or change the slice's status on the board."
    if element.handlers:
        advice = f"Declare a type for it in {element.handlers[0].file}, so that its fields can be compared."
    finding = Finding("unimplemented-element", problem, advice, file=own.slice.file, subject=subject_of(own))
    return finding.about(own.slice)


def not_found(own: OwnElement, reason: str) -> Finding:
    problem = f"The fields of the {own.in_words} are not compared: {reason}."
    finding = Finding("unreadable-source", problem, _COMPARE_IT_YOURSELF, file=own.slice.file, subject=subject_of(own))
    return finding.about(own.slice)


def about_an_undesigned_message(source: ComparedSource, uses: list[Use]) -> Finding | None:
    """`uses` are all those of one declared message that the model lacks."""
    if source.board.model.has_unread_elements or any(use.handler.is_ignored for use in uses):
        return None
    use = min(uses, key=lambda use: (not use.is_output, source.slice_of(use.handler) is None))
    slice_ = source.slice_of(use.handler)
    if _may_be_in_a_stub(source, slice_):
        return None
    messages = source.code.messages[use.name]
    declared = next((message for message in messages if message.file == use.handler.file), messages[0])
    if declared.is_ignored:
        return None
    finding = Finding(
        "undesigned-element",
        f"The {NOUNS[use.kind]} {use.name} is nowhere in the model, and the {use.handler.role} in "
        f"{use.handler.file} {_what_it_does(use)} it.",
        "Add it to the board, or remove it from the code.",
        subject=f"{NOUNS[use.kind]} {name_key(use.name)}",
    )
    return at(declared, slice_, finding)


def _may_be_in_a_stub(source: ComparedSource, slice_: Slice | None) -> bool:
    """A stub, and a slice that only an index lists, do not say which elements they have."""
    if slice_:
        return slice_.state is not State.DESIGNED
    return source.board.has_stubs


def _what_it_does(use: Use) -> str:
    if not use.is_output:
        return "handles"
    return "emits" if NOUNS[use.kind] == "event" else "sends"


# Fields


def about_a_type_that_cannot_be_followed(own: OwnElement, declared: DeclaredType) -> Finding:
    finding = Finding(
        "unreadable-source",
        f"The type of {declared.name} cannot be followed, so its fields are not compared with the {own.in_words}.",
        "Declare its fields in the project, or compare them yourself.",
        subject=subject_of(own),
    )
    return at(declared, own.slice, finding)


def about_a_field(own: OwnElement, declared: DeclaredType, pair: FieldPair) -> Finding:
    assert pair.rule is not None
    if pair.designed is None:
        problem = f"{declared.name} declares the field {pair.path}, which the {own.in_words} lacks in the design."
        advice = "Add it to the board, or remove it from the type."
    elif pair.shape is None:
        problem = (
            f"The {own.in_words} has the field {pair.path} in the design, and {declared.name} does not declare it."
        )
        advice = "Add it to the type, or remove it from the board."
    else:
        problem = (
            f"The field {pair.path} of the {own.in_words} is {designed_type(pair.designed)} in the design, "
            f"and {declared_type(pair.shape)} in the source."
        )
        advice = "Correct the type in the code, or on the board."
    subject = f"{subject_of(own)} {'.'.join(map(name_key, pair.path.split('.')))}"
    return at(declared, own.slice, Finding(pair.rule, problem, advice, subject=subject))


# Flows


def _handler_in_words(flow: Flow, handler: Handler) -> str:
    return f"The {handler.role} of '{flow.about}'" if flow.about else f"The {handler.role}"


def subject_of_flow(flow: Flow) -> str:
    return f"{flow.handlers[0].role} {name_key(flow.about)} {flow.verb}"


def about_an_unread_flow(flow: Flow, handler: Handler, reason: str) -> Finding:
    problem = f"{_handler_in_words(flow, handler)} may {flow.verb} more {NOUNS[flow.kind]}s than were read: {reason}."
    return at(
        handler, flow.slice, Finding("unreadable-source", problem, _COMPARE_IT_YOURSELF, subject=subject_of_flow(flow))
    )


def about_a_message(flow: Flow, pair: MessagePair) -> Finding:
    assert pair.rule is not None
    who = _handler_in_words(flow, pair.handler)
    if pair.name is None:
        problem = f"{who} does not {flow.verb} the {NOUNS[flow.kind]} '{pair.title}', which the board connects to it."
        advice = f"{flow.verb.capitalize()} it in the code, or remove the connection from the board."
    else:
        how = "the board does not connect to it" if pair.key else "is nowhere in the model"
        problem = f"{who} {_VERBS[flow.verb]} {pair.name}, which {how}."
        advice = "Draw the connection on the board, or take it out of the code."
    subject = f"{subject_of_flow(flow)} {pair.key or name_key(pair.name or '')}"
    return at(pair.handler, flow.slice, Finding(pair.rule, problem, advice, subject=subject))


# Aliases


def about_aliases_of_another_kind(source: ComparedSource) -> Iterator[Finding]:
    for alias, title in source.board.model.aliased_titles.items():
        kinds = source.code.kinds_in_the_code(alias)
        if kinds and not any(source.board.key_for(kind, title) for kind in kinds):
            noun = NOUNS[min(kinds)]
            problem = f"The alias of the {noun} {alias} names '{title}', which is no {noun}."
            yield Finding("stale-pin", problem, "Correct it, or remove it.", file=SETTINGS_FILE, subject=alias)
