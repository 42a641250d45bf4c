"""Fixtures for the tests of any command."""

import re

import pytest

from ticksim.cli import main


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capsys):
    """Runs a command in this process. Returns what it printed: for bad input, its error."""

    def cli(*words, exits=0):
        code = main([str(word) for word in words])
        output = capsys.readouterr()
        assert code == exits, output
        # Whichever test first needs a kernel hears of its compilation.
        return re.sub(r"ticksim: compiling .*\n", "", output.err) if exits == 2 else output.out

    return cli
