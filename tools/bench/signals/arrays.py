"""Steps that several peers take."""

import numpy as np


def power_of_two(length):
    return 1 << int(np.ceil(np.log2(length)))


def phasors(turns):
    """exp(2πi · turns), by NumPy's vectorised float32 sines, which are far faster than its exp."""
    angles = (2 * np.pi * (turns - np.rint(turns))).astype("f4")
    result = np.empty(angles.shape, "c8")
    result.real, result.imag = np.cos(angles), np.sin(angles)
    return result


def power_of(z):
    return z.real**2 + z.imag**2


def upper_median(x):
    """Along the last axis, which it keeps."""
    middle = x.shape[-1] // 2
    return np.sort(x)[..., middle : middle + 1]
