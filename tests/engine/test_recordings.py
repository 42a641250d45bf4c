"""Every recording of the game is reproduced with no tolerance."""

import gzip
import json
from pathlib import Path

import pytest

import ticksim

RECORDINGS = sorted((Path(__file__).parent.parent / "cases").glob("*/*.jsonl.gz"))


def pinned(frame):
    """Where the world's own items fly is left to chance, and recordings have no header."""
    entities = [entity for entity in frame["entities"] if entity["type"] != "item" or "id" in entity]
    return {key: frame[key] for key in ("tick", "explosions", "blocks")} | {"entities": entities}


def test_the_recordings_are_there():
    assert len(RECORDINGS) > 500


@pytest.mark.parametrize("recording", RECORDINGS, ids=lambda path: f"{path.parent.name}/{path.name[:-9]}")
def test_the_trace_equals_the_game(recording):
    name, game = recording.name.removesuffix(".jsonl.gz").split(".", 1)
    frames = ticksim.Simulation(ticksim.load(recording.with_name(f"{name}.json"), game=game)).frames()
    with gzip.open(recording, "rt", encoding="utf-8") as lines:
        for frame, line in zip(frames, lines, strict=True):
            assert pinned(json.loads(json.dumps(frame))) == pinned(json.loads(line))
