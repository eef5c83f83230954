"""`floor.py` for another language: parses each of its files and loads each design, on one core, and does no more."""

import sys
from importlib import import_module
from pathlib import Path

import orjson
import tree_sitter
import typer  # noqa: F401  (its start-up time is part of the floor)

SUFFIXES = {"java": "java", "kotlin": "kt", "python": "py"}

language = sys.argv[1].lower()
parser = tree_sitter.Parser(tree_sitter.Language(import_module(f"tree_sitter_{language}").language()))
for folder in ("src", "tests"):
    for file in Path(folder).glob(f"**/*.{SUFFIXES[language]}"):
        parser.parse(file.read_bytes())
for design in Path(".slices").glob("**/*.json"):
    orjson.loads(design.read_bytes())
