"""A script that does a command's job, timed from start to exit: peer.py JOB FILE."""

import json
import sys
import warnings
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parent.parent))
from peers import peak_megabytes


def inspect_wav(path):
    from scipy.io import wavfile

    rate, samples = wavfile.read(path)
    return rate, np.sqrt(np.mean(np.square(samples / 32768), axis=0))


def simulate(path):
    import deepwave
    import torch

    warnings.simplefilter("ignore")
    survey = json.loads(Path(path).read_text())
    model, line, frequency = survey["model"], survey["receivers"], survey["source"]["frequency"]
    spacing = model["spacing"]
    properties = torch.zeros(3, model["rows"], model["columns"])
    for layer in model["layers"]:
        values = torch.tensor([layer[name] for name in ("vp", "vs", "density")])
        properties[:, layer["top"] // spacing :] = values[:, None, None]
    step = 0.42 * spacing / float(properties[0].max())
    wavelet = deepwave.wavelets.ricker(frequency, round(survey["duration"] / step), step, 1.5 / frequency)
    shots = torch.tensor([[[survey["shots"]["z"], x]] for x in survey["shots"]["x"]]) // spacing
    places = [[line["z"], x] for x in range(line["x"]["from"], line["x"]["to"], line["x"]["step"])]
    receivers = (torch.tensor(places) // spacing).repeat(len(shots), 1, 1)
    records = deepwave.elastic(
        *deepwave.common.vpvsrho_to_lambmubuoyancy(*properties),
        spacing,
        step,
        source_amplitudes_p=wavelet.repeat(len(shots), 1, 1),
        source_locations_p=shots,
        receiver_locations_y=receivers,
        receiver_locations_x=receivers,
        pml_width=survey["boundaryCells"],
        pml_freq=frequency,
    )[-2:]
    np.save(f"{path}.npy", torch.stack(records, 1).numpy())


job, file = sys.argv[1:]
{"inspect-wav": inspect_wav, "simulate": simulate}[job](file)
print(json.dumps({"peakMegabytes": peak_megabytes()}))
