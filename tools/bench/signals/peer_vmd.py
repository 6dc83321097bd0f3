import numpy as np
from vmdpy import VMD


def modes(signals, job):
    def decomposed(x):
        # vmdpy's tolerance is an energy of its one-sided spectrum, in which an offset counts twice.
        tolerance = job.tolerance * (x @ x + x.sum() ** 2 / len(x))
        found, _, centres = VMD(x, job.alpha, 0, job.modes, False, 1, tolerance)
        return found[np.argsort(centres[-1])]

    return [decomposed(x) for x in signals.astype(float)]
