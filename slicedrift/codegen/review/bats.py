"""Inspecting a bats file."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from slicedrift.codegen.review.inspection import Case, Fault, Inspection, own_doubts, with_leading_comments
from slicedrift.toolchain.programs import CannotRun, run

_TEST = re.compile(r"""^[ \t]*@test[ \t]+(.*\S)[ \t]+\{(.*)$""", re.MULTILINE)
_CHECK = re.compile(
    r"(^|[;&{]\s*)(\[\[? .*\$|\(\(|test .*\$|(assert|refute)\w*|diff |cmp |run (-\d+|!))|\| *grep", re.MULTILINE
)
_FUNCTION = re.compile(r"^(?:function +)?([\w:-]+) *(?:\(\))?\s*\{(.*\}[ \t]*$|(?s:.*?)^\})", re.MULTILINE)
_LOAD = re.compile(r"""^[ \t]*(?:load|source|\.)[ \t]+["']?([^\s"';]+)""", re.MULTILINE)


def inspect_bats(root: Path, path: str, text: str, scripts: list[str]) -> Inspection:
    """`scripts` are the project's own."""
    lines, found = text.split("\n"), list(_TEST.finditer(text))
    starts = [text.count("\n", 0, match.start()) + 1 for match in found]
    firsts = [with_leading_comments(lines, start, start)[0] for start in starts]
    code = ["" if line.lstrip().startswith("#") else re.sub(r"""\s#[^"']*$""", "", line) for line in lines]
    shared, helpers = _outside_tests("\n".join(code))
    cases = []
    for match, first, start, end in zip(found, firsts, starts, [*firsts[1:], len(lines) + 1], strict=False):
        own = _FUNCTION.sub("", "\n".join([match[2], *code[start : end - 1]]))
        cases.append(Case(_title(match[1]), range(first, end), _with_helpers(f"{shared}\n{own}", helpers)))
    faults, unchecked = [*own_doubts(text), *_load_faults(root, path, text)], ""
    try:
        faults += _syntax_faults(text, len(cases))
    except CannotRun as reason:
        unchecked = str(reason)
    for case in cases:
        body = _in_effect(case.code)
        if not any(Path(script).name in body for script in scripts):
            faults.append(Fault("weak", "it uses none of the project's scripts", case.lines[0]))
        if not _CHECK.search(body):
            faults.append(Fault("weak", "it asserts nothing that could fail", case.lines[0]))
        unknown = [name for name in re.findall(r"(?m)^(?:assert|refute)\w*", body) if name not in helpers]
        if unknown and not re.search(r"(?m)^(load|source|\.|bats_load_library) ", body):
            faults.append(Fault("weak", f"{unknown[0]} is not defined", case.lines[0]))
        if re.search(r"^skip\b", body, re.MULTILINE):
            faults.append(Fault("weak", "it is skipped", case.lines[0]))
    return Inspection(text, cases, faults, unchecked)


def _title(written: str) -> str:
    if len(written) < 2 or written[0] != written[-1] or written[0] not in "\"'":
        return written
    return re.sub(r'\\([$"`\\])', r"\1", written[1:-1])


def _outside_tests(code: str) -> tuple[str, dict[str, str]]:
    """What runs for every test, and the body of each function."""
    helpers = {match[1]: match[2] for match in _FUNCTION.finditer(code)}
    top = _TEST.split(_FUNCTION.sub("", code))[0]
    return "\n".join([top, helpers.get("setup_file", ""), helpers.get("setup", "")]), helpers


def _with_helpers(code: str, helpers: dict[str, str]) -> str:
    parts = [code]
    for part in parts:
        words = set(re.findall(r"[\w:-]+", part))
        parts += [body for name, body in helpers.items() if name in words and body not in parts]
    return "\n".join(parts)


def _in_effect(code: str) -> str:
    """Without the lines that cannot fail, and the variables that nothing reads."""

    def is_idle(line: str) -> bool:
        assigned = re.fullmatch(r"""(\w+)=("[^"]*"|[^\s"]+)""", line)
        is_unread = assigned and not re.search(rf"\$\{{?{assigned[1]}\b", code)
        return bool(is_unread or re.search(r"^(\[|test |assert|refute).*\|\| *(true|:)$", line))

    return "\n".join(line for line in map(str.strip, code.split("\n")) if not is_idle(line))


def _load_faults(root: Path, path: str, text: str) -> Iterator[Fault]:
    for match in _LOAD.finditer(text):
        name = re.sub(r"^\$\{?BATS_TEST_DIRNAME\}?/", "", match[1])
        places = (base / f"{name}{ending}" for base in ((root / path).parent, root) for ending in ("", ".bash"))
        if "$" not in name and not any(map(os.path.isfile, places)):
            yield Fault("import", f"the import of {match[1]} does not resolve", text.count("\n", 0, match.start()) + 1)


def _syntax_faults(text: str, tests: int) -> list[Fault]:
    """From 1.10 on, `bats --count` runs a file's top level. So bash reads the code, and bats only the tests' heads."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "draft.sh").write_bytes(_TEST.sub(r"a_test() {\2", text).encode())
        status, output = run(["bash", "-n", "draft.sh"], folder, BASH_ENV="")
        if status:
            said = re.search(r"line (\d+): (.*)", output)
            return [Fault("syntax", said[2], int(said[1])) if said else Fault("syntax", output.strip())]
        if not shutil.which("bats"):
            raise CannotRun("bats is not installed")
        titles = (re.sub(r"[^\w .:-]", " ", match[1]) for match in _TEST.finditer(text))
        (folder / "draft.bats").write_bytes("".join(f'@test "{title}" {{\n  :\n}}\n' for title in titles).encode())
        status, output = run(["bats", "--count", "draft.bats"], folder)
    return (
        []
        if not status and output.split()[-1:] == [str(tests)]
        else [Fault("syntax", output.replace(f"{name}/", "").strip())]
    )
