"""A git repository with one small decider and one passing test, under real Node."""

import csv
import json
import subprocess

import pytest

from tests.support.scratch_project import ScratchProject
from tests.tools.programs import CHECKOUT, node_modules

DECIDER = """
%(top)s
export type Rent = { type: 'Rent'; data: { bikeId: string; hours: number%(fields)s } };
export type Rented = { type: 'Rented'; data: { bikeId: string; fee: number } };
export const initialState = () => ({ rented: false });
export const evolve = (state: { rented: boolean }, _event: Rented) => state;
export const decide = %(async)s({ data }: Rent, state: { rented: boolean }) => {
  %(rules)s
  return [{ type: 'Rented', data: { bikeId: data.bikeId, fee: data.hours * 3 } }] as Rented[];
};
"""
TEST = """import { describe, it } from '%s';
import { DeciderSpecification } from '@event-driven-io/emmett';
import { decide, evolve, initialState } from './Rent';

describe('Rent', () => {
  const given = DeciderSpecification.for({ decide, evolve, initialState });

  it('spec: three hours', async () => {
    await given([{ type: 'Rented', data: { bikeId: 'b1', fee: 9 } }])
      .when({ type: 'Rent', data: { bikeId: 'b1', hours: 3 } })
      .then([{ type: 'Rented', data: { bikeId: 'b1', fee: 9 } }]);
  });
});
"""
TOO_LONG = "if (data.hours > 24) throw new Error('Rental is too long');"
RUNNERS = {
    # Without `--test`, which starts a second process for each run of the suite.
    "one file": ("node:test", "node --import tsx src/Rent.test.ts"),
    "node": ("node:test", "node --import tsx --test src/*.test.ts"),
    "vitest": ("vitest", "vitest run"),
    "jest": ("@jest/globals", "jest"),
    "mocha": ("mocha", "mocha --import=tsx src/*.test.ts"),
}
ONE_PASS = "from slicedrift.commands.cover import suite_runner; suite_runner.PASSES = 1"


class Bikes(ScratchProject):
    test_file = "src/Rent.test.ts"

    def start(self, *arguments, prelude=ONE_PASS, **options):
        """A new test has to pass once and not five times, which is most of a run's cost. `prelude=""` has all five."""
        return super().start(*arguments, prelude=prelude, **options)

    def check_types(self):
        """Without the browser's types, which take tsc longer than all the rest."""
        config = json.loads((CHECKOUT / "fixtures/library/tsconfig.json").read_text())
        config["compilerOptions"]["lib"] = ["ES2022"]
        self.write("tsconfig.json", config)

    def set_up(self, rules=TOO_LONG, runner="one file", top="", fields="", is_async=False):
        module, script = RUNNERS[runner]
        self.write("package.json", {"type": "module", "scripts": {"test": script}})
        self.write(
            "src/Rent.ts", DECIDER % {"top": top, "rules": rules, "fields": fields, "async": "async " * is_async}
        )
        self.write(self.test_file, TEST % module)
        self.commit()
        return self

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Work")

    def ask_git(self, *arguments):
        return subprocess.check_output(["git", *arguments], cwd=self.root, text=True).strip()

    def rows(self):
        with (self.root / "results.tsv").open(encoding="utf-8") as file:
            return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

    def statuses(self):
        return [row["status"] for row in self.rows()]

    def tests(self):
        return (self.root / self.test_file).read_text()

    def is_clean(self):
        return self.ask_git("status", "--porcelain") == ""


@pytest.fixture
def bikes(tmp_path, restaurant):
    (tmp_path / "node_modules").symlink_to(node_modules())
    project = Bikes(tmp_path / "[city] bikes")  # no runner may take the path for a glob, or split it
    (project.root / "node_modules").symlink_to(restaurant / "node_modules")
    project.write(".gitignore", "node_modules\n")
    project.git("init", "--initial-branch=main")
    for name, value in {"user.name": "Test", "user.email": "test@example.com", "commit.gpgsign": "false"}.items():
        project.git("config", name, value)
    return project
