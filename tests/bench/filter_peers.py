"""Times the filter libraries that are installed, on a job that `bench filter` wrote.

Usage: python3 filter_peers.py FOLDER cpu|cuda CHANNELS

FOLDER holds signal.f32, taps-0.f32 and so on, and places.i64. For each peer, one
line is printed: a file name, a title and the times in milliseconds, between tabs.
The file holds the last channel of every band at those places.
"""

import importlib
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Array = Any  # each library has its own


@dataclass
class Peer:
    title: str
    upload: Callable[[Array], Array]
    convolve: Callable[[Array, Array], Array]
    download: Callable[[Array], Array]
    wait: Callable[[], object]


def scipy_peer() -> Peer:
    signal = importlib.import_module("scipy.signal")
    return Peer(
        f"SciPy {sys.modules['scipy'].__version__} oaconvolve",
        np.asarray,
        lambda audio, taps: signal.oaconvolve(audio, taps, mode="same", axes=1),
        np.asarray,
        lambda: None,
    )


def cupy_peer(function: str) -> Peer:
    cupy = importlib.import_module("cupy")
    convolve = getattr(importlib.import_module("cupyx.scipy.signal"), function)
    return Peer(
        f"CuPy {cupy.__version__} {function}",
        cupy.asarray,
        lambda audio, taps: convolve(audio, taps, mode="same", axes=1),
        cupy.asnumpy,
        cupy.cuda.runtime.deviceSynchronize,
    )


def torchaudio_peer() -> Peer:
    torch = importlib.import_module("torch")
    torchaudio = importlib.import_module("torchaudio")
    return Peer(
        f"torchaudio {torchaudio.__version__} fftconvolve",
        lambda array: torch.from_numpy(array).cuda(),
        lambda audio, taps: torchaudio.functional.fftconvolve(audio, taps, "same"),
        lambda tensor: tensor.cpu().numpy(),
        torch.cuda.synchronize,
    )


def installed_peers(device: str) -> Iterator[Peer]:
    on_cards: list[Callable[[], Peer]] = [
        lambda: cupy_peer("fftconvolve"),
        lambda: cupy_peer("oaconvolve"),
        torchaudio_peer,
    ]
    for make in on_cards if device == "cuda" else [scipy_peer]:
        try:
            yield make()
        except ImportError as error:
            print(f"A peer is left out: {error}", file=sys.stderr)


def measure(peer: Peer, folder: Path, channels: int, runs: int, name: str) -> None:
    samples = np.fromfile(folder / "signal.f32", np.float32)
    audio = peer.upload(samples.reshape(channels, -1))
    places = peer.upload(np.fromfile(folder / "places.i64", np.int64))
    paths = [folder / f"taps-{n}.f32" for n in range(len(list(folder.glob("taps-*"))))]
    bank = [peer.upload(np.fromfile(path, np.float32).reshape(1, -1)) for path in paths]

    # The pass that is checked is also the warm-up.
    checked = [peer.download(peer.convolve(audio, taps)[-1][places]) for taps in bank]
    np.array(checked, np.float32).tofile(folder / name)
    times = []
    for _ in range(runs):
        peer.wait()
        start = time.perf_counter()
        for taps in bank:
            peer.convolve(audio, taps)
        peer.wait()
        times.append(1e3 * (time.perf_counter() - start))
    print(name, peer.title, *times, sep="\t")


def main() -> None:
    folder, device, channels = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
    for index, peer in enumerate(installed_peers(device)):
        runs = 15 if device == "cuda" else 3
        measure(peer, folder, channels, runs, f"peer-{index}.f32")


if __name__ == "__main__":
    main()
