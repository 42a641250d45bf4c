"""What differs between game versions. Systems ask for a behaviour by name, never for a version."""

from dataclasses import dataclass, replace
from struct import pack, unpack


def single(value: float) -> float:
    """`value` rounded to single precision."""
    return float(unpack("f", pack("f", value))[0])


@dataclass(frozen=True)
class Behaviour:
    """The defaults are those of the oldest version."""

    data_version: int = 2586  # the number that saved builds carry

    # The world
    min_y: int = 0
    max_y: int = 255
    void_y: float = -64.0
    lazy_entities_lose_their_place: bool = False
    removed_entities_linger: bool = True
    negative_sections_come_last: bool = False

    # Arithmetic
    single_precision_roots: bool = True
    shortest_unit_vector: float = 1e-4
    carries_box: bool = True

    # Movement
    sweeps_single_axis_apart: bool = True
    border_always_listed: bool = True
    moves_tiny_free_distances: bool = False
    walls_stop_both_axes: bool = False
    has_supporting_block: bool = False
    footing_depth: float = 0.5000001
    item_speed_depth: float = 0.5000001
    item_friction_depth: float = 1.0
    steps_by_trial_heights: bool = False
    pig_step_height: float = 0.5
    fall_step_is_single: bool = False
    fall_reset_ray_length: float = 0.0
    falls_in_doubles: bool = False
    stalagmite_extra_fall: float = 2.0
    cobwebs_slow_shoves: bool = True

    # Block effects and fluids
    effects_follow_path: bool = False
    touch_margin: float = 0.001
    fluid_depth_from_feet: bool = False
    landing_updates_lava: bool = False
    honey_undoes_drag: bool = False
    bubbles_surface_under_anything_empty: bool = False
    bubbles_limit_snowballs: bool = True
    resting_fire_time: int = -1
    fire_lights_at_once: bool = False

    # Kinds of entity
    projectiles_drag_first: bool = False
    projectiles_stop_at_hit: bool = False
    projectile_gravity: float = single(0.03)
    projectile_margin_grows: bool = False
    projectiles_knock_back: bool = False
    death_rebuilds_box: bool = True
    swell_adds_in_singles: bool = True
    falling_block_lift: float = single((1 - single(0.98)) / 2)
    falling_block_leaves_in_first_turn: bool = True
    falling_block_max_y: int = 256
    item_float_depth: float = single(single(0.25 * single(0.85)) - single(1 / 9))
    item_burial_margin: float = 0.0
    dead_pigs_hang: bool = True
    only_pushable_are_pushed_back: bool = False
    suffocation_height: float = single(0.1)
    breathing_depth: float = single(1 / 9)  # below the eyes
    weightless_stands_slow_down: bool = True
    boat_gravity: float = single(0.04)
    boat_buoyancy: float = 0.06153846016296973
    boats_need_room_to_surface: bool = False
    boats_break_on_landing: bool = True
    minecarts_slow_in_water: bool = False
    any_blast_lights_minecarts: bool = False
    crystals_ignore_fire: bool = False

    # Explosions
    rays_end_at_world_limits: bool = False
    exposure_steps_are_single: bool = True
    least_power: float = 0.0
    hurts_eyes_at_centre: bool = False
    damage_keeps_fraction: bool = False
    culprit_knocks_back: bool = True
    knockback_in_singles: bool = True
    blast_protection_scales_push: bool = False
    blast_protection_adds_up: bool = False
    fire_protection_adds_up: bool = False
    harmless_blasts_spare_objects: bool = False
    has_decay_rules: bool = False
    has_wind_charges: bool = False
    drop_height: float = 0.0

    # Blocks
    holds_back_updates: bool = False
    quiet_changes_skip_leaving_effects: bool = False
    support_checked_on_shape_update: bool = False
    diagonal_updates_reach_only_dust: bool = False
    dust_climbs_trapdoors: bool = False
    comparator_zeroes_losing_output: bool = False
    note_block_reads_above: bool = False
    copper_has_instruments: bool = False
    water_bucket_wasted_on_waterlogged: bool = False
    fluid_changes_are_loud: bool = False
    honey_carry_height: float = 1.5000000999999998
    honey_carries_what_it_supports: bool = False
    pressure_plate_inset: float = 0.125
    toggled_torches_also_leave: bool = True
    nether_wood_sounds_wooden: bool = False
    throws_scatter_in_a_triangle: bool = False

    # Commands
    fuse_tag: str = "Fuse"


