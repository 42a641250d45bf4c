"""Heavy scenes of other kinds than the recorded ones: python benchmarks/heavy.py [SCENE...]

The game was not timed on these. Its column is the estimate of `ticksim lag`.
"""

import sys
from random import Random

from game import milliseconds

from ticksim import Fill, Rules, Scene, Spawn
from ticksim.tools.lag import predict

draw = Random(1).uniform


def ground(block, depth=1, reach=100):
    return Fill(block, from_=(-reach, 64 - depth, -reach), to=(reach, 63, reach))


def strewn(type, count, reach, low=64, high=64, **keys):
    return [
        Spawn(type, (draw(-reach, reach), draw(low, high), draw(-reach, reach)), **keys) for _ in range(count)
    ]


def craters(block, drops):
    tnt = [Spawn("tnt", (x, 64, z), fuse=1) for x in range(-45, 45, 9) for z in range(-45, 45, 9)]
    blocks = [ground("bedrock", 9), ground(block, 8)]
    return Scene(ticks=60, rules=Rules(do_tile_drops=drops), blocks=blocks, entities=tnt)


def on_obsidian(ticks, entities, *blocks):
    return Scene(ticks=ticks, blocks=[ground("obsidian"), *blocks], entities=entities)


SCENES = {
    "a stack of 5,000 digs into stone": Scene(
        ticks=2,
        rules=Rules(do_tile_drops=False),
        blocks=[ground("stone", 40, 20)],
        entities=[Spawn("tnt", (0.5, 64, 0.5), fuse=2, count=5000)],
    ),
    "2,000 TNT at distinct places in one block": on_obsidian(2, strewn("tnt", 2000, 0.5, fuse=2)),
    "1,000 TNT at 500 blocks a tick, diagonally": on_obsidian(
        10, strewn("tnt", 1000, 90, motion=(500, 0, 500))
    ),
    "3,000 TNT in water": on_obsidian(
        79, strewn("tnt", 3000, 50), Fill("water", from_=(-60, 64, -60), to=(60, 64, 60))
    ),
    "2,000 pearls in flight": on_obsidian(80, strewn("ender_pearl", 2000, 50, 100, 150, motion=(0.5, 1, 0))),
    "3,000 items land and merge": on_obsidian(100, strewn("item", 3000, 30, 64, 70)),
    "2,000 sand land": on_obsidian(60, strewn("falling_block", 2000, 50, 70, 90)),
    "500 pigs jostle": on_obsidian(60, strewn("pig", 500, 10)),
    "100 craters in dirt, with drops": craters("dirt", drops=True),
    "100 craters in sand": craters("sand", drops=False),
}


def main(names):
    print("| scene | ticksim, ms | game, estimated ms | times the game |\n| --- | ---: | ---: | ---: |")
    for name in names or SCENES:
        ours, game = min(milliseconds(SCENES[name]) for _ in range(3)), 1000 * predict(SCENES[name]).seconds
        print(f"| {name} | {ours:,.0f} | {game:,.0f} | {game / ours:,.0f} |")


if __name__ == "__main__":
    main(sys.argv[1:])
