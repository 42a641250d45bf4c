import json

import pytest

from ticksim import Armor, Blast, Fill, InputError, Scene, Simulation, Spawn, load
from ticksim.game.versions import VERSIONS
from ticksim.tools.explain import explain
from ticksim.tools.explain.story import Obstacle

FLOOR = Fill("obsidian", from_=(-9, 63, -9), to=(9, 63, 9))
WALL = Fill("bedrock", from_=(3, 64, -9), to=(3, 68, 9))


def only(explanation, kind):
    return [event for event in explanation.events if event.event == kind]


@pytest.mark.parametrize("game", VERSIONS)
def test_equal_explosions_merge_and_add_up_to_the_motion(game):
    scene = load("lazy_acceleration", game=game)
    explanation = explain(scene, "pearl")
    assert [(hit.tick, hit.count) for hit in explanation.events] == [(10, 20), (25, 20), (40, 20)]
    first_round = explain(scene, "pearl", tick=10)
    assert [hit.total_push for hit in first_round.events] == [first_round.end.motion]
    assert explanation.end.motion == tuple(Simulation(scene).run().entity("pearl").motion)


def test_a_member_of_a_stack_is_followed_in_order():
    explanation = explain(load("two_stacks"), "second", member=100, tick=5)
    hits, stops = explanation.events[:2], explanation.events[2:]
    assert [(hit.source, hit.count) for hit in hits] == [("first", 256), ("second", 99)]
    assert [(stop.direction, stop.obstacle.at) for stop in stops] == [
        ("down", (1, 62, 1)),
        ("east", (2, 63, 1)),
        ("south", (1, 63, 2)),
    ]
    assert (explanation.end.id, explanation.end.fate) == (356, "exploded")


def test_the_shadow_and_the_point_through_the_wall():
    (hit,) = only(explain(load("damage_through_wall"), "behind the wall"), "explosion")
    assert (hit.hits, hit.samples, hit.shadow) == (0, 36, Obstacle("obsidian", (2, 64, 0)))
    assert (hit.damage, hit.health_lost, hit.total_push) == (1, 1, (0, 0, 0))


def test_armour_and_the_invulnerability_window():
    player = Spawn("player", (4, 64, 0), name="p", armor=[Armor("diamond_chestplate", protection=4)])
    scene = Scene(ticks=0, entities=[player], explosions=[Blast((0, 64, 0))] * 3)
    explanation = explain(scene, "p")
    (hit,) = explanation.events
    assert (hit.count, hit.distance, hit.damage) == (3, 4, 22)
    assert hit.damage_after_armor == pytest.approx(22 * (1 - 1.6 / 25) * (1 - 4 / 25))
    assert hit.health_lost == 20 - explanation.end.health == pytest.approx(hit.damage_after_armor)


@pytest.mark.parametrize("game", VERSIONS)
@pytest.mark.parametrize("kind", ["tnt", "zombie"])
def test_a_wall_is_named_and_resting_is_one_row(game, kind):
    body = Spawn(kind, (0.5, 64, 0.5), (4, -0.1, 0), name="it")
    floor, wall = explain(Scene(game=game, ticks=30, blocks=[FLOOR, WALL], entities=[body]), "it").events
    assert (floor.direction, floor.tick, floor.last_tick) == ("down", 1, 30)
    assert (wall.direction, wall.obstacle, wall.wanted) == ("east", Obstacle("bedrock", (3, 64, 0)), 4)


def test_what_a_projectile_hit():
    pearl = Spawn("ender_pearl", (0.5, 65.5, 0.5), (1, 0, 0), name="pearl")
    explanation = explain(Scene(blocks=[WALL], entities=[pearl]), "pearl")
    (hit,) = explanation.events
    assert (hit.obstacle.at, hit.pos[0], explanation.end.fate) == ((3, 65, 0), 3, "hit")
    golem = Spawn("iron_golem", (2, 64, 0.5))
    assert explain(Scene(entities=[pearl, golem]), "pearl").events[0].obstacle.what == "an entity"


def test_a_piston_shoves():
    piston, power = Fill("piston[facing=east]", at=(0, 64, 0)), Fill("redstone_block", at=(-1, 64, 0), tick=2)
    scene = Scene(ticks=9, blocks=[FLOOR, piston, power], entities=[Spawn("tnt", (1.5, 64, 0.5), name="it")])
    explanation = explain(scene, "it")
    assert {shove.direction for shove in only(explanation, "shove")} == {"east"}
    assert 1.5 + sum(shove.moved for shove in only(explanation, "shove")) == pytest.approx(
        explanation.end.pos[0]
    )


def test_members_count_in_order_of_arrival_among_the_worlds_own_entities():
    late = Spawn("tnt", (30.5, 64, 0.5), name="it", tick=5, no_gravity=True)
    early = Spawn("tnt", (50.5, 64, 0.5), name="it", count=2, no_gravity=True)
    dirt = Fill("dirt", at=(0, 64, 0))
    scene = Scene(ticks=9, blocks=[dirt], entities=[late, early], explosions=[Blast((0.5, 65.5, 0.5))])
    assert [explain(scene, "it", member=member).end.pos[0] for member in (1, 2, 3)] == [50.5, 50.5, 30.5]
    with pytest.raises(InputError, match="appears only in tick 5"):
        explain(scene, "it", member=3, tick=4)


def test_the_command(cli):
    assert "0/8  obsidian at [2, 64, 0]" in cli("explain", "directional_bias", "east")
    assert json.loads(cli("explain", "directional_bias", "west", "--json"))["events"][0]["hits"] == 8


@pytest.mark.parametrize(
    ("words", "message"),
    [("bear", "no entity is named"), ("bare --tick 999", "the tick is 999"), ("bare --member 2", "1 to 1")],
)
def test_bad_input_gets_one_message(words, message, cli):
    assert message in cli("explain", "armor", *words.split(), exits=2)
