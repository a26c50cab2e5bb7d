"""Times NumPy or PyTorch on a job that `bench lvq` wrote.

Usage: python3 lvq_peers.py FOLDER search|glvq cpu|cuda FEATURES [BATCH STEP STEEPNESS]

FOLDER holds samples.f32, labels.i32, prototypes.f32, classes.i32 and order.i32. A
line is printed for each peer: a file name, a title and the times in milliseconds,
between tabs. The file holds the winners, or the prototypes after one epoch.
"""

import importlib
import math
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Array = Any  # each library has its own
Run = tuple[str, Array, list[float]]  # a title, the result and the times


class Job:
    def __init__(self, folder: Path, features: int) -> None:
        def rows(name: str) -> Array:
            return np.fromfile(folder / name, np.float32).reshape(-1, features)

        self.samples = rows("samples.f32")
        self.prototypes = rows("prototypes.f32")
        self.labels = np.fromfile(folder / "labels.i32", np.int32)
        self.classes = np.fromfile(folder / "classes.i32", np.int32)
        self.order = np.fromfile(folder / "order.i32", np.int32)
        self.squares = np.einsum("ij,ij->i", self.samples, self.samples)


def numpy_title() -> str:
    maps = Path("/proc/self/maps")
    found = maps.exists() and "openblas" in maps.read_text()
    return f"NumPy {np.__version__} on {'OpenBLAS' if found else 'another BLAS'}"


def scores(samples: Array, prototypes: Array) -> Array:
    """Squared distances, less each sample's squared length."""
    table = samples @ (-2 * prototypes).T
    table += np.einsum("ij,ij->i", prototypes, prototypes)
    return table


def glvq_epoch(job: Job, batch: int, step: float, steepness: float) -> Array:
    prototypes = job.prototypes.copy()
    first = np.zeros_like(prototypes)
    second = np.zeros((len(prototypes), 1), np.float32)
    is_own = job.classes == np.arange(job.labels.max() + 1)[:, None]
    hide_others = np.where(is_own, 0, np.inf).astype(np.float32)
    hide_own = np.where(is_own, np.inf, 0).astype(np.float32)
    batches = math.ceil(len(job.order) / batch)
    for done in range(batches):
        rows = job.order[done * batch : (done + 1) * batch]
        samples, labels = job.samples.take(rows, 0), job.labels[rows]
        table, each = scores(samples, prototypes), np.arange(len(rows))
        own = (table + hide_others[labels]).argmin(1)
        other = (table + hide_own[labels]).argmin(1)
        near = table[each, own] + job.squares[rows]
        far = table[each, other] + job.squares[rows]
        total = near + far
        exponent = steepness * np.abs(near - far) / total
        tail = np.exp(-exponent) * (exponent < 40)
        slope = 4 * steepness / len(rows) * tail / np.square((1 + tail) * total)
        pulls = np.zeros_like(table)
        pulls[each, own], pulls[each, other] = slope * far, -slope * near
        gradient = pulls.sum(0)[:, None] * prototypes - pulls.T @ samples

        first = 0.9 * first + 0.1 * gradient
        second = 0.99 * second + 0.01 * np.square(gradient).mean(1, keepdims=True)
        size = step * (1 + math.cos(math.pi * done / batches)) / 2
        typical = np.sqrt(second / (1 - 0.99 ** (done + 1)))
        prototypes -= first * (size / (1 - 0.9 ** (done + 1)) / (typical + 1e-8))
    return prototypes


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1e3 * (time.perf_counter() - start)


def on_cpu(work: Callable[[], Array]) -> Run:
    result = work()  # and the warm-up
    return numpy_title(), result, [milliseconds(work) for _ in range(9)]


def torch_searches(job: Job) -> list[Run]:
    torch = importlib.import_module("torch")
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))

    def on_card(title: str, search: Callable[[], Array]) -> Run:
        times = []
        for _ in range(16):
            start.record()
            winners = search()
            stop.record()
            stop.synchronize()
            times.append(start.elapsed_time(stop))
        return f"PyTorch {torch.__version__} {title}", winners.cpu().numpy(), times[1:]

    samples = torch.from_numpy(job.samples).cuda()
    prototypes = torch.from_numpy(job.prototypes).cuda()
    # As for our kernel, the rounded copies and the squared lengths are made beforehand.
    rows, columns = samples.half(), prototypes.half().T
    squares = prototypes.square().sum(1).half()
    return [
        on_card("cdist", lambda: torch.cdist(samples, prototypes).argmin(1)),
        on_card(
            "addmm in half precision",
            lambda: torch.addmm(squares, rows, columns, alpha=-2).argmin(1),
        ),
    ]


def main() -> None:
    folder, task, device = Path(sys.argv[1]), sys.argv[2], sys.argv[3]
    job = Job(folder, int(sys.argv[4]))
    if task == "glvq":
        batch, step, beta = int(sys.argv[5]), float(sys.argv[6]), float(sys.argv[7])
        runs = [on_cpu(lambda: glvq_epoch(job, batch, step, beta))]
    elif device == "cuda":
        runs = torch_searches(job)
    else:
        runs = [on_cpu(lambda: scores(job.samples, job.prototypes).argmin(1))]
    for number, (title, result, times) in enumerate(runs):
        name = f"peer-{number}.f32"
        result.astype(np.float32).tofile(folder / name)
        print(name, title, *times, sep="\t")


if __name__ == "__main__":
    main()
