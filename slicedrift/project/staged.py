"""A project's files as the next commit will have them."""

import os
from pathlib import Path

from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.files import too_large
from slicedrift.core.model import CODE_SLICE
from slicedrift.core.paths import base_name, folders_above, join, parent, relative
from slicedrift.project.disk_files import DiskFiles
from slicedrift.project.git import LINK_MODE, SUBMODULE_MODE, GitError, git, git_entries, git_line, git_root

_EMPTY_BLOBS = (
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
)
"""In SHA-1 and SHA-256. `git add --intent-to-add` puts one in the index, and a commit leaves it out."""
_AS_ON_DISK = ("H", "M")
"""The tags of `git ls-files -v` for a file that git has checked, and for one with a conflict."""
_CHANGED = ("C", "R")

Names = list[str]


class StagedFiles:
    """The `Files` of git's index. What does not differ from the disk is read from there, ignored files too."""

    def __init__(self, root: Path, with_code_slices: bool) -> None:
        """Without `with_code_slices`, those come from the disk: `analyze` must see what it would replace."""
        self._disk = DiskFiles(root)
        self._root = root
        self._top = _top_of(root)
        self._blobs = _differences(self._top)
        if not with_code_slices:
            self._blobs = {path: blob for path, blob in self._blobs.items() if base_name(path) != CODE_SLICE}
        self._names: dict[str, set[str]] = {}
        """By folder: the files and folders in it that hold something which is read from the index."""
        for path, blob in self._blobs.items():
            if blob:
                for inner in (path, *folders_above(path)):
                    self._names.setdefault(parent(inner), set()).add(base_name(inner))

    def _from_top(self, path: str) -> str:
        """Git names a file where it really lies, and the project may know it by a link."""
        if not self._blobs:
            return path  # nothing is looked up by it then
        return relative(Path(os.path.realpath(self._root / path)), self._top)

    def read(self, path: str, limit: int) -> bytes:
        real = self._from_top(path)
        if real not in self._blobs:
            return self._disk.read(path, limit)
        if (blob := self._blobs[real]) is None:
            raise BrokenFile("it is not staged", advice="Stage it with `git add`, then run again.")
        try:
            content = git(self._top, "cat-file", "blob", blob)
        except GitError:
            raise BrokenFile("its staged content is missing from this clone", advice="Check it out first.") from None
        if len(content) > limit:
            raise too_large(limit)
        return content

    def is_file(self, path: str) -> bool:
        if self._blobs and (real := self._from_top(path)) in self._blobs:
            return self._blobs[real] is not None
        return self._disk.is_file(path)

    def is_link(self, path: str) -> bool:
        return self._disk.is_link(path)

    def link_target(self, path: str) -> str | None:
        return self._disk.link_target(path)

    def list(self, folder: str, follow_links: bool = False) -> tuple[Names, Names]:
        folders, files = self._disk.list(folder, follow_links)
        real = self._from_top(folder)
        for name in self._names.get(real, set()).difference(folders, files):
            if join(real, name) in self._names:
                folders.append(name)
            else:
                files.append(name)
        return self._staged(real, folders), self._staged(real, files)

    def _staged(self, folder: str, names: Names) -> Names:
        return [name for name in names if self._blobs.get(join(folder, name), "") is not None]

    def identity(self, folder: str) -> str:
        return self._disk.identity(folder)


def unstaged_code_slices(root: Path) -> list[Path]:
    """Those in the whole repository that differ from the index."""
    top = _top_of(root)
    listing = _listing(top, "--others", "--modified", "--exclude-standard", "--", f":(glob)**/{CODE_SLICE}")
    return sorted({top / path for path in listing})


def _top_of(root: Path) -> Path:
    top = git_root(root)
    if top is None:
        raise UsageError(f"judging what is staged needs a git repository, and {root} is in none")
    return top


def _listing(top: Path, *options: str) -> list[str]:
    try:
        return git_entries(top, "ls-files", "-z", *options, environment=_index_being_committed(top))
    except GitError as error:
        raise UsageError(f"judging what is staged needs a git repository: {error}") from None


def _index_being_committed(top: Path) -> dict[str, str]:
    """The variable that names it. `git commit --all` and `git commit FILE` hand their hooks an index of their own."""
    named = os.environ.get("GIT_INDEX_FILE")
    if named and _is_index_of(top, top / named):
        return {"GIT_INDEX_FILE": str(top / named)}
    return {}


def _is_index_of(top: Path, index: Path) -> bool:
    """A hook may judge a project in another repository than its own, such as a submodule."""
    if not (index.parent / "HEAD").exists():
        return index.exists()
    return index.parent.samefile(git_line(top, "rev-parse", "--absolute-git-dir"))


def _differences(top: Path) -> dict[str, str | None]:
    """Each path that may differ between the index and the disk, with its blob. None where the commit lacks it."""
    differences: dict[str, str | None] = {}
    conflicts = set()
    for entry in _listing(top, "-v", "--stage", "--modified", "--deleted", "--others", "--exclude-standard"):
        tag, rest = entry[0], entry[2:]
        if tag == "?":
            differences[rest.rstrip("/")] = None
            continue
        about, _, path = rest.partition("\t")
        mode, blob, stage = about.split()
        if stage != "0":
            conflicts.add(path)
        elif tag not in _AS_ON_DISK and mode not in (LINK_MODE, SUBMODULE_MODE):
            is_only_intended = tag in _CHANGED and blob in _EMPTY_BLOBS
            differences[path] = None if is_only_intended else blob
    return {path: blob for path, blob in differences.items() if path not in conflicts}
