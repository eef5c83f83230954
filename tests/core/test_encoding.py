"""Bytes to text, and back."""

import pytest

from slicedrift.core.encoding import decode, encode_like, read_as_text
from slicedrift.core.errors import BrokenFile

TEXT = "it('é 🎬');\r\nnext\n"


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["no BOM", "BOM"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_file_is_read_and_written_back_as_it_was_saved(encoding, mark):
    saved = (mark + TEXT).encode(encoding)
    assert (decode(saved), read_as_text(saved)) == (TEXT, "it('é 🎬');\nnext\n")
    assert encode_like(saved, TEXT + "more") == (mark + TEXT + "more").encode(encoding)


@pytest.mark.parametrize(
    "saved, cause",
    [("a\nb\né\n".encode("latin-1"), "UTF-8"), ("\ufeffa\nb\nc".encode("utf-16-le")[:-1], "UTF-16")],
)
def test_bytes_that_are_no_text_are_named_with_their_line(saved, cause):
    with pytest.raises(BrokenFile) as raised:
        decode(saved)
    assert cause in raised.value.cause and raised.value.line == 3
