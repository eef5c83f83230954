"""What a rule finds, before it is a finding."""

from typing import NamedTuple

from slicedrift.languages.typescript.symbols import Code


class Flaw(NamedTuple):
    rule: str
    at: Code
    problem: str
    subject: str = ""
    is_mild: bool = False
    """An error elsewhere, and only a warning here."""
