"""Seeded access patterns: one request of one warp, with its offsets in a table."""

import re
import struct
from random import Random
from typing import NamedTuple

LANES = 32
BYTES = 4096
IDLE = -1
TYPES = {
    1: "unsigned char",
    2: "unsigned short",
    4: "unsigned",
    8: "uint2",
    16: "uint4",
}

SOURCE = """// kernelscope: grid 1, block 32, n 1024
using T = {type};
__constant__ int offsets[32] = {{1}};

__global__ void kernel(const float* in, float* out, int n) {{
  const int lane = threadIdx.x;
  const int at = offsets[lane];
  {body}
}}
"""
SHARED = """__shared__ __attribute__((aligned(128))) float cells[1024];
  for (int row = 0; row < 32; ++row) cells[32 * row + lane] = row;
  __syncthreads();
  """
LOAD = "if (at >= 0) ((T*)out)[lane] = ((const T*){})[at / sizeof(T)];"
STORE = """const T value = ((const T*)in)[1];
  if (at >= 0) ((T*){})[at / sizeof(T)] = value;"""
BODIES = {
    ("global", "load"): LOAD.format("in"),
    ("global", "store"): STORE.format("out"),
    ("shared", "load"): SHARED + LOAD.format("cells"),
    ("shared", "store"): SHARED
    + STORE.format("cells")
    + "\n  __syncthreads();\n  out[lane] = cells[lane];",
}


class Kind(NamedTuple):
    space: str
    action: str
    width: int

    def name(self) -> str:
        return f"{self.space}-{self.action}-{self.width}"

    def source(self) -> str:
        return SOURCE.format(
            type=TYPES[self.width], body=BODIES[self.space, self.action]
        )


KINDS = [Kind(space, action, width) for space, action in BODIES for width in TYPES]


def draw_kind(random: Random) -> Kind:
    """Wide accesses to shared memory have the most rules, so they come most often."""
    weights = [6 if kind.space == "shared" and kind.width > 4 else 1 for kind in KINDS]
    return random.choices(KINDS, weights)[0]


def draw_offsets(random: Random, width: int) -> list[int]:
    """In bytes, or IDLE."""
    count = BYTES // width
    start = random.choice([0, random.randrange(count)])
    stride = random.choice([0, 1, 1, 1, 2, 3, 4, 5, 8, 16, 17, 32, 33, 64, -1])
    span = random.choice([2, 4, 8, 16, 32, 64, count])
    side = random.choice([2, 4, 8, 16])
    places = random.choice(
        [
            [stride * lane for lane in range(LANES)],
            [random.randrange(span) for _ in range(LANES)],
            [stride * random.randrange(span) for _ in range(LANES)],
            [lane // side * stride + lane % side for lane in range(LANES)],
            [lane % side * stride + lane // side for lane in range(LANES)],
            random.sample(range(LANES), LANES),
        ]
    )
    if random.random() < 0.5:  # lanes that share their addresses
        bits = random.choice([1, 1, 2, 2, 3, 4, 8, 16, random.randrange(LANES)])
        kept = [bit for bit in range(5) if not bits >> bit & 1]
        packed = [
            sum((lane >> bit & 1) << to for to, bit in enumerate(kept))
            for lane in range(LANES)
        ]
        chosen = random.choice([packed, [lane & ~bits for lane in range(LANES)]])
        places = [places[lane] for lane in chosen]
    if random.random() < 0.15:
        places[random.randrange(LANES)] = random.randrange(count)

    some, others = random.getrandbits(LANES), random.getrandbits(LANES)
    run = ((1 << random.randint(1, LANES)) - 1) << random.choice(
        [0, random.randrange(LANES)]
    )
    quarters = sum(
        0xFF << shift for shift in range(0, LANES, 8) if random.random() < 0.5
    )
    mask = (
        random.choice(
            [-1, -1, -1, some, some & others, some | others, run, quarters, 0x55555555]
        )
        or 1
    )
    return [
        (start + place) % count * width if mask >> lane & 1 else IDLE
        for lane, place in enumerate(places)
    ]


def with_offsets(ptx: str, offsets: list[int]) -> str:
    """The PTX of a kind's source, with another table."""
    table = ", ".join(map(str, struct.pack(f"<{LANES}i", *offsets)))
    changed, times = re.subn(r"(offsets\[128\] = )\{.*\}", rf"\1{{{table}}}", ptx)
    assert times == 1
    return changed
