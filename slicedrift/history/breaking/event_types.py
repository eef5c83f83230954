"""The event types that the source declares at one moment."""

from collections.abc import Iterable

from slicedrift.core.declarations import DeclaredType, Handler, Role, SourceFile, Upcaster
from slicedrift.core.grouping import grouped
from slicedrift.core.names import short_key
from slicedrift.core.steps import Kind
from slicedrift.history.breaking.source_of_a_run import Package


class EventTypes:
    """The declared messages, and which of them are events."""

    def __init__(self, packages: Iterable[Package]) -> None:
        packages = list(packages)
        self._models = [package.model for package in packages]
        self.files = {file.path: file for package in packages for file in package.files}
        files = self.files.values()
        messages = (type_ for file in files for type_ in file.types if type_.is_message)
        self.messages = grouped((one for one in messages if one.kind is not Kind.COMMAND), lambda one: [one.name])
        """All that may be events, by their stored name."""
        self.unread_events = [type_ for file in files for type_ in file.types if type_.is_unread_event]
        self.upcasters = {upcaster for file in files for upcaster in file.upcasters}
        handlers = [handler for file in files for handler in file.handlers]
        self.users = grouped(handlers, _events_of)
        """The handlers that emit or handle each event, by its stored name."""
        self._used_as_commands = {name for handler in handlers for name in _commands_of(handler)}

    @property
    def events(self) -> list[DeclaredType]:
        return [message for same in self.messages.values() for message in same if self._is_event(message)]

    def _is_event(self, message: DeclaredType) -> bool:
        """A type that does not say so is one by its use, by the board, or by its own or its file's name."""
        if message.kind is Kind.EVENT or message.name in self.users:
            return True
        if designed := self._designed_kinds(message.name):
            return Kind.EVENT in designed
        if message.type_name.endswith("Event"):
            return True
        if message.type_name.endswith("Command") or message.name in self._used_as_commands or message.may_be_any_data:
            return False
        return "event" in "/".join(message.file.split("/")[-2:]).lower()

    def _designed_kinds(self, name: str) -> set[Kind | None]:
        found = (model.elements.find(name) + model.dependencies.find(name) for model in self._models)
        return {element.kind for elements in found for element, _ in elements}

    def upcasters_of(self, name: str) -> set[Upcaster]:
        return {upcaster for upcaster in self.upcasters if short_key(upcaster.event) == short_key(name)}

    def broken_file_with(self, name: str) -> SourceFile | None:
        return next((file for file in self.files.values() if file.may_declare_unread(short_key(name))), None)

    def unseen_names_in(self, path: str) -> frozenset[str]:
        return self.files[path].unseen_names if path in self.files else frozenset()


def _events_of(handler: Handler) -> tuple[str, ...]:
    return handler.outputs if handler.role is Role.DECIDER else handler.inputs


def _commands_of(handler: Handler) -> tuple[str, ...]:
    return handler.inputs if handler.role is Role.DECIDER else handler.outputs
