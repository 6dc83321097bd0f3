"""Deepwave's side of one job: peer.py PROOF THREADS DEVICE."""

import json
import sys
import time
import warnings
from pathlib import Path

import deepwave
import torch

sys.path.append(str(Path(__file__).parent.parent))
from peers import peak_megabytes, read_proof

proof, threads, backend = sys.argv[1:]
device = "cuda" if backend == "cuda" else "cpu"
torch.set_num_threads(int(threads))
warnings.simplefilter("ignore")  # The slowest sediment has few cells to a wavelength, on both sides.
job, arrays = read_proof(proof)
arrays = {name: values.to(device) for name, values in arrays.items()}
shots = len(job["sources"])
unknowns = [arrays[name].requires_grad_() for name in job["by"]]


def run():
    # Deepwave's force is for each unit of area, and ours is a whole cell's.
    force = arrays["wavelet"] / job["spacingMetres"] ** 2
    records = deepwave.elastic(
        *deepwave.common.vpvsrho_to_lambmubuoyancy(arrays["vp"], arrays["vs"], arrays["density"]),
        job["spacingMetres"],
        job["stepSeconds"],
        source_amplitudes_y=force.repeat(shots, 1, 1),
        source_locations_y=torch.tensor(job["sources"], device=device)[:, None],
        receiver_locations_y=torch.tensor(job["receivers"], device=device).repeat(shots, 1, 1),
        accuracy=job["order"],
        pml_width=job["boundaryCells"],
        pml_freq=job["frequencyHz"],
        max_vel=job["highestVp"],
    )[-2]
    answers = torch.autograd.grad(records.square().sum() / 2, unknowns) if unknowns else [records]
    return [answer.cpu() for answer in answers]


def timed():
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


answers = run()
rounds = [timed() for _ in range(job["rounds"])]
peak = peak_megabytes()
ours = [arrays[f"answer.{i}"].cpu().reshape(it.shape) for i, it in enumerate(answers)]
if not unknowns:
    # Deepwave's velocities are half a step early.
    answers, ours = [(answers[0][..., :-1] + answers[0][..., 1:]) / 2], [ours[0][..., :-1]]
difference = max(float((a - b).double().norm() / b.double().norm()) for a, b in zip(ours, answers))
print(json.dumps({"rounds": rounds, "peakMegabytes": peak, "difference": difference}))
