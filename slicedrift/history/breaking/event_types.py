"""The event types that a project's source declares at one moment."""

from collections.abc import Sequence

from slicedrift.core.declarations import DeclaredType, Role, SourceFile, Upcaster
from slicedrift.core.grouping import grouped
from slicedrift.core.model import Model
from slicedrift.core.names import short_key
from slicedrift.core.steps import Kind


class EventTypes:
    """The declared messages, and which of them are events."""

    def __init__(self, files: Sequence[SourceFile], model: Model) -> None:
        self._model = model
        self.files = {file.path: file for file in files}
        messages = (type_ for file in files for type_ in file.types if type_.is_message)
        self.messages = grouped((one for one in messages if one.kind is not Kind.COMMAND), lambda one: [one.name])
        """All that may be events, by their stored name."""
        self.upcasters = {upcaster for file in files for upcaster in file.upcasters}
        handlers = [handler for file in files for handler in file.handlers]
        self._used_as_events = {name for one in handlers if one.role is Role.DECIDER for name in one.outputs}
        self._used_as_events |= {name for one in handlers if one.role is not Role.DECIDER for name in one.inputs}

    @property
    def events(self) -> list[DeclaredType]:
        return [message for same in self.messages.values() for message in same if self._is_event(message)]

    def _is_event(self, message: DeclaredType) -> bool:
        """A type that does not say so is one by its use, by the board, or by its own or its file's name."""
        if message.kind is Kind.EVENT or message.name in self._used_as_events:
            return True
        designed = self._model.elements.find(message.name) + self._model.dependencies.find(message.name)
        if designed:
            return any(element.kind is Kind.EVENT for element, _ in designed)
        return message.type_name.endswith("Event") or "event" in "/".join(message.file.split("/")[-2:]).lower()

    def upcasters_of(self, name: str) -> set[Upcaster]:
        return {upcaster for upcaster in self.upcasters if short_key(upcaster.event) == short_key(name)}

    def broken_file_with(self, name: str) -> SourceFile | None:
        return next((file for file in self.files.values() if file.may_declare_unread(short_key(name))), None)
