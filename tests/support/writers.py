"""Writes schematics in each format, in the plainest way, for the readers to be held against."""

import gzip
import io
import re
from itertools import product

import pynbt

AIR = "air"


class Longs(list):
    pass


def tag(value):
    match value:
        case dict():
            return pynbt.TAG_Compound({key: tag(member) for key, member in value.items()})
        case Longs():
            return pynbt.TAG_Long_Array(list(value))
        case tuple():
            return pynbt.TAG_Int_Array(list(value))
        case list():
            members = [tag(member) for member in value]
            return pynbt.TAG_List(type(members[0]) if members else pynbt.TAG_End, members)
    kinds = {bytes: pynbt.TAG_Byte_Array, str: pynbt.TAG_String, int: pynbt.TAG_Int, float: pynbt.TAG_Double}
    return kinds[type(value)](value)


def write(path, root):
    stream = io.BytesIO()
    pynbt.NBTFile(value=tag(root)).save(stream)
    path.write_bytes(gzip.compress(stream.getvalue(), mtime=0))
    return path


def cells(size):
    return [(x, y, z) for y, z, x in product(range(abs(size[1])), range(abs(size[2])), range(abs(size[0])))]


def indexed(size, blocks):
    palette = list(dict.fromkeys([AIR, *blocks.values()]))
    numbers = {text: number for number, text in enumerate(palette)}
    return palette, [numbers[blocks.get(cell, AIR)] for cell in cells(size)]


def compound(text):
    properties = dict(re.findall(r"(\w+)=(\w+)", text))
    return {"Name": "minecraft:" + text.partition("[")[0]} | (
        {"Properties": properties} if properties else {}
    )


def xyz(cell):
    return dict(zip("xyz", cell, strict=True))


def region(size, blocks, position=(0, 0, 0), **more):
    palette, indices = indexed(size, blocks)
    bits = max(2, (len(palette) - 1).bit_length())
    packed = sum(index << bits * place for place, index in enumerate(indices))
    longs = [(packed >> start) % 2**64 for start in range(0, bits * len(indices), 64)]
    return {
        "Position": xyz(position),
        "Size": xyz(size),
        "BlockStatePalette": [compound(text) for text in palette],
        "BlockStates": Longs(value - 2**64 * (value >> 63) for value in longs),
        **more,
    }


def litematic(*regions, data_version=2586):
    named = {f"区域 {number}": one for number, one in enumerate(regions)}
    return {"Version": 5, "MinecraftDataVersion": data_version, "Regions": named}


def varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def sponge(size, blocks, version=2, data_version=2586, block_entities=(), **more):
    palette, indices = indexed(size, blocks)
    numbers = {f"minecraft:{text}": number for number, text in enumerate(palette)}
    data = b"".join(map(varint, indices))
    root = {"Version": version, "DataVersion": data_version, **dimensions(size), **more}
    contents = {"Palette": numbers, "BlockEntities": list(block_entities)}
    if version == 3:
        return {"Schematic": root | {"Blocks": contents | {"Data": data}}}
    return root | contents | {"BlockData": data}


def dimensions(size):
    return dict(zip(("Width", "Height", "Length"), size, strict=True))


def structure(size, blocks, data_version=2586, tags=None, entities=()):
    palette = list(dict.fromkeys(blocks.values()))
    return {
        "DataVersion": data_version,
        "size": list(size),
        "palette": [compound(text) for text in palette],
        "blocks": [
            {"pos": list(cell), "state": palette.index(text)}
            | ({"nbt": tags[cell]} if cell in (tags or {}) else {})
            for cell, text in blocks.items()
        ],
        "entities": list(entities),
    }


def snbt(size, blocks):
    def state(text):
        return '"minecraft:' + text.translate(str.maketrans("[]=", "{}:")) + '"'

    data = "".join(f"    {{pos: {list(cell)}, state: {state(text)}}},\n" for cell, text in blocks.items())
    return f"{{\n  DataVersion: 2586,\n  size: {list(size)},\n  data: [\n{data}  ],\n  entities: []\n}}\n"


def legacy(size, blocks, **more):
    pairs = [blocks.get(cell, (0, 0)) for cell in cells(size)]
    ids, data = map(bytes, zip(*pairs, strict=True))
    return {**dimensions(size), "Materials": "Alpha", "Blocks": ids, "Data": data, **more}
