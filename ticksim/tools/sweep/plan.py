"""All the runs of a sweep, numbered. A run's number alone decides its row, wherever it is run."""

import hashlib
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import permutations
from pathlib import Path
from typing import Any

from ticksim.errors import InputError
from ticksim.files import naming, read_bytes
from ticksim.limits import require_at_most, require_between
from ticksim.scene.checking import checked, checked_document
from ticksim.scene.decoding import to_document
from ticksim.scene.expectations import require_reachable
from ticksim.scene.model import Scene
from ticksim.scene.names import subject_name
from ticksim.tools.sweep.keys import Route, routes_of, with_value
from ticksim.tools.sweep.values import MOST_VARIANTS, parse_values

MOST_RUNS = 2_000_000
_MOST_NAMES = 50


@dataclass(frozen=True)
class Axis:
    key: str
    routes: list[Route]
    values: list[Any]


@dataclass(frozen=True)
class Plan:
    """Run number n has variant n // seeds, and the variant's own seed plus n % seeds."""

    scene: Scene
    axes: list[Axis]
    seeds: int
    names: list[str]  # of the entities that have columns
    shot: str | None = None  # if the user chose it
    builds: dict[str, bytes] = field(default_factory=dict)  # the schematics, which other machines lack
    version: str = field(default_factory=lambda: version("ticksim"))

    @property
    def variants(self) -> int:
        return math.prod(len(axis.values) for axis in self.axes)

    @property
    def runs(self) -> int:
        return self.variants * self.seeds

    def values(self, variant: int) -> dict[str, Any]:
        """The last key changes fastest."""
        chosen = {}
        for axis in reversed(self.axes):
            variant, index = divmod(variant, len(axis.values))
            chosen[axis.key] = axis.values[index]
        return dict(reversed(chosen.items()))

    def document(self, variant: int) -> dict[str, Any]:
        document: Any = self.scene
        for axis, value in zip(self.axes, self.values(variant).values(), strict=True):
            for route in axis.routes:
                document = with_value(document, route, value)
        return to_document(document)

    def fingerprint(self) -> str:
        """Differs between any two plans that could give different rows."""
        digest = hashlib.sha256(repr((self.version, self.scene, self.axes, self.seeds, self.names)).encode())
        for content in self.builds.values():
            digest.update(content)
        return digest.hexdigest()[:12]


def label(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={value}" for key, value in values.items())


def make_plan(
    scene: Scene, seeds: int, vary: Mapping[str, Iterable[Any] | str], follow: Sequence[str] = ()
) -> Plan:
    """Checks every variant, so that no sweep stops halfway for a wrong value."""
    scene = checked(scene)
    require_between("the number of seeds", seeds, 1, MOST_RUNS)
    require_between("the last seed", scene.seed + seeds - 1, -(2**63), 2**63 - 1)
    followed = [subject_name(name, scene.names, scene.game) for name in follow]
    numbered = [e.entity for e in scene.expect if e.entity and e.entity not in scene.names]
    names = list(dict.fromkeys([*(scene.watch or scene.names), *numbered, *followed]))
    if len(names) > _MOST_NAMES:
        raise InputError(
            f"a row has room for {_MOST_NAMES} named entities, not {len(names):,}; list some in 'watch'"
        )
    axes = [_axis(key.strip(), values, scene) for key, values in vary.items()]
    plan = Plan(scene, axes, seeds, names, next(iter(followed), None))
    for one, other in permutations(plan.axes, 2):
        if any(inner[: len(outer)] == outer for outer in one.routes for inner in other.routes):
            raise InputError(f"{one.key} and {other.key} would both set the same value")
    require_at_most("combinations of values", plan.variants, MOST_VARIANTS)
    require_at_most("runs", plan.runs, MOST_RUNS)
    for variant in range(plan.variants):
        with naming(f"with {label(plan.values(variant))}" if vary else "the scene"):
            document = plan.document(variant)
            varied = checked_document(document, Path())
            require_reachable(varied)
        for given, found in zip(document.get("schematics", ()), varied.schematics, strict=True):
            if given["file"] not in plan.builds:
                with naming(found.file):
                    plan.builds[given["file"]] = read_bytes(Path(found.file))
    return plan


def _axis(key: str, given: Iterable[Any] | str, scene: Scene) -> Axis:
    with naming(f"cannot vary {key}"):
        routes = routes_of(key, scene)
        given = given if isinstance(given, Iterable) else [given]
        values = parse_values(given) if isinstance(given, str) else to_document({"all": list(given)})["all"]
        if not values:
            raise InputError("it has no values")
        return Axis(key, routes, values)
