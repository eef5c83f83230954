"""Which tests of a file an `.only` leaves out."""

from collections.abc import Iterator

from slicedrift.frontends.emmett.suites import Case, Suite


def cases_in(suite: Suite) -> Iterator[Case]:
    for member in suite.members:
        if isinstance(member, Suite):
            yield from cases_in(member)
        else:
            yield member


def mark_left_out(suite: Suite) -> None:
    """Where some members have an `.only`, on them or inside them, the others do not run."""
    chosen = [_has_only(member) for member in suite.members]
    if not any(chosen):
        return
    for position, (member, is_chosen) in enumerate(zip(suite.members, chosen, strict=True)):
        if isinstance(member, Case):
            suite.members[position] = member if is_chosen else _left_out(member)
        elif is_chosen:
            mark_left_out(member)
        elif member.case:
            member.case = _left_out(member.case)


def _has_only(member: Suite | Case) -> bool:
    if member.skipped:
        return False
    if isinstance(member, Case):
        return member.mode.is_only
    return (member.case is not None and member.case.mode.is_only) or any(map(_has_only, member.members))


def _left_out(case: Case) -> Case:
    return case._replace(mode=case.mode._replace(is_left_out=True))
