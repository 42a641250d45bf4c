"""The two ways in which the game nests updates."""

import sys

import pytest

from ticksim.errors import NotSimulatedError
from ticksim.systems.blocks import chains
from ticksim.systems.blocks.chains import AtOnce, HeldBack


def reactions(chain, sends):
    """A target, once updated, sends to those that `sends` lists for it. "a." ends its reaction."""
    story = []

    def deliver(targets, _):
        for target in targets:
            story.append(target)
            for others in sends.get(target, ()):
                chain.send(deliver, iter(others), None)
            story.append(f"{target}.")
            if chain.held:
                return

    chain.send(deliver, iter("ab"), None)
    return " ".join(story)


@pytest.mark.parametrize(
    ("chain", "story"), [(AtOnce, "a c e e. c. d d. a. b b."), (HeldBack, "a a. c c. e e. d d. b b.")]
)
def test_consequences_come_before_the_next_update_in_line(chain, story):
    assert reactions(chain(), {"a": ["c", "d"], "c": ["e"]}) == story


def test_an_endless_chain_is_cut_off_in_newer_versions(monkeypatch):
    monkeypatch.setattr(chains, "MOST_SENDINGS", 3)
    chain = HeldBack()
    for _ in range(2):
        assert reactions(chain, {"a": ["a"]}) == "a a. a a. a a. b b."


def test_an_endless_chain_stops_the_run_in_the_oldest():
    limit = sys.getrecursionlimit()
    with pytest.raises(NotSimulatedError, match="without end"):
        reactions(AtOnce(), {"a": ["a"]})
    assert sys.getrecursionlimit() == limit