_1_16_5 = Behaviour()

_1_20_1 = replace(
    _1_16_5,
    data_version=3465,
    min_y=-64,
    max_y=319,
    void_y=-128.0,
    lazy_entities_lose_their_place=True,
    removed_entities_linger=False,
    negative_sections_come_last=True,
    single_precision_roots=False,
    carries_box=False,
    sweeps_single_axis_apart=False,
    border_always_listed=False,
    walls_stop_both_axes=True,
    has_supporting_block=True,
    footing_depth=single(0.500001),
    item_speed_depth=single(0.999999),
    item_friction_depth=single(0.999999),
    pig_step_height=single(0.6),
    fall_step_is_single=True,
    fall_reset_ray_length=float("inf"),
    touch_margin=1e-7,
    falling_block_lift=0.0,
    falling_block_leaves_in_first_turn=False,
    falling_block_max_y=320,
    item_burial_margin=1e-7,
    dead_pigs_hang=False,
    death_rebuilds_box=False,
    swell_adds_in_singles=False,
    only_pushable_are_pushed_back=True,
    suffocation_height=1e-6,
    minecarts_slow_in_water=True,
    rays_end_at_world_limits=True,
    exposure_steps_are_single=False,
    culprit_knocks_back=False,
    knockback_in_singles=False,
    blast_protection_scales_push=True,
    has_decay_rules=True,
    drop_height=-0.125,
    holds_back_updates=True,
    diagonal_updates_reach_only_dust=True,
    dust_climbs_trapdoors=True,
    comparator_zeroes_losing_output=True,
    note_block_reads_above=True,
    water_bucket_wasted_on_waterlogged=True,
    honey_carry_height=1.5000010000000001,
    honey_carries_what_it_supports=True,
    pressure_plate_inset=0.0625,
    nether_wood_sounds_wooden=True,
    throws_scatter_in_a_triangle=True,
)

_26_1 = replace(
    _1_20_1,
    data_version=4790,
    shortest_unit_vector=single(1e-5),
    moves_tiny_free_distances=True,
    steps_by_trial_heights=True,
    fall_reset_ray_length=8.0,
    falls_in_doubles=True,
    stalagmite_extra_fall=2.5,
    cobwebs_slow_shoves=False,
    effects_follow_path=True,
    fluid_depth_from_feet=True,
    landing_updates_lava=True,
    honey_undoes_drag=True,
    bubbles_surface_under_anything_empty=True,
    bubbles_limit_snowballs=False,
    resting_fire_time=0,
    fire_lights_at_once=True,
    projectiles_drag_first=True,
    projectiles_stop_at_hit=True,
    projectile_gravity=0.03,
    projectile_margin_grows=True,
    projectiles_knock_back=True,
    falling_block_max_y=319,
    item_float_depth=single(0.1),
    breathing_depth=0.0,
    weightless_stands_slow_down=False,
    boat_gravity=0.04,
    boat_buoyancy=0.04 / 0.65,
    boats_need_room_to_surface=True,
    boats_break_on_landing=False,
    any_blast_lights_minecarts=True,
    crystals_ignore_fire=True,
    least_power=single(1e-5),
    hurts_eyes_at_centre=True,
    damage_keeps_fraction=True,
    blast_protection_adds_up=True,
    fire_protection_adds_up=True,
    harmless_blasts_spare_objects=True,
    has_wind_charges=True,
    quiet_changes_skip_leaving_effects=True,
    support_checked_on_shape_update=True,
    copper_has_instruments=True,
    fluid_changes_are_loud=True,
    toggled_torches_also_leave=False,
    fuse_tag="fuse",
)

# Oldest first. Each has its block facts in data/blocks.<version>.json.gz.
VERSIONS = {"1.16.5": _1_16_5, "1.20.1": _1_20_1, "26.1": _26_1}
DEFAULT_VERSION = "26.1"
