"""What the peers' scripts share."""

import json
import sys
from pathlib import Path

import numpy as np


def read_proof(path):
    """The job and its arrays. Read here, so that the peer needs nothing but PyTorch and NumPy."""
    import torch  # Not every peer has it.

    raw = Path(path).read_bytes()
    start = 8 + int.from_bytes(raw[:8], "little")
    header = json.loads(raw[8:start])
    job = json.loads(header.pop("__metadata__")["job"])

    def array(entry):
        first, end = entry["data_offsets"]
        values = np.frombuffer(raw[start + first : start + end], "<f4")
        return torch.tensor(values.reshape(entry["shape"]))

    return job, {name: array(entry) for name, entry in header.items()}


def peak_megabytes():
    if sys.platform == "win32":
        return None
    import resource

    unit = 2**20 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
