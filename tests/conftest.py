import json
import os
import subprocess
import sys

import pytest
from hypothesis import settings

from rollfor import Table

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _no_language_model(tmp_path_factory):
    """The developer's own settings must not reach a test, nor a test their endpoint."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        for name in [name for name in os.environ if name.startswith("ROLLFOR_")]:
            patch.delenv(name)
        yield


class Campaign:
    """A campaign folder, with its table and its command line."""

    def __init__(self, table):
        self.table, self.root = table, table.root

    def read(self, file):
        return json.loads((self.root / file).read_bytes())

    def write(self, file, data):
        (self.root / file).parent.mkdir(exist_ok=True)
        (self.root / file).write_text(json.dumps(data, indent=2), encoding="utf-8")

    def edit(self, file, **fields):
        self.write(file, self.read(file) | fields)

    def files(self):
        return {path.name: path.read_bytes() for path in self.root.glob("[cn]*/*")}

    def run(self, *arguments, env=(), **settings):
        return subprocess.run(
            [sys.executable, "-m", "rollfor", *arguments],
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, "PYTHONIOENCODING": "utf-8", **dict(env)},
            **{"cwd": self.root, "stdin": subprocess.DEVNULL, **settings},
        )

    def json(self, *arguments):
        done = self.run(*arguments, "--json")
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)


@pytest.fixture
def keep(tmp_path):
    """The d20 sample."""
    with Table.init(tmp_path / "keep", sample=True) as table:
        yield Campaign(table)


@pytest.fixture
def harbour(tmp_path):
    """The Whirlwind sample."""
    with Table.init(tmp_path / "harbour", "whirlwind", sample=True) as table:
        yield Campaign(table)


@pytest.fixture
def bare(tmp_path):
    """A folder with nothing but an empty characters/."""
    (tmp_path / "bare" / "characters").mkdir(parents=True)
    with Table(tmp_path / "bare") as table:
        yield Campaign(table)
