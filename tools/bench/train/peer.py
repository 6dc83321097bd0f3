"""PyTorch's side of one job: peer.py PROOF THREADS native|cuda MODE contiguous|channels_last.

MODE is eager or compiled; on a GPU, "+graph" after it replays the whole step as one CUDA graph.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import torch

from peer_separator import Separator
from peer_u_net import UNet


def read_proof(path):
    """The job and its arrays. Read here, so that the peer needs nothing but PyTorch and NumPy."""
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


def as_graph(step, example, network, optimiser):
    """Captures the step, and then undoes what its rehearsals taught the network."""
    inputs = [array.clone() for array in example]
    start = [weight.detach().clone() for weight in network.weights.values()]
    graph, rehearsal = torch.cuda.CUDAGraph(), torch.cuda.Stream()
    rehearsal.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(rehearsal):
        for _ in range(3):
            step(inputs)
    torch.cuda.current_stream().wait_stream(rehearsal)
    with torch.cuda.graph(graph):
        loss = step(inputs)
    with torch.no_grad():
        torch._foreach_copy_(list(network.weights.values()), start)
        torch._foreach_zero_([it for state in optimiser.state.values() for it in state.values()])

    def replay(batch):
        for target, array in zip(inputs, batch):
            target.copy_(array)
        graph.replay()
        return loss

    return replay


def main(proof, threads, backend, mode, layout):
    torch.set_num_threads(int(threads))
    torch.set_flush_denormal(True)
    device = "cuda" if backend == "cuda" else "cpu"
    # True float32, as ours is, with the fastest algorithms that cuDNN can find.
    torch.backends.cudnn.allow_tf32, torch.backends.cudnn.benchmark = False, True
    job, arrays = read_proof(proof)
    protocol, training = job["protocol"], job["training"]
    memory_format = torch.channels_last if layout == "channels_last" else torch.contiguous_format
    weights = {name: it.to(device) for name, it in arrays.items() if not name.startswith("batch.")}
    network = (UNet if job["name"] == "u-net" else Separator)(job, weights, memory_format)
    parameters = list(network.weights.values())
    graphed = mode.endswith("+graph")
    optimiser = torch.optim.Adam(parameters, training["learningRate"], fused=True, capturable=graphed)
    objective = torch.compile(network.loss) if mode.startswith("compiled") else network.loss

    def step(batch):
        optimiser.zero_grad()
        loss = objective(*(array.to(device) for array in batch))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, training["clipNorm"], foreach=True)
        optimiser.step()
        return loss.detach()

    if graphed:
        step = as_graph(step, [it.to(device) for it in network.draw_batch()], network, optimiser)

    def learn(batch):
        return step(batch).item()

    def timed_round():
        steps, start = 0, time.perf_counter()
        while time.perf_counter() - start < protocol["roundSeconds"]:
            learn(network.draw_batch())
            steps += 1
        return (time.perf_counter() - start) / steps

    losses = [
        learn(network.from_proof(*(arrays[f"batch.{step}.{key}"] for key in network.batch_keys)))
        for step in range(protocol["provenSteps"])
    ]
    for _ in range(protocol["warmUpSteps"]):
        learn(network.draw_batch())
    rounds = [timed_round() for _ in range(protocol["rounds"])]
    name = f"PyTorch {torch.__version__}, {mode}, {layout}"
    result = {"name": name, "losses": losses, "rounds": rounds, "peakMegabytes": peak_megabytes()}
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
