"""Conv-TasNet, DPRNN and the GRU separator, on the attention separator's data and loss.

The recurrences are PyTorch's own fused ones.
"""

import torch
import torch.nn.functional as F

from peer_separator import Separator, prelu


class FilterBank(Separator):
    """Encodings are [batch, channels, 1, frames]."""

    def adopt(self, name, array):
        if name.endswith((".matrix", ".recurrent")):
            return array.transpose(-1, -2).contiguous().requires_grad_()
        return super().adopt(name, array)

    def geometry(self):
        stride = self.job[self.group]["stride"]
        return (1, stride), (0, stride // 2)

    def encode(self, mixture):
        encoded = F.conv2d(mixture[:, :, None], self.weights["encoder.filter"], None, *self.geometry())
        return encoded.contiguous(memory_format=self.memory_format)

    def decode(self, frames):
        return F.conv_transpose2d(frames, self.weights["decoder.filter"], None, *self.geometry())[:, :, 0]

    def pointwise(self, at, x):
        return F.conv2d(x, self.weights[f"{at}.matrix"][..., None, None], self.weights[f"{at}.bias"])

    def dense(self, at, x):
        return F.linear(x, self.weights[f"{at}.matrix"], self.weights[f"{at}.bias"])

    def bidirectional(self, at, x, cell, states):
        """x: [batch, steps, inputs]. Our layers have one bias where PyTorch's have two."""
        matrix, recurrent, bias = (self.weights[f"{at}.{it}"] for it in ("matrix", "recurrent", "bias"))
        none = torch.zeros_like(bias[0, 0])
        weights = [it for way in (0, 1) for it in (matrix[way], recurrent[way], bias[way, 0], none)]
        start = x.new_zeros(2, len(x), recurrent.shape[2])
        start = start if states == 1 else (start, start)
        return cell(x, start, weights, True, 1, 0.0, torch.is_grad_enabled(), True, True)[0]

    def separate(self, mixture):
        encoded = self.encode(mixture)
        narrow = self.pointwise("bottleneck", self.norm("norm", encoded))
        features = prelu(self.masker(narrow), self.weights["prelu.slope"])
        masks = (self.pointwise(f"mask.{source}", features).sigmoid() for source in (0, 1))
        return torch.stack([self.decode(encoded * mask) for mask in masks], 1)


class ConvTasNet(FilterBank):
    group = "convTasNet"

    def masker(self, features):
        settings, skips = self.job[self.group], 0
        count = settings["repeats"] * settings["blocks"]
        for block in range(count):
            at, dilation = f"block.{block}", 2 ** (block % settings["blocks"])
            wide = self.activate(f"{at}.first", self.pointwise(f"{at}.widen", features))
            weight = self.weights[f"{at}.depthwise.filter"]
            filtered = F.conv2d(wide, weight, None, 1, (0, dilation), (1, dilation), len(weight))
            hidden = self.activate(f"{at}.second", filtered)
            if block + 1 < count:
                features = features + self.pointwise(f"{at}.residual", hidden)
            skips = skips + self.pointwise(f"{at}.skip", hidden)
        return skips

    def activate(self, at, x):
        return self.norm(f"{at}.norm", prelu(x, self.weights[f"{at}.prelu.slope"]))


class Dprnn(FilterBank):
    group = "dprnn"

    def masker(self, features):
        settings, frames = self.job[self.group], features.shape[3]
        hop = settings["hop"]
        padded = F.pad(features[:, :, 0], (hop, hop + -frames % hop))
        chunks = padded.unfold(2, 2 * hop, hop).permute(0, 2, 3, 1)
        for block in range(settings["blocks"]):
            for path in ("intra", "inter"):
                chunks = self.path(f"{path}.{block}", chunks).transpose(1, 2)
        columns = chunks.permute(0, 3, 2, 1).flatten(1, 2)
        added = F.fold(columns, (1, padded.shape[2]), (1, 2 * hop), stride=(1, hop))
        return added[..., hop : hop + frames]

    def path(self, at, x):
        states = self.bidirectional(f"{at}.lstm", x.flatten(0, 1), torch.lstm, 2)
        projected = self.dense(f"{at}.project", states).view(x.shape)
        return x + self.norm(f"{at}.norm", projected.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)


class Gru(FilterBank):
    group = "gru"

    def separate(self, mixture):
        features = self.encode(mixture)[:, :, 0].transpose(1, 2)
        for layer in range(self.job["gru"]["layers"]):
            features = self.bidirectional(f"gru.{layer}", features, torch.gru, 1)
        outputs = (self.dense(f"source.{source}", features) for source in (0, 1))
        return torch.stack([self.decode(it.transpose(1, 2)[:, :, None]) for it in outputs], 1)
