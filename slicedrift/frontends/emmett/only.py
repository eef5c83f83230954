"""Which tests of a file an `.only` leaves out."""

from slicedrift.frontends.emmett.declared import Declared, TestSuite


def mark_left_out(suite: TestSuite) -> None:
    """Where some members have an `.only`, on them or inside them, the others do not run."""
    if not any(map(_has_only, suite.members)):
        return
    for member in suite.members:
        if _has_only(member):
            if isinstance(member, TestSuite):
                mark_left_out(member)
        elif isinstance(member, Declared):
            member.is_left_out = True
        elif member.declared:
            member.declared.is_left_out = True


def _has_only(member: TestSuite | Declared) -> bool:
    if member.skipped:
        return False
    if isinstance(member, Declared):
        return member.mode.is_only
    if member.declared and member.declared.mode.is_only:
        return True
    return any(map(_has_only, member.members))
