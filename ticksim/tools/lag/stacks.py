"""The cost of a scene over the sizes of two of its stacks."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from msgspec.structs import replace

from ticksim import limits
from ticksim.errors import InputError
from ticksim.files import AnyPath
from ticksim.progress import Advance, unheeded
from ticksim.scene.checking import checked
from ticksim.scene.loading import as_scene
from ticksim.scene.model import Scene
from ticksim.scene.names import known_name
from ticksim.tools.lag.counting import RECORDED_CHUNKS
from ticksim.tools.lag.prediction import predict

STEPS = 20
LARGEST_STACK = 640


@dataclass(frozen=True)
class StackMap:
    """Each table has a row for each size of the first stack, and a column for each size of the second."""

    first: str
    second: str
    sizes: list[int]
    seconds: list[list[float]]
    movement_seconds: list[list[float]]
    explosion_seconds: list[list[float]]
    overflows: list[list[bool]]


def sizes_up_to(most: int) -> list[int]:
    limits.require_between("the largest stack", most, 1, limits.ENTITIES // 2)
    return sorted({round(most * step / STEPS) for step in range(STEPS + 1)})


def with_counts(scene: Scene, counts: dict[str, int]) -> Scene:
    """The scene with other sizes for its named stacks."""
    entities = [replace(spawn, count=counts.get(spawn.name or "", spawn.count)) for spawn in scene.entities]
    return replace(scene, entities=entities, expect=[])


def _stack_name(scene: Scene, text: str) -> str:
    names = [spawn.name for spawn in scene.entities if spawn.name]
    name = known_name(text, names)
    if names.count(name) > 1:
        raise InputError(f"{names.count(name)} entries are named {name!r}; a stack is one entry with a count")
    return name


def map_stacks(
    scene: Scene | AnyPath,
    first: str,
    second: str,
    most: int = LARGEST_STACK,
    *,
    scale: float = 1.0,
    loaded: int = RECORDED_CHUNKS,
    advance: Advance = unheeded,
) -> StackMap:
    """Predict with each of two named stacks at sizes from 0 to `most`. `advance(1)` follows each run."""
    scene = checked(as_scene(scene))
    first, second, sizes = _stack_name(scene, first), _stack_name(scene, second), sizes_up_to(most)
    if first == second:
        raise InputError(f"both stacks are {first!r}; name two")
    results = []
    for one, other in product(sizes, repeat=2):
        cost = predict(with_counts(scene, {first: one, second: other}), scale=scale, loaded=loaded)
        results.append((cost.seconds, cost.movement_seconds, cost.explosion_seconds, len(cost.overflows)))
        advance(1)
    total, movement, explosions, overflows = np.array(results).T.reshape(-1, len(sizes), len(sizes))
    return StackMap(
        first, second, sizes, total.tolist(), movement.tolist(), explosions.tolist(), (overflows > 0).tolist()
    )
