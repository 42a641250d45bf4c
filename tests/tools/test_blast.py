import json

import pytest

from ticksim import Armor, Blast, Fill, Scene, Simulation, Spawn
from ticksim.game.versions import VERSIONS
from ticksim.tools.blast import blast


@pytest.mark.parametrize("game", VERSIONS)
@pytest.mark.parametrize(
    ("source", "power", "radii", "resistances", "damage"),
    [
        ("fireball", 1, (1.5, 1.5), [4.033, 3.283, 2.533], [8.5, 15, 22.5]),
        ("creeper", 3, (5.1, 4.8), [12.7, 11.95, 11.2], [22.5, 43, 64.5]),
        ("tnt", 4, (6.9, 6.6), [17.033, 16.283, 15.533], [29.5, 57, 85.5]),
        ("bed", 5, (8.4, 8.4), [21.367, 20.617, 19.867], [36.5, 71, 106.5]),
        ("end_crystal", 6, (10.2, 10.2), [25.7, 24.95, 24.2], [43.5, 85, 127.5]),
        ("wither", 7, (12, 12), [30.033, 29.283, 28.533], [50.5, 99, 148.5]),
    ],
)
def test_the_closed_forms(game, source, power, radii, resistances, damage):
    for report in (blast(source, game=game), blast(power, game=game)):
        assert (report.max_radius, report.breaking_radius, report.damage_radius) == (*radii, 2 * power)
        assert [round(resistance, 3) for resistance in report.min_resistance] == resistances
    reports = [blast(source, game=game, difficulty=level) for level in ("peaceful", "easy", "normal", "hard")]
    assert [report.by_distance[0].damage_after_armor for report in reports] == [0, *damage]


def test_damage_and_push_by_distance():
    rows = blast("tnt", game="1.20.1", distances=[4, 5, 8, 8.01]).by_distance
    assert [row.damage for row in rows] == [22, 15, 1, 0]
    assert [row.push for row in rows] == pytest.approx([0.5, 0.375, 0, 0])


@pytest.mark.parametrize(("game", "push"), [("1.16.5", 0.5), ("1.20.1", 0.35), ("26.1", 0.2)])
def test_armour_is_that_of_a_real_run(game, push):
    armor = [Armor("diamond_chestplate", blast_protection=2), Armor("iron_boots", blast_protection=2)]
    (row,) = blast("tnt", game=game, difficulty="easy", armor=armor, distances=[4]).by_distance
    player = Spawn("player", (0, 64, 4), name="player", armor=armor)
    scene = Scene(game=game, difficulty="easy", entities=[player], explosions=[Blast((0, 64, 0))])
    assert row.damage_after_armor == pytest.approx(20 - Simulation(scene).entity("player").health)
    assert row.push == pytest.approx(push)


def breaks(source, block, gap):
    """Whether a wall `gap` away from the centre loses a block with any of some seeds."""
    wall = Fill(block, from_=(0, 60, -4), to=(0, 68, 4))
    explosion = Blast((-gap, 64.5, 0.5), source=source)
    scenes = (Scene(seed=seed, blocks=[wall], explosions=[explosion]) for seed in range(25))
    return any(len(Simulation(scene).destroyed) for scene in scenes)


@pytest.mark.parametrize(
    ("source", "block"), [("tnt", "end_stone"), ("creeper", "stone"), ("blue_wither_skull", "obsidian")]
)
def test_a_block_breaks_up_to_the_distance_that_is_given(source, block):
    farthest = blast(source, block=block).block.farthest
    assert breaks(source, block, farthest - 0.25)
    assert not breaks(source, block, farthest + 0.01)


@pytest.mark.parametrize(
    ("source", "block"),
    [
        ("tnt", "obsidian"),
        ("tnt", "oak_slab[waterlogged=true]"),
        ("blue_wither_skull", "bedrock"),
        ("wind_charge", "glass"),
    ],
)
def test_blocks_that_cannot_break(source, block):
    assert not blast(source, block=block).block.can_break
    assert not breaks(source, block, -0.5)


def test_the_command_takes_sets_and_pieces(cli):
    report = json.loads(cli("blast", "7.5", "--armor", "Minecraft:Iron:protection=2", "--json"))
    assert report["power"] == 7.5
    assert [piece["protection"] for piece in report["armor"]] == [2] * 4
    assert "obsidian (blast resistance 1,200) cannot break" in cli("blast", "tnt", "--block", "obsidian")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("creepr", "did you mean 'creeper'"),
        ("nan", "power"),
        ("0", "the power is 0"),
        ("1000", "to 256"),
        ("4 --power 5", "twice"),
        ("wind_charge --game 1.16.5", "has no wind_charge"),
        ("tnt --block air", "no block"),
        ("tnt --armor diamnod", "did you mean 'diamond'"),
        ("tnt --armor iron:thorns=3", "'thorns=3' does not fit"),
        ("tnt --armor iron --armor diamond_boots", "both take the place"),
        ("tnt --difficulty hardcore", "difficulty"),
        ("tnt --distance -1", "a distance"),
    ],
)
def test_bad_input_gets_one_message(words, message, cli):
    assert message in cli("blast", *words.split(), exits=2)


@pytest.mark.parametrize("power", ["0", "nan", "1e9"])
def test_the_power_has_one_range(cli, power):
    assert "from 0.01 to 256" in cli("blast", power, exits=2)


def test_a_source_may_be_written_with_spaces(cli):
    assert cli("blast", "charged creeper") == cli("blast", "charged_creeper")
