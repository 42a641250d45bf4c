import json
import math
import runpy
from pathlib import Path

import numpy as np
import pytest

from ticksim import Blast, Fill, InputError, Log, Scene, Simulation, Spawn, load
from ticksim.tools.lag import calibrate, map_stacks, plan_acceleration, predict
from ticksim.tools.lag.planning import stack_cost

FIT = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "lag_fit.py"))
chamber = FIT["chamber"]
FLOOR = Fill("obsidian", from_=(-3, 63, -3), to=(3, 63, 3))


def one_move(game, motion, blocks=(), **options):
    tnt = Spawn("tnt", (0.5, 64.0, 0.5), motion)
    return predict(Scene(game=game, ticks=1, blocks=list(blocks), entities=[tnt]), **options)


@pytest.fixture(scope="module")
def recordings():
    return FIT["recordings"]()


def test_stacks_left_out_of_the_fit_are_within_a_quarter(recordings):
    stacks = [recording for recording in recordings if recording.name.startswith("stacks")]
    assert len(stacks) == 28
    for stack in stacks:
        others = [other for other in recordings if other.name != stack.name]  # out of every version
        assert abs(FIT["error"](stack, others)) < 0.25, stack


def test_large_stacks_follow_from_small_ones(recordings):
    def is_large(recording):
        return recording.name.startswith("stacks") and recording.seconds > 3

    small = [recording for recording in recordings if not is_large(recording)]
    for stack in filter(is_large, recordings):
        assert abs(FIT["error"](stack, small)) < 0.25, stack


def test_the_shipped_costs_are_those_of_the_fit(recordings):
    shipped = json.loads(FIT["COSTS_FILE"].read_bytes())["nanoseconds"]
    for game, costs in FIT["fit"](recordings).items():
        # chain_4096 runs by chance, so its counts move a little with the order of the engine's draws.
        assert list(shipped[game].values()) == pytest.approx(costs * 1e9, rel=0.05)
    assert predict(chamber("1.16.5", 256, 1024)).seconds == pytest.approx(10.986, rel=0.1)


@pytest.mark.parametrize(
    ("game", "motion", "blocks", "cells"),
    [
        ("1.16.5", (0, 0, 0), [FLOOR], 19),
        ("1.16.5", (0, -500, 0), [FLOOR], 19),
        ("1.16.5", (0, -10, 0), [], 9 * 14 - 8),
        ("1.20.1", (0, 0, 0), [FLOOR], 36 + 36),  # and the search for the supporting block
        ("1.16.5", (100, 0, 100), [FLOOR], 103 * 4 * 103),
        ("26.1", (100, -99.96, 100), [], 103 * 104 * 103),
    ],
)
def test_cells_scanned(game, motion, blocks, cells):
    assert one_move(game, motion, blocks).work["cells_scanned"] == cells


def test_the_oldest_scan_ends_one_obstacle_after_the_last_leg_is_cut():
    def scanned(*more):
        tnt = Spawn("tnt", (0.5099999904632568, 64.0, 0.5099999904632568), (100, 0, 100))
        blocks = [Fill("obsidian", at=cell) for cell in [(0, 63, 0), (1, 64, 0), (0, 64, 1), *more]]
        return predict(Scene(game="1.16.5", ticks=1, blocks=blocks, entities=[tnt])).work["cells_scanned"]

    assert scanned() == 104 * 4 * 104
    assert scanned((1, 64, 1)) == (2 * 4 + 2) * 104 + 3
    assert scanned((5, 64, 50), (9, 64, 90)) == (51 * 4 + 2) * 104 + 7


def test_only_loaded_chunks_are_read():
    near, far = (one_move("26.1", (100, 0, 100), loaded=chunks) for chunks in (0, 10))
    assert near.work["cells_loaded"] == 16 * 4 * 16
    assert far.work["cells_loaded"] == far.work["cells_scanned"] == near.work["cells_scanned"]
    assert far.seconds > near.seconds
    below = one_move("1.16.5", (1, -99.96, 0)).work
    assert below["cells_in_world"] * 104 == below["cells_scanned"] * 66


def test_a_stack_counts_like_its_members():
    whole = chamber("1.16.5", 30, 50)
    apart = chamber("1.16.5", 1, 1)
    pearl, first, second = apart.entities
    apart.entities = [pearl] + [
        Spawn("tnt", stack.pos, fuse=2, name=f"{stack.name} {index}")
        for stack, count in ((first, 30), (second, 50))
        for index in range(count)
    ]
    work = predict(whole).work
    assert work == predict(apart).work
    assert work["raycasts"] == 27 * 80 * 79 // 2 + 8 * 80 + 1  # TNT, the pearl, and its first fall
    assert work["ray_samples"] == 1352 * 80


