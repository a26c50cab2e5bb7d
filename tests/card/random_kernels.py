"""Seeded random kernels, free of races and of undefined behaviour.

Every value goes into a hash, which each thread stores after each statement of the
kernel's body. So the first row of the output that differs names the statement.
"""

import re
from random import Random

ROWS = 12
BLOCKS = 2
TOTALS = 16

HEAD = """// kernelscope: grid {blocks}, block {block}, n {n}
#pragma clang diagnostic ignored "-Weverything"
using U = unsigned;
using W = unsigned long long;
using L = long long;

__constant__ U awkward[8] = {{0, 1, 0x80000000, 0xffffffff,
  0x7f800000, 0x7fffffff, 0x3f000000, 0x4f000000}};

__device__ U mix(U x) {{ x *= 0x9e3779b1; return x ^ x >> 15; }}
__device__ U start(U x) {{ x = mix(mix(x));
  return x % 8 == 0 ? awkward[x / 8 % 8] : x >> x % 3 * 12; }}
__device__ U note(U& h, U x) {{ h = mix(h + x); return x; }}
__device__ W note(U& h, W x) {{ h = mix(mix(h + U(x)) + U(x >> 32)); return x; }}
__device__ float note(U& h, float x) {{ x = x != x ? 1.5f : x;
  note(h, __float_as_uint(x)); return x; }}
__device__ double note(U& h, double x) {{ x = x != x ? 1.5 : x;
  note(h, W(__double_as_longlong(x))); return x; }}
__device__ __noinline__ U steps(U x) {{ U k = 0;
  for (x = x % 19 + 1; x > 1; ++k) x = x % 2 ? 3 * x + 1 : x / 2;
  return k; }}

__global__ void kernel(const float* in, float* out, int n) {{
  __shared__ U row[{block}];
  const U t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  U* totals = (U*)out + {totals};
  U h = 0, u0 = start(i + {seed}), u1 = start(u0 + i), u2 = start(~i);
  U list[4] = {{u0, u1, u2, i}};
  W w0 = W(u0) << 32 | u1, w1 = L(int(u2));
  float f0 = note(h, __uint_as_float(u1)), f1 = in[i] - 8, f2 = int(u0) / 4096.0f;
  double d0 = f2 / 3.0, d1 = L(w0);
"""

LEAVES = {
    "U": ["u0", "u1", "u2", "u0", "u1", "h", "t", "#u"],
    "W": ["w0", "w1", "w0", "w1", "W(#u)"],
    "F": ["f0", "f1", "f2", "f1", "f2", "#f"],
    "D": ["d0", "d1", "d0", "d1", "double(#f)"],
    "B": ["u0 % 3 == 0", "h % 2 == 0", "t % 32 < 11", "u1 < u2", "f1 > 0", "h % 7 < 5"],
}

