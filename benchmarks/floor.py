"""The least that any such tool must do: start Python with typer, parse tests and source, and load the designs.

It uses one core. With a test file as its argument, it parses that file alone and loads only the index.
"""

import sys
from pathlib import Path

import orjson
import tree_sitter_typescript
import typer  # noqa: F401
from tree_sitter import Language, Parser

named = [Path(name) for name in sys.argv[1:]]
parser = Parser(Language(tree_sitter_typescript.language_typescript()))
for file in named or Path("src").rglob("*.ts"):
    parser.parse(file.read_bytes())
for file in Path(".slices").glob("index.json" if named else "**/*.json"):
    orjson.loads(file.read_bytes())