def test_counts_agree_with_the_log_of_each_line_and_ray():
    pig = Spawn("pig", (3.3, 66.2, -2.6))
    scene = Scene(ticks=0, blocks=[FLOOR], entities=[pig], explosions=[Blast((0.4, 64.5, 0.7))])
    events = Simulation(scene, Log(sights=True, rays=True)).log.take()
    crossings = np.abs(np.floor(events.sights["point"]) - (0, 64, 0)).sum()
    (explosion,) = predict(scene).explosions
    assert explosion.work["raycast_cells"] == len(events.sights) + crossings
    assert explosion.work["ray_samples"] == events.rays["samples"].sum()
    assert explosion.work["entity_lookups"] == 1


def test_each_explosion_of_a_stack_is_linear_in_what_remains():
    prediction = predict(chamber("1.16.5", 400, None))
    drops = -np.diff([explosion.seconds for explosion in prediction.explosions])
    assert drops == pytest.approx(np.full(399, drops[0])) and drops[0] > 0
    assert prediction.movement_seconds < 0.03 * prediction.seconds


def test_the_parts_add_up():
    prediction = predict(load("chain_reaction"))
    assert sum(tick.seconds for tick in prediction.ticks) == pytest.approx(prediction.seconds)
    assert sum(prediction.seconds_by_work.values()) == pytest.approx(prediction.seconds)
    assert sum(each.seconds for each in prediction.explosions) == pytest.approx(prediction.explosion_seconds)


def test_overflow_is_flagged_from_two_to_the_31st():
    assert 1290**3 < 2**31 < 1291**3
    assert one_move("26.1", (1287, 1286, 1287)).overflows == []
    (overflow,) = one_move("26.1", (1288, 1287, 1288)).overflows
    assert (overflow.tick, overflow.moves, overflow.cells) == (1, 1, 1291**3)
    assert one_move("26.1", (1997, 1996, 1997)).work["cells_scanned"] == 2000**3 % 2**32


def test_calibration_makes_the_measured_shot_come_true():
    scene = load("single_stack")
    assert predict(scene, scale=calibrate(scene, 12.5)).longest_tick_seconds == pytest.approx(12.5)
    with pytest.raises(InputError, match="in seconds"):
        calibrate(scene, 12_500)
    with pytest.raises(InputError, match="too little"):
        calibrate(load("water_cannon"), 0.1)


def test_a_map_has_the_first_stack_in_its_rows():
    costs = map_stacks(chamber("1.16.5", 1, 1), "first", "second", 5)
    assert costs.sizes == [0, 1, 2, 3, 4, 5]
    assert costs.seconds[1][4] == predict(chamber("1.16.5", 1, 4)).seconds != costs.seconds[4][1]


@pytest.mark.parametrize(("speed", "push", "round_seconds"), [(3000, 0.6, 4), (50, 0.9, 4), (700, 1, 0.05)])
def test_no_plan_is_quicker(speed, push, round_seconds):
    plan = plan_acceleration(speed, push, round_seconds, game="1.16.5")
    quickest = min(
        rounds * (round_seconds + plan.t0 * stack**2 + plan.t1 * stack)
        for rounds in range(1, 1000)
        for stack in [math.ceil(plan.tnt_needed / rounds)]
    )
    assert plan.seconds == pytest.approx(quickest)
    assert plan.speed >= speed > (plan.stack - 1) * plan.rounds * push


def test_a_plan_prices_a_stack_as_the_game_did():
    t0, t1 = stack_cost("1.16.5")
    assert t0 * 5120**2 + t1 * 5120 == pytest.approx(80.3, rel=0.1)
    assert plan_acceleration(2.1, 0.3, 4).tnt_needed == 7


def test_the_command_prints_the_total_and_overflows(tmp_path, cli):
    printed = json.loads(cli("lag", "two_stacks", "--json", "--scale", "2"))
    assert printed["seconds"] == 2 * predict(load("two_stacks")).seconds
    scene = tmp_path / "fast.toml"
    scene.write_text('ticks = 9\n[[entities]]\ntype = "tnt"\npos = [0, 64, 0]\nmotion = [3e3, 3e3, 3e3]\n')
    assert "32-bit counter" in cli("lag", str(scene))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "give a scene or"),
        ("--speed 100", "all of --speed"),
        ("single_stack --speed 100", "not both"),
        ("single_stack --scale 2 --calibrate single_stack 3", "not both"),
        ("single_stack --scale nan", "the scale is nan"),
        ("single_stack --loaded -1", "the loaded distance"),
        ("single_stack --up-to 5", "needs --stacks"),
        ("two_stacks --stacks first secnd", "did you mean 'second'"),
        ("two_stacks --stacks first first", "name two"),
        ("--speed 100 --push 0 --round-time 4", "the push of one TNT"),
    ],
)
def test_bad_options_get_one_message(words, message, cli):
    assert message in cli("lag", *words.split(), exits=2)


def test_a_scene_may_be_given_by_its_name():
    assert predict("crater").seconds == predict(load("crater")).seconds
