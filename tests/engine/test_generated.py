"""Generated scenes neither crash, nor hang, nor touch memory that is not theirs."""

import json
import os
import subprocess
import sys
from pathlib import Path

from support.worlds import frames_until_refusal, random_scene

from ticksim import Simulation

IN_CHECKED_KERNELS = """
import pytest
from support.worlds import frames_until_refusal, random_scene
from ticksim import Log, Simulation
from ticksim.world.blocks import _state_at

for seed in range(300):
    log = Log(moves=True, pushes=True, sights=True, rays=True) if seed % 5 == 0 else None
    simulation = Simulation(random_scene(seed), log)
    print(len(frames_until_refusal(simulation)))

simulation.level.world.cells.truncate(0)
with pytest.raises(IndexError):  # the checks really are on
    _state_at(simulation.level.world, (0, 0, 0))
"""
IN_PLAIN_PYTHON = """
import json
from support.worlds import frames_until_refusal, random_scene
from ticksim import Simulation

print(json.dumps([frames_until_refusal(Simulation(random_scene(seed))) for seed in {seeds}]))
"""


def output_of(program, **settings):
    done = subprocess.run(
        [sys.executable, "-c", program],
        cwd=Path(__file__).parent.parent,
        env=os.environ | settings,
        capture_output=True,
        text=True,
        timeout=280,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_generated_scenes_run_with_bounds_checks():
    lengths = output_of(IN_CHECKED_KERNELS, NUMBA_BOUNDSCHECK="1").split()
    assert lengths.count("46") > 270  # few are refused


def test_without_the_compiler_the_frames_are_the_same():
    seeds = range(6)
    plain = output_of(IN_PLAIN_PYTHON.format(seeds=seeds), NUMBA_DISABLE_JIT="1")
    assert json.loads(plain) == [frames_until_refusal(Simulation(random_scene(seed))) for seed in seeds]
