"""All that the search is told about a decider."""

from typing import Any, NamedTuple

from slicedrift.commands.cover import specs
from slicedrift.commands.cover.constants import constants
from slicedrift.commands.cover.coverage import Coverage
from slicedrift.commands.cover.deciders import Decider
from slicedrift.commands.cover.searcher import Searcher
from slicedrift.commands.cover.vocabulary import Vocabulary
from slicedrift.commands.cover.worktree import Worktree
from slicedrift.drift.judgement import Judgement
from slicedrift.toolchain.codebase import Codebase


class Workshop(NamedTuple):
    """What all deciders of a run share."""

    code: Codebase
    judgement: Judgement
    words: Vocabulary
    searcher: Searcher
    worktree: Worktree
    seed: int
    reached: set[str]
    """The blocks that the kept tests reach."""


class Brief(NamedTuple):
    json: dict[str, Any]
    seeds: list[specs.Seed]


def brief_for(shop: Workshop, cast: list[Decider], coverage: Coverage) -> Brief:
    """The first of the cast is the target. The others help to make its histories."""
    decider, words, names = cast[0], shop.words, shop.searcher.names
    types = [name for one in cast for name in words.commands[one] + words.events[one] if name in words.messages]
    plain = words.plain(list(dict.fromkeys(types)), decider)
    seeds = specs.seeds(words, plain, decider, shop.judgement.verdicts)
    numbers, texts = constants(shop.code, decider.files, shop.seed)
    told = [
        [specs.message_for(words, plain, step.name, step) for step in one.given + one.when[:1]]
        for one in decider.scenarios
        if all(step.name in plain for step in one.given + one.when)
    ]
    json = {
        "target": names[decider],
        "cast": {names[one]: {"commands": words.commands[one], "events": words.events[one]} for one in cast},
        "seed": shop.seed,
        "shapes": words.shapes(list(plain)),
        "plain": plain,
        "numbers": numbers,
        "texts": [text for text in texts if text not in words.messages],
        "scenarios": [{"given": messages[:-1], "when": messages[-1]} for messages in told],
        "specs": [{"given": seed.given, "when": seed.when, "blanks": seed.blanks} for seed in seeds],
        "missedLines": {str(shop.code.project.root / path): coverage.missed_lines(path) for path in decider.files},
    }
    return Brief(json, seeds)
