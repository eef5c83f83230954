"""The rules about source, and those of `breaking`. Each is a name, a severity, a meaning, an example and a fix."""

from slicedrift.core.findings import Severity

SOURCE_RULES = (
    (
        "undesigned-element",
        Severity.WARNING,
        "The source declares a command or event, and emits or handles it, but it is nowhere in the model.",
        "A decider emits BikeLocked, and no slice has that event.",
        "Add the element to the board, or remove it from the code.",
    ),
    (
        "unimplemented-element",
        Severity.WARNING,
        "A slice is Done or Review, and its command, event or read model is declared nowhere.",
        "Rent Bike is Done, and no file has a type for the command Rent Bike.",
        "Declare its type, or change the slice's status on the board.",
    ),
    (
        "undesigned-field",
        Severity.WARNING,
        "A declared type has a field that its element lacks. A read model's own key and timestamps are free.",
        "The type BikeRented has the field coupon, and the event Bike rented does not.",
        "Add the field to the element, or remove it from the type.",
    ),
    (
        "unimplemented-field",
        Severity.WARNING,
        "A declared type lacks a field of its element. Technical fields, and a command's generated ones, are free.",
        "The command Rent Bike has the field hours, and its type does not.",
        "Add the field to the type, or remove it from the element.",
    ),
    (
        "declared-type",
        Severity.WARNING,
        "A field is of another family (text, number, boolean, list) in the source than in the design.",
        "The field fee is a Decimal on the board, and a string in the type BikeRented.",
        "Correct the type in the code, or on the board.",
    ),
    (
        "undesigned-flow",
        Severity.WARNING,
        "The code emits, handles or sends a message that the board does not connect there.",
        "A projection's canHandle has DepositHeld, and no arrow leads from that event to its read model.",
        "Draw the arrow on the board, or take the message out of the code.",
    ),
    (
        "unimplemented-flow",
        Severity.WARNING,
        "A decider, projection or reactor leaves out a connection that the board has.",
        "Bike rented leads to Available Bikes, and the projection's canHandle lacks it.",
        "Emit, handle or send the message in the code, or remove the arrow from the board.",
    ),
    (
        "undesigned-error",
        Severity.WARNING,
        "A decider can refuse with a text that no spec and no test names, and has more refusals than error specs.",
        "`decide` throws 'A day at most', and the slice's only error spec is 'Too short'.",
        "Add a spec for the rule to the board. `slicedrift cover` can find a test for it.",
    ),
    (
        "likely-rename",
        Severity.WARNING,
        "An element, a field or a slice is only in the model, and a look-alike only in the code. "
        "The findings that follow from it are shown under it.",
        "The board has Bike rented. The slice's decider emits BikeHired, with the same fields.",
        "Use one name on both sides. A stored event cannot be renamed: list its name under `[aliases]`.",
    ),
    (
        "unreadable-source",
        Severity.NOTE,
        "A type, a flow or a file of the source cannot be followed, so it is not compared.",
        "A command's data is `import('some-package').Order`.",
        "Declare the type in the project, or compare it yourself.",
    ),
)

BREAKING_RULES = (
    (
        "event-removed",
        Severity.ERROR,
        "An event type is gone or renamed, so its stored events are no longer read.",
        "`Event<'BikeRented', …>` has become `Event<'BikeHired', …>`.",
        "Keep the old `type`, or add an upcaster for it.",
    ),
    (
        "field-now-required",
        Severity.ERROR,
        "An event has a required field that stored events may lack: it is new, renamed or no longer optional.",
        "BikeRented has gained `coupon: string`.",
        "Make the field optional, or add an upcaster that fills it in.",
    ),
    (
        "field-type-changed",
        Severity.ERROR,
        "A field of an event is of another family now, or a union of literals has lost a member. "
        "It is only a warning where any text or number was allowed, and now only some are.",
        "The field fee was a number, and is a string.",
        "Keep allowing the old values, or add an upcaster that converts them.",
    ),
    (
        "field-removed",
        Severity.WARNING,
        "An event has lost a field, so that data of its stored events is no longer read.",
        "BikeRented no longer has the field fee.",
        "Make sure that no projection needs it in a replay.",
    ),
)
