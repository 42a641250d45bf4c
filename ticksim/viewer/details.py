"""The values that the sidebar lists, with every digit."""

from functools import partial

from ticksim.game.blocks import Cell
from ticksim.game.entities import LIVING, Kind
from ticksim.systems.blocks.survey import is_piston, is_usable
from ticksim.viewer import actions, editing, overview
from ticksim.viewer.colours import ACCENT, AXES, BLAST, PUSH
from ticksim.viewer.draw_entities import entity_colour
from ticksim.viewer.looks import colour_of
from ticksim.viewer.playback import Still
from ticksim.viewer.recording import during
from ticksim.viewer.sections import Line, Link, Section, Value
from ticksim.viewer.state import Viewer
from ticksim.viewer.steps import Numbers, Rows
from ticksim.wording import block_name, counted

_STOPS = {-1: "an entity", -2: "the world border"}


def details(viewer: Viewer) -> list[Section]:
    still, sections = viewer.still, []
    assert still
    if isinstance(viewer.selected, tuple):
        sections.append(_block(viewer, still, viewer.selected))
    elif viewer.selected is not None:
        sections += [_entity(viewer, still), *_push(viewer), *_moves(viewer, still)]
    if viewer.subject is not None:
        sections.append(_explosion(viewer, still, viewer.subject))
    if viewer.selected is None:
        return overview.around(sections, still, can_use=not viewer.document.is_trace)
    return sections


def print_details(viewer: Viewer) -> None:
    """A window's text cannot be copied, and a terminal's can."""
    for section in details(viewer) if viewer.still else []:
        values = [f"  {line.label}: {line.text}" for line in section.lines if isinstance(line, Value)]
        lines = [f"{section.title}  {section.note}", *values] if values else []
        for line in lines:
            print("".join(filter(str.isprintable, line)), flush=True)
    viewer.tell("The values are in the terminal.")


def _vector(label: str, vector: Numbers) -> list[Line]:
    values = enumerate(vector.tolist())
    return [Value(f"{label} {'xyz'[axis]}", repr(value), AXES[axis], gap=not axis) for axis, value in values]


def _entity(viewer: Viewer, still: Still) -> Section:
    rows, words = viewer.selected_rows(), still.recording.words
    if not len(rows):
        return Section("Entity", "", ["It is not in the world at this point. Escape lets go of it."])
    row, following = rows[0], viewer.director.following is not None
    lines: list[Line] = [Link("Follow", "F", ACCENT, actions.follow, following)]
    lines.append(Value("type", words[row["type"]], gap=True))
    if number := still.recording.numbering.names.get(int(row["serial"])):
        lines.append(Value("known as", number))
    if row["item"]:
        amount = f" ×{row['item_count']}" if row["kind"] == Kind.ITEM else ""
        lines.append(Value("item" if amount else "block", words[row["item"]] + amount))
    if row["kind"] == Kind.TNT or (row["kind"] == Kind.MINECART and row["fuse"] > 0):
        lines.append(Value("fuse", str(row["fuse"])))
    if row["kind"] & LIVING:
        lines.append(Value("health", repr(float(row["health"]))))
    lines.append(Value("on ground", "yes" if row["on_ground"] else "no"))
    lines += [*_vector("pos", row["pos"]), *_vector("motion", row["motion"])]
    if still.focus is not None and not still.is_exact and (serial := still.explosions[still.focus]["serial"]):
        lines.append(f"As after tick {still.tick - (row['serial'] > serial)}.")
    note = f"id {row['id']}" if row["id"] >= 0 else ""
    return Section(overview.title(still, row), note, lines, entity_colour(still.recording, row))


def _stop(label: str, stop: Rows, states: list[str]) -> list[Value]:
    state = int(stop["state"])
    if state <= 0:
        return [Value(label, _STOPS[state])] if state else []
    return [
        Value(label, block_name(states[state])),
        Value("at", overview.spaced(stop["cell"].tolist())),
    ]


def _moves(viewer: Viewer, still: Still) -> list[Section]:
    log, sections = viewer.probes.entity, []
    for move in during(still.so_far(log.moves), still.tick, still.tick)[:3] if log else []:
        assert log
        lines = _vector("moved", move["allowed"])
        for axis, name in enumerate("xyz"):
            if move["wanted"][axis] != move["allowed"][axis]:
                lines.append(Value(f"wanted {name}", repr(float(move["wanted"][axis])), AXES[axis], gap=True))
                lines += _stop("stopped by", move[f"stop_{name}"], log.states)
        sections.append(Section("Piston's push" if move["is_shove"] else "Move", f"tick {still.tick}", lines))
    return sections


def _push(viewer: Viewer) -> list[Section]:
    log = viewer.probes.explosion
    if not log or not viewer.probes.entity:
        return []
    if not len(log.pushes):
        return [Section("Push", "", ["This explosion does not reach it."], PUSH)]
    push = log.pushes[0]
    lines = [
        Value("distance", repr(float(push["distance"]))),
        Value("exposure", f"{push['clear']} of {push['samples']}"),
        *_stop("shaded by", push["shadow"], log.states),
        Value("raw damage", repr(float(push["raw_damage"]))),
        *([Value("damage", repr(float(push["damage"])))] if push["kind"] & LIVING else []),
        *_vector("push", push["push"]),
    ]
    return [Section("Push", "by this explosion", lines, PUSH)]


def _explosion(viewer: Viewer, still: Still, index: int) -> Section:
    row, log, count = still.explosions[index], viewer.probes.explosion, len(still.explosions)
    lines: list[Line] = [
        Value("power", repr(float(row["power"]))),
        Value("destroys", counted(int(row["destroyed"]), "block")),
    ]
    if log and not viewer.probes.entity:
        lines.append(Value("reaches", counted(int(log.pushes["count"].sum()), "entity", "entities")))
    lines += _vector("centre", row["pos"])
    if still.focus is None:
        lines.append("Down steps into the tick, to the world as each explosion found it.")
    return Section("Explosion", f"{index + 1} of {count} in tick {still.tick}", lines, BLAST)


def _block(viewer: Viewer, still: Still, cell: Cell) -> Section:
    state = still.recording.terrain.block(cell)
    lines: list[Line] = []
    if (is_usable(state) or is_piston(state)) and not viewer.document.is_trace:
        label = "Use it" if is_usable(state) else "Update it"
        lines.append(Link(label, "right click", ACCENT, partial(editing.use, cell=cell)))
    lines.append(Value("at", overview.spaced(cell), gap=bool(lines)))
    lines += [Value(key, value) for key, value in state.properties.items()]
    carried = [text for at, text, _ in still.moment.moving if at == cell and text != state.text]
    lines += [Value("carries", block_name(text)) for text in carried]
    lines += [Value("resistance", repr(state.resistance), gap=True), Value("friction", repr(state.friction))]
    if state.fluid:
        lines.append(Value("own height", repr(state.fluid_height)))
    for box in state.shape.boxes:
        spans = [f"{box[axis]!r} to {box[axis + 3]!r}" for axis in range(3)]
        lines += [Value(f"box {'xyz'[n]}", span, AXES[n], gap=not n) for n, span in enumerate(spans)]
    if not state.shape.boxes and state.name != "moving_piston":
        lines.append("Entities pass through it.")
    return Section(state.name, "", lines, colour_of(state))
