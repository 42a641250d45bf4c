"""No command writes over what a user has made, and each writes what its file's name promises."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from ticksim.scene.loading import load

pytestmark = pytest.mark.usefixtures("in_empty_folder")

FILES = {
    "mine.toml": 'ticks = 1\n[[commands]]\nfile = "setup.mcfunction"\n[[schematics]]\nfile = "build.snbt"',
    "mine.json": '{"ticks": 1}',
    "setup.mcfunction": '# by hand\nsummon tnt 0 64 0 {Tags:["炮弹"]}',
    "build.snbt": '{DataVersion: 3465, size: [1, 1, 1], palette: [{Name: "stone"}],'
    " blocks: [{pos: [0, 0, 0], state: 0}]}",
}
AIM = "aim pearl_cannon --target 300 100 --top 1 --save"


@pytest.fixture(autouse=True)
def own_files(in_empty_folder):
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    "command",
    [
        "schema -o mine.toml",
        "schema -o mine.json",
        "run crater --trace mine.toml",
        "run crater --csv build.snbt",
        "run mine.toml --csv setup.mcfunction",
        "export mine.toml -o build.snbt",
        "export mine.toml -o setup.mcfunction",
        "export setup.mcfunction -o setup.mcfunction",
        "sweep crater --out mine.toml",
        f"{AIM} mine.toml",
        f"{AIM} mine.json",
    ],
)
def test_a_users_file_is_never_an_output(cli, command):
    assert "choose another" in cli(*command.split(), exits=2)
    assert {path.name: path.read_text(encoding="utf-8") for path in Path().iterdir()} == FILES


@pytest.mark.parametrize(
    "command", ["schema -o s.json", "export mine.toml -o a.mcfunction", f"{AIM} a.toml", f"{AIM} a.json"]
)
def test_an_earlier_output_is_replaced(cli, command):
    assert cli(*command.split()) == cli(*command.split())


def test_a_scene_is_saved_as_json_if_so_named(cli):
    cli(*AIM.split(), "a.json"), cli(*AIM.split(), "a.toml"), cli("new", "water_cannon", "b.json")
    assert load("a.json") == load("a.toml")
    assert load("b.json") == load("water_cannon")
    assert json.loads(Path("b.json").read_bytes())["format"] == 1


def test_new_suggests_a_free_name(cli):
    assert "ticksim new crater mine_2.toml" in cli("new", "crater", "mine.toml", exits=2)


def test_exported_commands_are_utf_8_whatever_the_console():
    command = [sys.executable, "-m", "ticksim", "export", "setup.mcfunction"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "炮弹".encode() in done.stdout


def test_a_closed_pipe_is_not_a_failed_test():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-m", "ticksim", "scenes"], stdout=writer)
    os.close(writer)
    assert done.returncode not in (0, 1)
