"""A real git repository, cut off from the user's own git settings."""

import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path


class Repo:
    def __init__(self, root, **environment):
        self.root = Path(root)
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "GIT_CONFIG_GLOBAL": os.devnull,
            **dict.fromkeys(("GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"), "Test"),
            **dict.fromkeys(("GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"), "test@example.com"),
            **environment,
        }
        self.git("init", "--quiet", "--initial-branch=main")

    def run(self, *command, **environment):
        """The exit code, and all that was printed."""
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        done = subprocess.run(command, cwd=self.root, env=self.environment | environment, timeout=600, **options)
        return done.returncode, done.stdout

    def git(self, *arguments, **environment):
        code, output = self.run("git", *arguments, **environment)
        assert code == 0, output
        return output.strip()

    def commit(self, subject="Change", days_ago=0, author="Test"):
        """Commit everything, past any hook, and give the commit's id."""
        when = (datetime.now(UTC) - timedelta(days=days_ago, seconds=2)).isoformat(timespec="seconds")
        self.git("add", "--all")
        options = "--quiet", "--no-verify", "--allow-empty", "--message", subject
        self.git("commit", *options, GIT_AUTHOR_NAME=author, GIT_AUTHOR_DATE=when, GIT_COMMITTER_DATE=when)
        return self.git("rev-parse", "HEAD")
