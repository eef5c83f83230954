"""The finding `likely-rename`, and its advice."""

import json
import re
from collections.abc import Sequence, Set

from slicedrift.core.findings import Finding, Rename
from slicedrift.core.names import name_key
from slicedrift.core.settings import SETTINGS_FILE

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_FILES_SHOWN = 5
_STORED_FIELD = "Stored events keep the old name of a field"


def rename_finding(rename: Rename, where: str = "") -> Finding:
    """`where` says what a field is a field of."""
    return Finding(
        "likely-rename",
        f"The {rename.what} '{rename.designed}'{where} is only in the model, and the look-alike {rename.coded} is "
        "only in the code.",
        _advice(rename),
        subject=f"{rename.what} {name_key(rename.designed)} {name_key(rename.coded)}",
        rename=rename,
    )


def _advice(rename: Rename) -> str:
    if rename.what == "event":
        return f"A stored event cannot be renamed. If the two are one, rename it on the board, or {_alias(rename)}."
    if rename.is_stored_field:
        return f"{_STORED_FIELD}. If the two are one, rename it on the board, or in the code with an upcaster."
    if rename.what == "slice":
        return f"If the two are one, use one name on both sides, or put `// @slice {rename.designed}` above its tests."
    return "If the two are one, use one name on both sides."


def _alias(rename: Rename) -> str:
    key = rename.coded if _BARE_KEY.fullmatch(rename.coded) else json.dumps(rename.coded, ensure_ascii=False)
    return f"put `{key} = {json.dumps(rename.designed, ensure_ascii=False)}` under [aliases] in {SETTINGS_FILE}"


def advice_where_the_design_moved(rename: Rename, files: Sequence[str]) -> str:
    """`files` are those that have the old name."""
    renamed = f"The board renamed {rename.coded} to '{rename.designed}'"
    listed = ", ".join(files[:_FILES_SHOWN])
    if len(files) > _FILES_SHOWN:
        listed += f" and {len(files) - _FILES_SHOWN} more"
    there = f"in these {len(files)} files: {listed}" if len(files) > 1 else f"in {listed or 'the code'}"
    if rename.what == "event":
        return (
            f"{renamed}. Stored events keep their type, so {_alias(rename)}. If none is stored yet, rename it {there}."
        )
    if rename.is_stored_field:
        return (
            f"{renamed}. {_STORED_FIELD}: undo that on the board, or add an upcaster. "
            f"With an upcaster, or if none is stored yet, rename it {there}."
        )
    return f"{renamed}; rename it {there}."


def advice_where_the_code_moved(rename: Rename) -> str:
    renamed = f"The code renamed '{rename.designed}' to {rename.coded}"
    if rename.what == "event":
        return (
            f"{renamed}. Stored events keep the old type: undo that, or add an upcaster. "
            f"If it stays, rename it on the board, or {_alias(rename)}."
        )
    if rename.is_stored_field:
        return (
            f"{renamed}. {_STORED_FIELD}: undo that, or add an upcaster. "
            "If it stays, rename it on the board too, and export again."
        )
    return f"{renamed}; rename it on the board too, and export again."


def with_causes(findings: list[Finding]) -> list[Finding]:
    """For findings with their fingerprints. The advice of a consequence would undo the rename, so it is replaced."""
    causes = {finding.rename: finding.fingerprint for finding in findings if finding.rule == "likely-rename"}

    def with_cause(finding: Finding) -> Finding:
        rename = finding.rename
        if rename is None or rename not in causes or finding.rule == "likely-rename":
            return finding
        advice = f"This follows from the likely rename between '{rename.designed}' and {rename.coded}: settle that."
        return finding._replace(cause=causes[rename], advice=advice, own_advice=finding.advice)

    return list(map(with_cause, findings)) if causes else findings


def without_renames(findings: list[Finding], disproved: Set[Rename]) -> list[Finding]:
    """The findings that seemed to follow from them stand by themselves."""

    def by_itself(finding: Finding) -> Finding:
        return finding._replace(rename=None, cause=None, advice=finding.own_advice or finding.advice, own_advice="")

    kept = (one for one in findings if one.rule != "likely-rename" or one.rename not in disproved)
    return [by_itself(one) if one.rename in disproved else one for one in kept]
