"""Adding to a test file keeps its bytes."""

import pytest

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.editing import TestText as Text
from slicedrift.codegen.style import Import, detect_style
from slicedrift.project.opening import Overrides
from slicedrift.workspace import open_projects

PATH = "src/a.test.ts"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("bom", ["", "\ufeff"], ids=["plain", "bom"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_the_encoding_the_bom_and_the_line_ends_stay(project, encoding, bom, newline):
    def encoded(text):
        return (bom + text.replace("\n", newline)).encode(encoding)

    old = "const a = 'déjà';\nconst b = 2;"
    project.write(PATH, encoded(old))
    code = Codebase(open_projects([project.root], Overrides())[0])
    style = detect_style(code, [PATH], [])
    text = Text(code, PATH)
    text.add_imports(style, [Import("x", "y")])
    text.add_suite(style, [], "née", [(None, "x();")])
    assert text.after == encoded(f"import {{ x }} from 'y';\n{old}\n\ndescribe('née', () => {{\n  x();\n}});\n")
