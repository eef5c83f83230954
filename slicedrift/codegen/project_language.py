"""Whether a project is one that tests in TypeScript have a place in."""

from collections import Counter

from slicedrift.frontends.emmett.test_files import is_test_file
from slicedrift.project.opening import Project
from slicedrift.project.other_languages import other_language


def language_in_place_of_typescript(project: Project) -> str | None:
    """The language of most of its code, where it has no `package.json` at its root and no test in TypeScript."""
    if project.files.is_file("package.json") or any(map(is_test_file, project.inventory.tests)):
        return None
    paths = project.inventory.all_files()
    languages = Counter(filter(None, map(other_language, paths)))
    for language, number_of_files in languages.most_common(1):
        if number_of_files > sum(path.endswith(".ts") for path in paths):
            return language
    return None
