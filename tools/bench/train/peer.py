"""PyTorch's side of one job: peer.py PROOF THREADS native|cuda MODE,LAYOUT...

MODE is eager or compiled; on a GPU, "+graph" after it replays the whole step as one CUDA graph.
LAYOUT is contiguous or channels_last.
"""

import itertools
import json
import sys
import time
from pathlib import Path

import torch

sys.path.append(str(Path(__file__).parent.parent))
from peers import peak_megabytes, read_proof
from peer_baselines import ConvTasNet, Dprnn, Gru
from peer_gated import Gated
from peer_separator import Separator
from peer_ship_cnn import ShipCnn
from peer_u_net import UNet

NETWORKS = {
    "separator": Separator,
    "conv-tasnet": ConvTasNet,
    "dprnn": Dprnn,
    "gated": Gated,
    "gru": Gru,
    "ship-cnn": ShipCnn,
    "u-net": UNet,
}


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
        for state in optimiser.state.values():
            torch._foreach_zero_(list(state.values()))

    def replay(batch):
        for target, array in zip(inputs, batch):
            target.copy_(array, non_blocking=True)
        graph.replay()
        return loss

    return replay


def time_variant(proof, threads, backend, mode, layout):
    torch.set_num_threads(int(threads))
    torch.set_flush_denormal(True)
    device = "cuda" if backend == "cuda" else "cpu"
    # True float32, as ours is, with the fastest algorithms that cuDNN can find.
    torch.backends.cudnn.allow_tf32, torch.backends.cudnn.benchmark = False, True
    job, arrays = read_proof(proof)
    protocol, training = job["protocol"], job["training"]
    memory_format = torch.channels_last if layout == "channels_last" else torch.contiguous_format
    weights = {name: it.to(device) for name, it in arrays.items() if not name.startswith("batch.")}
    kind = next(kind for name, kind in NETWORKS.items() if job["name"].startswith(name))
    network = kind(job, weights, memory_format)
    parameters = list(network.weights.values())
    graphed = mode.endswith("+graph")
    optimiser = torch.optim.Adam(parameters, training["learningRate"], fused=True, capturable=graphed)
    objective = torch.compile(network.loss, dynamic=False) if mode.startswith("compiled") else network.loss

    def infer(batch):
        with torch.inference_mode():
            return objective(*(array.to(device, non_blocking=True) for array in batch))

    def train(batch):
        optimiser.zero_grad()
        loss = objective(*(array.to(device, non_blocking=True) for array in batch))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, training["clipNorm"], foreach=True)
        optimiser.step()
        return loss.detach()

    step = train if job["task"] == "train" else infer
    if graphed:
        step = as_graph(step, [it.to(device) for it in network.draw_batch()], network, optimiser)

    def learn(batch):
        return step(batch).item()

    def fresh():
        return [it.pin_memory() if device == "cuda" else it for it in network.draw_batch()]

    draw = fresh if job["task"] == "train" else itertools.cycle([fresh() for _ in range(4)]).__next__

    def timed_round():
        """As on our side, the next batch is drawn while a GPU works on this one."""
        batch = draw()
        steps, start = 0, time.perf_counter()
        while time.perf_counter() - start < protocol["roundSeconds"]:
            loss, batch = step(batch), draw()
            loss.item()
            steps += 1
        return (time.perf_counter() - start) / steps

    losses = [
        learn(network.from_proof(*(arrays[f"batch.{step}.{key}"] for key in network.batch_keys)))
        for step in range(protocol["provenSteps"])
    ]
    for _ in range(protocol["warmUpSteps"]):
        learn(draw())
    rounds = [timed_round() for _ in range(protocol["rounds"])]
    name = f"PyTorch {torch.__version__}, {mode}, {layout}"
    return {"name": name, "losses": losses, "rounds": rounds, "peakMegabytes": peak_megabytes()}


if __name__ == "__main__":
    print(json.dumps([time_variant(*sys.argv[1:4], *it.split(",")) for it in sys.argv[4:]]))
