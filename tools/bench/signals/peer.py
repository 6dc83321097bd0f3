"""Times a job on the input in a folder, and compares its answer with the one that siglab left there."""

import importlib
import importlib.util
import json
import os
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import scipy.fft

sys.path.append(str(Path(__file__).parent.parent))
from peers import peak_megabytes


class Transforms:
    """A SciPy backend that notes whether it is asked, and once it has PyTorch, answers with that."""

    __ua_domain__ = "numpy.scipy.fft"
    is_used, torch = False, None

    def __ua_function__(self, method, arguments, options):
        self.is_used = True
        if not self.torch:
            return NotImplemented
        x, *rest = arguments
        transform = getattr(self.torch.fft, method.__name__)
        return transform(self.torch.from_numpy(x), *rest, dim=options.get("axis", -1)).numpy()


def timed(work):
    start, used = time.perf_counter(), time.process_time()
    return work(), (time.perf_counter() - start, time.process_time() - used)


def median_cost(work, first, budget):
    """A job that takes seconds gains nothing from a warm-up, so its first round counts."""
    rounds = [first] if first[1] > 3 * budget else []
    while sum(used for _, used in rounds) < budget:
        rounds.append(timed(work)[1])
    return dict(zip(("seconds", "cpuSeconds"), np.median(rounds, axis=0)))


def error_of(answer, ours, is_random):
    answer = np.concatenate([np.ravel(part) for part in answer]).astype(float)
    assert answer.shape == ours.shape, (answer.shape, ours.shape)
    sizes = np.linalg.norm(answer), np.linalg.norm(ours)
    return (abs(sizes[0] - sizes[1]) if is_random else np.linalg.norm(answer - ours)) / sizes[1]


def main(folder, task):
    module, name = task["call"].split(".")
    function = getattr(importlib.import_module(f"peer_{module}"), name)
    path, transforms, budget = folder / "input.npy", Transforms(), task["roundsSeconds"]
    inputs = [np.load(path)] if path.exists() else []
    work = lambda: function(*inputs, SimpleNamespace(**task["settings"]))

    with scipy.fft.set_workers(int(os.environ["OMP_NUM_THREADS"])):
        with scipy.fft.set_backend(transforms):
            answer, first = timed(work)
        result = {"peakMegabytes": peak_megabytes(), "transforms": ""}
        result.update(median_cost(work, first, budget))
    ours = np.fromfile(folder / "answer", np.float32).astype(float)
    result["error"] = error_of(answer, ours, task.get("isRandom"))

    if transforms.is_used and importlib.util.find_spec("torch"):
        transforms.torch = importlib.import_module("torch")
        with scipy.fft.set_backend(transforms):
            cost = median_cost(work, timed(work)[1], budget)
        if cost["seconds"] < result["seconds"]:
            result.update(cost, transforms=" with PyTorch's FFT")
    print(json.dumps(result))


if __name__ == "__main__":
    main(Path(sys.argv[1]), json.loads(sys.argv[2]))
