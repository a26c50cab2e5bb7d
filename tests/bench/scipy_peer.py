"""Times scipy.signal.oaconvolve, band by band, on the job of `bench filter`.

Usage: python3 scipy_peer.py [SECONDS]
"""

import statistics
import sys
import time

import numpy as np
import numpy.typing as npt
import scipy  # type: ignore[import]
from scipy import signal

RATE = 48000
HALVES = [29000, 25000, 12500, 6250, 3125, 1600, 1600, 1600, 1600, 1600]


def classic_band(index: int) -> npt.NDArray[np.float32]:
    """The taps of one band, as a row that filters every channel."""
    low = 2 * 20 * 2**index / RATE
    n = np.arange(-HALVES[index], HALVES[index] + 1)
    taps = 2 * low * np.sinc(2 * low * n) - low * np.sinc(low * n)
    return np.array([taps], dtype=np.float32)


def main() -> None:
    seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 600
    random = np.random.default_rng(0)
    noise = random.uniform(-1, 1, (2, int(seconds * RATE))).astype(np.float32)
    bank = [classic_band(index) for index in range(len(HALVES))]
    times = []
    for _ in range(3):
        start = time.perf_counter()
        for taps in bank:
            signal.oaconvolve(noise, taps, mode="same", axes=1)
        times.append(1e3 * (time.perf_counter() - start))
    print(
        f"SciPy {scipy.__version__} oaconvolve {statistics.median(times):.0f} ms"
        f" ({min(times):.0f} to {max(times):.0f}, {len(times)} runs)"
    )


if __name__ == "__main__":
    main()
