"""`tnt:4` is the same entity to every tool: the fourth TNT that the run makes."""

import json

import pytest

from ticksim.errors import InputError
from ticksim.scene.loading import load
from ticksim.scene.model import Expect, Spawn
from ticksim.simulation import Simulation
from ticksim.testing.expectations import check
from ticksim.tools.explain import explain
from ticksim.tools.sweep import sweep

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def test_all_tools_mean_the_fourth_tnt_of_the_trace(cli):
    frames = list(Simulation(load("dispenser_cannon")).frames())
    pos, centre = frames[80]["entities"][3]["pos"], frames[92]["explosions"][0]["pos"]

    summary = json.loads(cli("run", "dispenser_cannon", "--follow", "TNT:4", "--json"))
    states = {state["tick"]: state for state in summary["followed"]["tnt:4"]}
    assert (states[80]["pos"], states[92]["fate"], max(states)) == (pos, "exploded", 92)
    assert (summary["made_tnt"], summary["farthest"][0]["end"]) == (4, states[92])

    explanation = explain("dispenser_cannon", "tnt:4")
    assert list(explanation.end.pos) == states[92]["pos"]
    assert sum(event.event == "explosion" for event in explanation.events) == 3

    result = sweep("dispenser_cannon", 1, follow=["tnt:4"], jobs=1)
    assert (result.shot, result.rows[0]["tnt:4_z"]) == ("tnt:4", centre[2])

    scene = load("dispenser_cannon")
    scene.expect = [Expect(entity=name, exploded_at=centre) for name in ("tnt:4", "tnt:3", "tnt:5")]
    assert [failure.index for failure in check(scene)] == [1, 2]

    cli("render", "dispenser_cannon", "--follow", "tnt:4", "--tick", 90, "--out", "a.png")


def test_the_scenes_own_entities_are_not_counted():
    scene = load("dispenser_cannon")
    alone = explain(scene, "tnt:4").end.pos
    scene.entities = [Spawn("tnt", (500, 64, 0), fuse=200, count=3)]
    assert explain(scene, "tnt:4").end.pos == alone
    scene.entities[0].name = "tnt:4"
    assert explain(scene, "tnt:4").end.pos[0] == 500


def test_a_number_that_never_comes_is_an_error(cli):
    assert "the run makes 4 tnt" in cli("run", "dispenser_cannon", "--follow", "tnt:5", exits=2)
    assert "tnt:1 is the first" in cli("run", "dispenser_cannon", "--follow", "tnt", exits=2)
    with pytest.raises(InputError, match="the run makes 4 tnt"):
        explain("dispenser_cannon", "tnt:5")
