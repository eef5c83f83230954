"""What the inspection of a model's file says, without a model."""

import pytest

from slicedrift.codegen.review.python import inspect_python
from slicedrift.codegen.review.used_code import possible_values
from slicedrift.languages.typescript.nodes import arguments_of, descendants
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.languages.typescript.symbols import NameResolver
from slicedrift.languages.typescript.syntax import text_of
from slicedrift.project.disk_files import DiskFiles

FEE = "def fee(hours):\n    return hours * 3\n"
TEST = "from fee import fee\ndef test_fee():\n    assert fee(1) == 3\n"


@pytest.mark.parametrize(
    ("source", "reply", "faults"),
    [
        (FEE, TEST, []),
        (FEE.encode("utf-16"), TEST, []),
        (FEE, TEST.replace("3", "COST"), [("COST is not defined", 3)]),
        (FEE, TEST.replace("import fee", "import *").replace("3", "COST"), []),
        (FEE, TEST.replace("import fee", "import fee, price"), [("fee has no price", 1)]),
        (FEE, TEST + "return\n", [("'return' outside function", 4)]),
    ],
    ids=["good", "UTF-16", "undefined", "star", "not in the module", "syntax"],
)
def test_python(project, source, reply, faults):
    project.model()
    project.write("src/fee.py", source)
    opened = project.check().judgements[0].project
    assert [(fault.text, fault.line) for fault in inspect_python(opened, "test_fee.py", reply).faults] == faults


@pytest.mark.parametrize(
    ("source", "values"),
    [
        ("const fill = (id) => use(id); fill('a'); fill('b');", ["'a'", "'b'"]),
        ("const fill = (id) => use(id); fill('a'); { const fill = () => 1; fill('b'); }", ["'a'"]),
        ("class Page { fill(id) { use(id); } } page.fill('a');", ["'a'"]),
        ("const B = 'b'; for (const { id } of [{ id: 'a' }, { id: B }]) use(id);", ["'a'", "'b'"]),
        ("[[1, 'a']].forEach(([n, id]) => use(id));", ["'a'"]),
    ],
)
def test_the_values_that_a_name_may_have(tmp_path, source, values):
    (tmp_path / "a.ts").write_text(source)
    resolver = NameResolver(SourceFiles(DiskFiles(tmp_path)))
    call = next(node for node in descendants(resolver.root("a.ts").node) if text_of(node) == "use(id)")
    assert [text_of(node) for node in possible_values(resolver, arguments_of(call)[0])] == values
