"""The digits study's gated network, with a squared error. Images are [batch, 1, rows, columns]."""

import torch
import torch.nn.functional as F

from peer_u_net import UNet

STARTS = torch.tensor([0, 0.5, 1, 1.5, 0, 0.93, 1, 1.9])[:, None, None]
ENDS = torch.tensor([0.5, 1, 1.5, 2, 0.06, 0.99, 1.06, 1.98])[:, None, None]


class Gated(UNet):
    def adopt(self, array):
        return super().adopt(array.permute(2, 0, 1).clone() if array.ndim == 3 else array)

    def loss(self, first, second):
        a, b = self.separate(first + second)
        return F.mse_loss(a, first) + F.mse_loss(b, second)

    def separate(self, mixture):
        starts, ends = STARTS.to(mixture.device), ENDS.to(mixture.device)
        levels = ((mixture - starts) * (2 / (ends - starts))).clamp(0, 2)
        levels = levels.contiguous(memory_format=self.memory_format)
        stem = self.convolve("stem", levels, stride=2, padding=1) + self.weights["position"]
        half = self.stage("encoder", F.leaky_relu(stem, 0.1))
        context = self.doubled("up", self.stage("bottom", self.convolve("down", half, stride=2)))
        decoded = self.stage("decoder", half + context)
        full = gate(self.convolve("detail", levels) + self.doubled("full", decoded))
        share, hidden = self.convolve("output", full).sigmoid().chunk(2, 1)
        total = mixture * (1 + hidden * (mixture.amax((1, 2, 3), keepdim=True) <= 1))
        least = (total - 1).relu()
        part = least + (total - 2 * least) * share
        return part, total - part

    def stage(self, name, x):
        for at in (f"{name}.{block}" for block in range(self.job["network"]["blocks"])):
            scale = self.weights[f"{at}.norm.gain"], self.weights[f"{at}.norm.bias"]
            filtered = F.group_norm(self.convolve(f"{at}.filter", x, padding=1), 1, *scale)
            x = x + self.convolve(f"{at}.mix", gate(filtered))
        return x

    def convolve(self, at, x, **geometry):
        return F.conv2d(x, self.weights[f"{at}.filter"], self.weights[f"{at}.bias"], **geometry)

    def doubled(self, at, x):
        return F.conv_transpose2d(x, self.weights[f"{at}.filter"], stride=2)


def gate(x):
    values, gates = x.chunk(2, 1)
    return values * gates
