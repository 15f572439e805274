"""arrays.py FILE: statistics, linear algebra, a spectrum and clustering with numpy, on the bytes of a file."""

import sys
from typing import Any

import numpy as np  # type: ignore  # Only the guest has it.

SIZE = 1 << 18
FEATURES = 32
CLUSTERS = 6


def cluster_sizes(points: Any) -> Any:
    """Lloyd's algorithm."""
    centres = points[:CLUSTERS]
    for _ in range(5):
        nearest = ((points[:, np.newaxis] - centres) ** 2).sum(axis=2).argmin(axis=1)
        centres = np.array([points[nearest == cluster].mean(axis=0) for cluster in range(CLUSTERS)])
    return np.bincount(nearest)


def main() -> None:
    np.set_printoptions(precision=3, suppress=True)
    data = np.fromfile(sys.argv[1], dtype=np.uint8, count=SIZE)
    pairs, counts = np.unique(data[:-1].astype(np.int32) << 8 | data[1:], return_counts=True)
    print(pairs[np.argsort(-counts, kind="stable")[:8]], np.percentile(counts, [50, 90, 99]))

    samples = data.reshape(-1, FEATURES)[:2000] + np.random.default_rng(1).normal(size=(2000, FEATURES))
    samples = (samples - samples.mean(axis=0)) / samples.std(axis=0)
    variances, axes = np.linalg.eigh(np.cov(samples, rowvar=False))
    weights = np.linalg.lstsq(samples[:, 1:], samples[:, 0], rcond=None)[0]
    print(variances[-4:], weights[:4], cluster_sizes(samples @ axes[:, -4:]))

    signal = np.convolve(data[:1 << 14], np.hanning(15), mode="same")
    print(np.log1p(np.abs(np.fft.rfft(signal)))[:6], np.histogram(signal, bins=8)[0])


main()
