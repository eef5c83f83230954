"""An audit of a project, as its JSON."""

from slicedrift.audit.audit_formats import as_json
from slicedrift.audit.run import audit
from slicedrift.core.schemas import schema_error
from slicedrift.project.opening import Overrides
from slicedrift.workspace import open_projects


def audited(project, *paths):
    named = [project.root / path for path in paths or [""]]
    document = as_json(audit(open_projects(named, Overrides()), with_plan=True, paths=named))
    assert schema_error("audit", document) is None
    return document


def rules_by_file(project):
    found = {}
    for finding in audited(project)["findings"]:
        found.setdefault(finding["file"], []).append(finding["rule"])
    return found
