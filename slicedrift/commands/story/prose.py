"""The scenarios in running text, as people type them: with bullets, bold keywords, capitals and tables."""

import re

_BULLET = re.compile(r"^\s*(#+ |[-*+•] |\d+[.)] |> ?|\[[ xX]\] )*")
_LABEL = re.compile(r"^[*_]*([A-Z]+[ -]?\d+(?:\.\d+)*)[*_]*[:.)][*_]* +(?=[*_]*(?:Given|GIVEN)\b)")
_HEADING = re.compile(
    r"(?i)(Background|Scenario(?: Outline| Template)?|Example|Rule|Examples)"
    r"(?: ?#?\d+(?: *[:.\u2013\u2014-]|$)| *:) *(.*)"
)
_STEP = re.compile(r"[*_]*(given|when|then|and|but)(?:[*_]*[:,]?[*_]*) +(\S.*)", re.IGNORECASE)
_INLINE = re.compile(r"(?:[,;.] +[*_]*| +(?=\*|[A-Z])[*_]*)((?i:when|then))\b[*_]*,? +(?=(?:[^\"]*\"[^\"]*\")*[^\"]*$)")
_TAGS = re.compile(r"(@[^\s@]+\s*)+")


def scenarios_in(text: str, title: str) -> list[str]:
    """Prose may start with `When` too, so one without a heading needs a `Then`."""
    found: list[list[str]] = []
    current: list[str] = []
    tags, is_quoting, is_kept, after_gap = "", False, False, False
    for raw in _as_lines(text):
        line = _BULLET.sub("", raw).strip()
        plain = re.sub(r"^[*_]+|[*_]+(?=:)|(?<=:)[*_]+|[*_]+$", "", line)
        heading, step, keywords = _HEADING.fullmatch(plain), _STEP.fullmatch(line), _keywords(current)
        if is_quoting or line == '"""':
            if not is_quoting:  # a step has one argument at most
                is_kept = bool(_keywords([one for one in current if not one.startswith("    #")][-1:]))
            current += [f"    {raw.rstrip()}"] * is_kept
            is_quoting ^= line == '"""'
        elif not line:
            after_gap = True
            continue
        elif _TAGS.fullmatch(line):
            tags += f"{line}\n"
            continue
        elif heading and heading[1].lower() == "examples":
            current += [f"  {tags.replace(chr(10), chr(10) + '  ')}Examples: {heading[2]}".rstrip()] * bool(keywords)
        elif heading:
            found.append(current := [f"{tags}{heading[1].title()}: {heading[2]}"])
        elif step and (step[1][0].isupper() or keywords or step[1] == "given"):
            keyword = step[1].title()
            if not current or _starts_another(current, keyword, after_gap):
                found.append(current := [f"{tags}Scenario: " * bool(tags)])
            current.append(f"  {keyword} {_without_closing_marks(step[2], line)}")
        elif keywords and line.startswith("|"):
            current += [f"    {line}"] * (not re.fullmatch(r"(\| *:?-{3,}:? *)+\|", line))
        elif keywords and not after_gap and not re.match(r"\s*##", raw):
            # What hangs on a step stays with it: a wrapped line as its text, anything else as a comment.
            is_wrapped = line == raw.strip() and line[0].islower() and _keywords(current[-1:])
            current[-1:] = (
                [f"{current[-1]} {line}"] if is_wrapped else [current[-1], f"    # {raw.strip().lstrip('# ')}"]
            )
        elif current and not keywords and not re.match(r"\s*#", raw):
            current.append(f"  # {line}")
        elif keywords or re.match(r"\s*#", raw):
            current = []
        tags, after_gap = "", False
    whole = [one for one in found if _is_gherkin(one)]
    while whole and whole[-1][0].startswith("Rule:"):
        whole.pop()
    for number, one in enumerate(whole, 1):
        if not one[0] or one[0].endswith("Scenario: "):
            one[0] = f"{one[0] or 'Scenario: '}{title} ({number})"
    return ["\n".join([one[0].rstrip(), *one[1:]]) for one in whole]


def _starts_another(current: list[str], keyword: str, after_gap: bool) -> bool:
    heading, keywords = current[0], _keywords(current)
    if heading.startswith("Background"):
        return after_gap and keyword in ("Given", "When") if keywords else keyword != "Given"
    if keyword == "Given":
        return "Then" in keywords or (after_gap and not heading and "When" in keywords)
    return keyword == "When" and after_gap and not heading and "Then" in keywords


def _is_gherkin(lines: list[str]) -> bool:
    """Prose has headings such as `Background:` and `Example:` too."""
    heading, keywords = lines[0].rpartition("\n")[2], _keywords(lines)
    if heading.startswith("Background"):
        return keywords[:1] == ["Given"]
    return "Then" in keywords or heading.startswith("Rule") or (heading.startswith("Scenario") and bool(keywords))


def _without_closing_marks(text: str, line: str) -> str:
    """Those of a step that is bold as a whole."""
    opening = re.match(r"([*_]+)[A-Za-z]+ ", line)
    return text.removesuffix(opening[1]) if opening else text


def _keywords(lines: list[str]) -> list[str]:
    return [match[1] for line in lines if (match := re.match(r"  (Given|When|Then|And|But) ", line))]


def _as_lines(text: str) -> list[str]:
    """With a line for each step of a one-line scenario, and of a table whose columns are Given, When and Then."""
    lines: list[str] = []
    columns: list[str] = []
    for raw in text.replace("\xa0", " ").split("\n"):
        line = _BULLET.sub("", raw).strip()
        cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip("|"))] if line.startswith("|") else []
        names = [cell.strip("*_").title() for cell in cells]
        columns = columns if cells else []
        if {"When", "Then"} <= set(names):
            columns = names
        elif columns and line.strip("|-: "):
            pairs = [pair for pair in zip(columns, cells, strict=False) if pair[1]]
            steps = [f"{name} {cell}" for name, cell in pairs if name in ("Given", "When", "Then", "And")]
            lines += [f"Scenario: {' '.join(cell for name, cell in pairs if f'{name} {cell}' not in steps)}", *steps]
        elif not columns:
            if label := _LABEL.match(line):
                lines.append(f"Scenario: {label[1]}")
                raw = line = line[label.end() :]
            parts = _INLINE.split(line) if re.match(r"[*_]*given\b", line, re.IGNORECASE) else []
            if "then" in map(str.lower, parts[1::2]):
                lines += [
                    parts[0],
                    *(f"{word.title()} {rest}" for word, rest in zip(parts[1::2], parts[2::2], strict=True)),
                ]
            else:
                lines.append(raw)
    return lines
