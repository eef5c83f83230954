"""What a rule finds, before it is a finding."""

from typing import NamedTuple

from slicedrift.languages.typescript.symbols import SourceNode


class Flaw(NamedTuple):
    """One thing that is wrong with a test, at the code where it shows. That may be in a helper."""

    rule: str
    at: SourceNode
    problem: str
    subject: str = ""
    is_mild: bool = False
    """An error elsewhere, and only a warning here."""