# `$U` is an unsigned expression, `$W` a wide one, `$F` a float, `$D` a double and `$B`
# a condition. `[a;b]` is one of the choices, `#r` a rounding mode, and `#u` and `#f`
# are numbers. `<:` and `:>` become square brackets.
FORMS = {
    "U": """$U [+;-;*;&;|;^] $U
        $U * $U + $U
        [~;-]$U
        $U [<<;>>] ($U & 31)
        U(int($U) >> ($U & 31))
        $U [/;%] ($U | 1)
        $U [/;%] [3;7;10;16;1000]
        U(int($U) [/;%] int(($U | 2) & ~1))
        U(int($U) [/;%] [3;-7;8;100])
        [min;max]($U, $U)
        U([min;max](int($U), int($U)))
        U(abs(int($U | 1)))
        U([__popc;__clz;__ffs;__brev]($U))
        U([__popcll;__clzll;__ffsll]($W))
        U([__mulhi;__umulhi;__mul24;__umul24]($U, $U))
        U([__sad;__usad;__byte_perm;__funnelshift_l;__funnelshift_r]($U, $U, $U))
        U(([signed char;unsigned char;short;unsigned short])$U)
        U(short(short($U) [*;+;&] (signed char)$U))
        $U >> [3;8;17] & [1;15;255]
        U($W >> [0;13;32])
        U(__float2[int;uint]_#r($F))
        U(__double2[int;uint]_#r($D))
        $B ? $U : $U
        U($B)
        list<:$U % 4:>
        steps($U)""",
    "W": """$W [+;-;*;&;|;^] $W
        W($U) * $U
        W(L(int($U)) * int($U))
        $W [<<;>>] ($U & 63)
        W(L($W) >> ($U & 63))
        $W [/;%] ($W | 1)
        W(L($W) [/;%] L(($W | 2) & ~1ull))
        [min;max]($W, $W)
        W([min;max](L($W), L($W)))
        W([__mul64hi;__umul64hi]($W, $W))
        __brevll($W)
        W(__float2[ll;ull]_#r($F))
        W(__double2[ll;ull]_#r($D))
        $B ? $W : $W""",
    "F": """$F [+;-;*;/] $F
        $F [+;-;*;/] $F
        $F * $F [+;-] $F
        fmaf($F, $F, $F)
        [fminf;fmaxf]($F, $F)
        [-;fabsf;sqrtf;floorf;ceilf;truncf;rintf;__saturatef;1 / ]($F)
        copysignf($F, f[0;1;2])
        __[int;uint]2float_#r($U)
        __[ll;ull]2float_#r($W)
        __double2float_#r($D)
        float(([short;unsigned char])$U)
        $B ? $F : $F""",
    "D": """$D [+;-;*;/] $D
        $D * $D [+;-] $D
        [fmin;fmax]($D, $D)
        [-;fabs;sqrt;floor;ceil;trunc;rint]($D)
        double([$F;$U;int($U)])
        __[ll;ull]2double_#r($W)
        $B ? $D : $D""",
    "B": """$U [<;<=;==;!=] $U
        int($U) [<;>=] int($U)
        [$W < $W;L($W) > L($W)]
        [!;]($F [<;<=;==;!=;>;>=] $F)
        [!;]($D [<;>=] $D)
        [isnan;isinf;isfinite]($F)
        $B [&&;||;!=] $B""",
}

ANYWHERE = [
    "u[0;1;2] = note(h, U($U));",
    "u[0;1;2] = note(h, U($U));",
    "w[0;1] = note(h, W($W));",
    "f[0;1;2] = note(h, float($F));",
    "f[0;1;2] = note(h, float($F));",
    "d[0;1] = note(h, double($D));",
    "list<:h % 4:> = $U;",
]
ATOMIC = (
    "[atomicAdd(totals;atomicMax(totals + 4;atomicXor(totals + 8;"
    "atomicOr(totals + 12] + h % 4, U($U));"
)

# These need all lanes.
TOGETHER = [
    "u0 = note(h, __shfl_[;up_;down_;xor_]sync(~0u, U($U), "
    "[1;5;16;t * 7 % 32], [32;32;16;4]));",
    "f0 = note(h, __shfl_[;up_;down_;xor_]sync(~0u, float($F), [2;31;u1 % 32]));",
    "w0 = note(h, __shfl_xor_sync(~0u, W($W), [1;8]));",
    "note(h, U(__[ballot;any;all]_sync(~0u, $B)));",
    "note(h, __match_any_sync(~0u, U($U % 5)));",
    "note(h, U(__syncthreads_[count;and;or]($B)));",
    "{ const bool in = $B; const U m = __ballot_sync(~0u, in); "
    "if (in) note(h, __shfl_sync(m, h, __ffs(m) - 1)); }",
    "row<:t:> = $U; __syncthreads(); "
    "u1 = note(h, row<:h % blockDim.x:>); __syncthreads();",
    "row<:t:> = $U; __syncthreads(); "
    "atomic[Add;Min;Max;And](row + h % 8, U($U)); __syncthreads(); "
    "note(h, row<:t % 8:>); __syncthreads();",
]

MASK = "note(h, __activemask());"


