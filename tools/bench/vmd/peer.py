"""Times vmdpy on a file of float32 samples, and compares its modes with those beside that file."""

import json
import sys
import time
from pathlib import Path

import numpy as np
from vmdpy import VMD

sys.path.append(str(Path(__file__).parent.parent))
from peers import peak_megabytes


def main(path, job):
    job = json.loads(job)
    signal = np.fromfile(path, np.float32).astype(float)
    start, used = time.perf_counter(), time.process_time()
    modes, _, centres = VMD(signal, job["alpha"], 0, job["modes"], False, 1, job["tolerance"])
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - used

    order = np.argsort(centres[-1])
    ours = np.fromfile(f"{path}.modes", np.float32).reshape(modes.shape)
    errors = np.linalg.norm(ours - modes[order], axis=1) / modes[order].std(axis=1)
    result = {
        "seconds": seconds,
        "cpuSeconds": cpu_seconds,
        "peakMegabytes": peak_megabytes(),
        "centres": centres[-1][order].tolist(),
        "iterations": len(centres),
        "modeError": errors.max() / np.sqrt(len(signal)),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
