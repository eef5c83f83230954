"""Python that is easy to evaluate wrongly. Each piece leaves its result in `value`."""

PRELUDE = """
import contextlib, copy, functools, random
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from enum import Enum, StrEnum, auto
from typing import Any

from eventsourcing.dcb.gwt import given
from eventsourcing.domain import TaggedEvent
from eventsourcing.pydantic import Decision, Selector, Slice
from pydantic import BaseModel, field_validator

size = 3

class Noted(Decision):
    value: Any

class Rest(Slice):
    def __init__(self): pass
    def consistency_boundary(self): return Selector()

class Colour(Enum):
    RED = "red"

class Shape(StrEnum):
    ROUND = auto()

class Shout(BaseModel):
    text: str
    times: int = 1
    @field_validator("text")
    @classmethod
    def loud(cls, text): return text.upper()

@dataclass(frozen=True)
class Trimmed:
    text: str
    times: int = 1
    def __post_init__(self): object.__setattr__(self, "text", self.text.strip())

@dataclass
class Box:
    width: int
    height: int = 1

@dataclass
class Square:
    side: int
    area: int = 0
    def __post_init__(self): self.area = self.side * self.side

@dataclass
class Late:
    first: int = field(kw_only=True, default=0)
    second: int = 0

class Tray(BaseModel):
    items: list[int]
    label: str = "tray"

class Dial:
    def __init__(self): self._level = 0
    @property
    def level(self): return self._level
    @level.setter
    def level(self, level): self._level = min(level, 10)

class First:
    def names(self): return ["first"]
class Left(First):
    def names(self): return ["left", *super().names()]
class Right(First):
    def names(self): return ["right", *super().names()]
class Both(Left, Right): pass

def noted(value): return TaggedEvent(decision=Noted(value=value), tags=[])
def padded(size, width=size): return [size, width]
def twice(function): return lambda: function() * 2
@twice
def doubled(): return 2
def remember(item, seen=[]):
    seen.append(item)
    return seen
@functools.cache
def shared(): return []
def checked(number):
    if number < 0: raise ValueError
    return number
def rebuilt(number):
    try:
        return checked(number)
    except ValueError:
        return 0
def tidied(items):
    try:
        return items
    finally:
        items.append(2)
def fail(): raise ValueError
def numbers(into):
    yield 1
    into.append(2)
"""

KNOWN = [
    "value = [-7 // 2, -7 % 3, 7 / 2, 0x1F, 1_000, 1e3, 00]",
    r"""value = ["a\tb\x41é", r"a\n", f"{{{size}}}", "a" 'b', f"{None} {True} {1.0}"]""",
    "value = [0 or 'a', [] and 1, not '', 1 if {} else 2]",
    "value = padded(9)",
    "value = Both().names()",
    "a = [1]; b = a; b += [2]; value = a",
    "a = (1,); b = a; b += (2,); value = [a, b]",
    "a = tuple([1]); b = a; b += (2,); b += (3,); c = b; c += (4,); value = [a, b]",
    "a = [1, 2, 3, 4]; value = [a[1:], a[:-1], a[::2], a[::-1], 'abc'[:2]]",
    "a, b = 1, 2; a, b = b, a; value = [a, b]",
    "a = b = [1]; a.append(2); value = b",
    "n = 1; value = [[n for n in range(3)], n]",
    "a = [1, 2]\nfor n in a:\n    if n == 1:\n        a.append(3)\n    value = n",
    "a = {'x': 1}; b = dict(a, y=2); a['z'] = 3; value = b",
    "a = Box(1); b = copy.copy(a); a.width = 2; value = b",
    "value = replace(Square(2), side=3)",
    "value = Trimmed(' a ')",
    "a = Box(1); setattr(a, 'width', 2); value = a",
    "def add(n):\n    n + 1\nvalue = add(1)",
    "value = [Colour.RED, Colour.RED.value, Colour('red')]",
    "value = f'{date(2026, 1, 2)} {Decimal(\"1.50\")}'",
    "value = datetime(2026, 1, 2, 3, tzinfo=UTC)",
    "value = Shout(text='a')",
    "value = str(Decimal(0.1))",
    "value = Late(5)",
    "a = [1]; tray = Tray(items=a); a.append(2); value = tray",
    "value = Tray(items=[1]).model_copy(update={'label': 'x'})",
    "value = tidied([1])",
    "value = [pair for pair in zip(['a'.upper()], [1, 2])]",
    "a = [1]; b = a.copy(); b.append(2); value = a",
    "a = [1, 2]; a.insert(-1, 3); value = a",
    "a = {'x': 1}; value = [a.get('y', 2), {**a, 'x': 3}]",
    "value = [n for pair in [(1, 2), (3,)] for n in pair]",
    "value = 0\nwhile value < 5:\n    value += 2",
    "value = [True == 1, None is None, 'a' != 'b']",
    "a = (1,); b = [*a]; b += [2]; value = [a, b]",
    "remember(1); value = remember(2)",
]

UNKNOWN = [
    "a = [1, 2]; del a[0]; value = a",
    "a = {'x': 1, 'y': 2}; del a['x']; value = a",
    "a = [1, 2]; a.pop(); value = a",
    "a = [2, 1]; a.sort(); value = a",
    "a = [1, 2]; random.shuffle(a); value = a",
    "a = [1, 2]; add = a.append; add(3); value = a",
    "a = [1]; list(map(a.append, [2])); value = a",
    "a = [Box(1)]; a[random.randrange(1)].width = 2; value = a",
    "a = {'x': [1]}; a[random.choice('x')].append(2); value = a",
    "a = Box(1); b = a if random.random() < 2 else None; b.width = 2; value = a",
    "a = []; list(numbers(a)); value = a",
    "value = [n for n in {'b', 'a', 'c'}]",
    "value = list({3, 1, 2})",
    "value = 1\ntry:\n    fail()\n    value = 2\nexcept ValueError:\n    pass",
    "value = 1\nmatch 2:\n    case value:\n        pass",
    "value = 1\ndef change():\n    nonlocal value\n    value = 2\nchange()",
    "value = doubled()",
    "value = date(2026, 1, 2) + timedelta(days=1)",
    'value = f"{datetime(2026, 1, 2, 3)}"',
    'value = f"{Colour.RED}"',
    'value = f"{size:03}"',
    "value = Shape.ROUND",
    "shared().append(1); value = shared()",
    "value = rebuilt(-1)",
    "dial = Dial(); dial.level = 99; value = dial.level",
    "value = 1\nwith contextlib.suppress(ValueError):\n    fail()\n    value = 2",
    "once = (n for n in [1, 2]); list(once); value = list(once)",
    "a = [1]; late = (n for n in a); a.append(2); value = list(late)",
    "a = {'x': 1}; a.update(y=2); value = a",
    "a = {'x': 1}; b = a; b |= {'y': 2}; value = a",
    "a = [1, 2]; a[:1] = [3, 4]; value = a",
    "first, *value = [1, 2, 3]",
    "a = [1]; b = [a]; b[0] *= 2; value = a",
    "[value := n for n in [1, 2]]",
    "a = Box(1); vars(a)['width'] = 2; value = a",
    "a = Box(1); a.__dict__['width'] = 2; value = a",
    "a = []\nfor item in random.sample([a], 1):\n    item.append(1)\nvalue = a",
]