class Writer:
    def __init__(self, random: Random, family: str) -> None:
        self.random = random
        self.inner_masks = family == "inside"
        self.simple = ANYWHERE + ([ATOMIC] if family in ("values", "atomic") else [])

    def fill(self, form: str, depth: int) -> str:
        def choose(choices: list[str]) -> str:
            return self.random.choice(choices)

        form = re.sub(r"\[([^]]*)\]", lambda found: choose(found[1].split(";")), form)
        form = re.sub(r"#r", lambda _: choose(["rn", "rz", "ru", "rd"]), form)
        form = re.sub(
            r"#u",
            lambda _: f"{self.random.getrandbits(self.random.choice([3, 8, 32]))}u",
            form,
        )
        form = re.sub(
            r"#f",
            lambda _: choose(["0.5f", "3.0f", "0.1f", "1e-30f", "1e20f", "2.5f"]),
            form,
        )
        return re.sub(r"\$(\w)", lambda found: self.expression(found[1], depth), form)

    def expression(self, kind: str, depth: int) -> str:
        leaf = depth == 0 or self.random.random() < 0.15
        form = self.random.choice(LEAVES[kind] if leaf else FORMS[kind].splitlines())
        # Without the plus, some would be read as types.
        return f"(+{self.fill(form.strip(), depth - 1)})"

    def block(self, depth: int, in_loop: bool) -> str:
        return (
            "{ "
            + " ".join(
                self.statement(depth, in_loop) for _ in range(self.random.randint(1, 2))
            )
            + " }"
        )

    def statement(self, depth: int, in_loop: bool) -> str:
        draw = self.random.random()
        condition = self.expression("B", self.random.randint(0, 1))
        if self.inner_masks and draw > 0.8:
            return MASK
        if in_loop and draw < 0.3:
            leave = self.random.choice(["break", "continue"])
            return (
                f"if {condition} {{ note(h, t); {leave}; }} {self.statement(0, False)}"
            )
        if depth == 0 or draw > 0.65:
            return self.fill(self.random.choice(self.simple), 2)
        return self.branch(depth, in_loop)

    def branch(self, depth: int, in_loop: bool) -> str:
        condition = self.expression("B", self.random.randint(0, 1))
        k = f"k{depth}"
        match self.random.randrange(5):
            case 0:
                return f"if {condition} {self.block(depth - 1, in_loop)}"
            case 1:
                ways = (self.block(depth - 1, in_loop) for _ in range(2))
                return f"if {condition} {' else '.join(ways)}"
            case 2:
                cases = (
                    f"case {case}: {self.block(0, False)}{self.fill('[;break]', 0)};"
                    for case in range(3)
                )
                return f"switch (h % 5) {{ {' '.join(cases)} }}"
            case 3:
                body = self.block(depth - 1, True)
                return f"for (U {k} = mix(h + t) % 6; {k} > 0; --{k}) {body}"
            case _:
                body = self.block(depth - 1, True)
                return f"{{ U {k} = 0; do {body} while (++{k} < 5 && {condition}); }}"


def draw_kernel(random: Random, family: str) -> str:
    """The family `values` has one right output. The others also ask which lanes run
    together, which CUDA leaves open: `rejoin` after the outermost loops and branches,
    `inside` within them too, and `atomic` after those that may hold atomics."""
    writer = Writer(random, family)
    block = random.choice([32, 64, 96])
    threads = BLOCKS * block
    seed = random.getrandbits(24)
    text = HEAD.format(
        blocks=BLOCKS,
        block=block,
        n=ROWS * threads + TOTALS,
        totals=ROWS * threads,
        seed=seed,
    )
    for row in range(ROWS):
        draw = random.random()
        if draw < 0.35:
            statement = writer.branch(random.randint(1, 3), False) + (
                "" if family == "values" else " " + MASK
            )
        else:
            statement = writer.fill(
                random.choice(TOGETHER if draw < 0.6 else writer.simple), 2
            )
        text += f"  {statement}\n  ((U*)out)[{row * threads} + i] = h;\n"
    return text.replace("<:", "[").replace(":>", "]") + "}\n"
