"""A project whose every piece of text tries to be something else."""

import json

from tests.support.cinema import BOOK_TEST, book, book_design, deciders, refusal

TEXT = "<script>alert(1)</script> a|b %0A::error::x \x1b[31m\n::warning::y \ud800 [l](http://x) @all ]]> `c` ##[error]"


def fill(project):
    project.model(book_design(refusal("s1", f"spec {TEXT}"), context="Box Office"))
    test = f"it({json.dumps(TEXT)}, () => given([]).when({book()}).thenThrows((e) => e.code === {json.dumps('E ' + TEXT[::-1])}));"
    given = "{ type: 'ScreeningPlanned', data: { screeningId: " + json.dumps(TEXT) + " } }"
    project.write(BOOK_TEST, deciders(test.replace("given([])", f"given([{given}])")))
    project.write(
        ".slices/x/y/slice.json",
        {"id": TEXT, "title": TEXT, "context": TEXT, "status": "Done", "specifications": [refusal("s", "t")]},
    )
    return project
