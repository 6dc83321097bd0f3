"""The attention separator, its loss and its data, as PyTorch runs them best.

Features are [batch, channels, 2, positions]: time comes last, so that rows are long.
"""

import numpy as np
import torch
import torch.nn.functional as F

EPSILON = 1e-8
PULSE_REACH = 6
DELAYS, PHASES = (0, 0.375), (0, 0.6)


class Separator:
    batch_keys = ("mixture", "sources")

    def __init__(self, job, weights, memory_format):
        self.job, self.memory_format = job, memory_format
        self.weights = {name: self.adopt(name, array) for name, array in weights.items()}
        self.random = np.random.default_rng(1)
        signal = job["signal"]
        self.pulses = np.stack([polyphase_pulse(signal, delay) for delay in DELAYS])
        gains = np.array(signal["amplitudes"]) * np.exp(1j * np.array(PHASES))
        qpsk = np.array([-1 - 1j, -1 + 1j, 1 - 1j, 1 + 1j]) / np.sqrt(2)
        self.points = np.outer(gains, qpsk).astype(np.complex64)

    def adopt(self, name, array):
        if array.ndim == 4:
            depthwise = name.endswith(("depthwise.filter", "dilated.filter"))
            array = array.permute(2, 3, 1, 0) if depthwise else array.permute(3, 2, 1, 0)
            array = array.clone(memory_format=self.memory_format)
        return array.requires_grad_()

    def from_proof(self, mixture, sources):
        return mixture.transpose(-1, -2).contiguous(), sources.transpose(-1, -2).contiguous()

    def draw_batch(self):
        """QPSK + QPSK on the fixed channel: [batch, 2, samples] and [batch, 2, 2, samples]."""
        batch, frames = self.job["training"]["batch"], self.job["frames"]
        sent = self.random.integers(4, size=(batch, 2, frames["trainingSymbols"] + 2 * PULSE_REACH))
        points = self.points[np.arange(2)[:, None], sent]
        levels = torch.from_numpy(np.stack([points.real, points.imag], 2))
        windows = levels.unfold(-1, 2 * PULSE_REACH + 1, 1)
        sources = (windows @ torch.from_numpy(self.pulses)[:, None]).flatten(-2)
        power = sum(amplitude**2 for amplitude in self.job["signal"]["amplitudes"])
        deviation = (power / 2) ** 0.5 * 10 ** (-frames["trainingSnrDb"] / 20)
        clean = sources.sum(1)
        return clean + deviation * torch.randn_like(clean), sources

    def loss(self, mixture, sources):
        estimates = self.separate(mixture)
        overlap = torch.einsum("beis,btis->beti", estimates, sources).square()
        projected = overlap / (sources.square().sum(-1)[:, None] + EPSILON)
        noise = (estimates.square().sum(-1)[:, :, None] - projected).relu()
        pairs = 10 * torch.log10((noise + EPSILON) / (projected + EPSILON)).mean(-1)
        kept, swapped = pairs[:, 0, 0] + pairs[:, 1, 1], pairs[:, 0, 1] + pairs[:, 1, 0]
        return torch.minimum(kept, swapped).mean() / 2

    def separate(self, mixture):
        w, network = self.weights, self.job["network"]
        stride = (1, network["stride"])
        padding = (1, (network["kernel"] - network["stride"]) // 2)
        encoded = F.conv2d(mixture[:, None], w["encoder.filter"], None, stride, padding).relu()
        features = encoded = encoded.contiguous(memory_format=self.memory_format)
        for block in range(network["blocks"]):
            for r in range(network["units"]):
                features = features + self.unit(f"masker.unit.{block}.{r}", features, 2**r)
        gathered = prelu(features - encoded, w["masker.prelu.slope"])

        def decode(source):
            masked = encoded * self.pointwise(f"masker.mask.{source}", gathered).sigmoid()
            return F.conv_transpose2d(masked, w["decoder.filter"], None, stride, padding)

        return torch.cat([decode(0), decode(1)], 1)

    def unit(self, at, x, dilation):
        y = self.depthwise(f"{at}.depthwise", self.norm(f"{at}.inputNorm", x), 1)
        y = self.pointwise(f"{at}.pointwise", self.depthwise(f"{at}.dilated", y, dilation))
        local = self.norm(f"{at}.outputNorm", prelu(y, self.weights[f"{at}.prelu.slope"]))

        # Each product over the channels or the positions is one batched matrix product.
        flat = local.flatten(2)
        query = self.weights[f"{at}.context.filter"].view(1, 1, -1).expand(len(x), -1, -1)
        attention = torch.bmm(query, flat).softmax(-1)
        context = torch.bmm(attention, flat.transpose(1, 2))[:, 0]
        narrow = self.norm(f"{at}.channelTerm.norm", self.dense(f"{at}.channelTerm.squeeze", context))
        channel_term = self.dense(f"{at}.channelTerm.expand", narrow.relu())
        probe = self.dense(f"{at}.positionTerm", context) / x.shape[1]
        position_term = torch.bmm(probe[:, None], flat)
        return local + channel_term[:, :, None, None] + position_term.view(len(x), 1, 2, -1)

    def norm(self, at, x):
        return F.group_norm(x, 1, self.weights[f"{at}.gain"], self.weights[f"{at}.bias"])

    def depthwise(self, at, x, dilation):
        weight = self.weights[f"{at}.filter"]
        padding = (1, dilation * (weight.shape[3] // 2))
        return F.conv2d(x, weight, None, 1, padding, (1, dilation), len(weight))

    def pointwise(self, at, x):
        return F.conv2d(x, self.weights[f"{at}.filter"], self.weights[f"{at}.bias"])

    def dense(self, at, x):
        return F.linear(x, self.weights[f"{at}.filter"].flatten(1), self.weights[f"{at}.bias"])


def prelu(x, slope):
    """On a processor, the backward pass of F.prelu is not vectorised, and this is faster."""
    return F.prelu(x, slope) if x.is_cuda else torch.lerp(x.relu(), x, slope.view(-1, 1, 1))


def polyphase_pulse(signal, delay):
    """The root-raised-cosine pulse as [symbols in reach, samples of a symbol]."""
    samples, beta = signal["samplesPerSymbol"], signal["rollOff"]
    symbols = np.arange(PULSE_REACH, -PULSE_REACH - 1, -1)
    t = symbols[:, None] + np.arange(samples) / samples - delay + 1e-9
    numerator = np.sin(np.pi * t * (1 - beta)) + 4 * beta * t * np.cos(np.pi * t * (1 + beta))
    return (numerator / (np.pi * t * (1 - (4 * beta * t) ** 2))).astype(np.float32)
