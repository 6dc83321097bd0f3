"""The ship CNN, its loss and their data. Features are [batch, channels, 1, bins]."""

import torch
import torch.nn.functional as F

SCALES = (3, 5, 9)
LEAST_DOUBT = 1e-6


class ShipCnn:
    batch_keys = ("features", "targets")

    def __init__(self, job, weights, memory_format):
        self.job, self.memory_format = job, memory_format
        self.weights = {name: self.adopt(name, array) for name, array in weights.items()}
        self.running = {
            name: (torch.zeros_like(gain), torch.ones_like(gain))
            for name, gain in weights.items()
            if name.endswith(".gain")
        }
        self.class_weights = weights["output.bias"].new_tensor(job["balance"]["weights"])
        self.pool = self.adopt_features(torch.rand(job["pool"]) ** 4)

    def adopt(self, name, array):
        if array.ndim == 4:
            depthwise = name.startswith("attention")
            array = array.permute(2, 3, 0, 1) if depthwise else array.permute(3, 2, 0, 1)
            array = array.clone(memory_format=self.memory_format)
        elif array.ndim == 2:
            array = array.t().contiguous()
        return array.requires_grad_()

    def adopt_features(self, features):
        return features.transpose(1, 2)[:, :, None].clone(memory_format=self.memory_format)

    def from_proof(self, features, targets):
        return self.adopt_features(features), targets.argmax(1)

    def draw_batch(self):
        batch = self.job["training"]["batch"]
        features = self.pool.index_select(0, torch.randint(len(self.pool), (batch,)))
        labels = torch.randint(self.job["network"]["classes"], (batch,))
        return features.contiguous(memory_format=self.memory_format), labels

    def loss(self, features, labels):
        balance = self.job["balance"]
        log_p = -F.cross_entropy(self.classify(features), labels, reduction="none")
        doubt = (1 - balance["q"] * log_p.exp()).clamp(min=LEAST_DOUBT)
        return -(self.class_weights[labels] * doubt ** balance["gamma"] * log_p).mean()

    def classify(self, x):
        network = self.job["network"]
        for at, (pool, kind) in enumerate(zip(network["pools"], network["attention"])):
            x = F.max_pool2d(self.module(f"module.{at}", x), (1, pool), ceil_mode=True)
            x = getattr(self, kind)(f"attention.{at}", x)
        flat = F.dropout(x, network["dropout"], torch.is_grad_enabled()).permute(0, 2, 3, 1).flatten(1)
        return self.dense("output", self.dense("hidden", flat).relu())

    def module(self, at, x):
        w, gain = self.weights, f"{at}.norm.gain"
        y = F.conv2d(x, w[f"{at}.filter"], w[f"{at}.bias"], padding="same").relu()
        return F.batch_norm(y, *self.running[gain], w[gain], w[f"{at}.norm.bias"], torch.is_grad_enabled())

    def residual(self, at, x):
        return x + x * self.depthwise(at, x).sigmoid()

    def multiScale(self, at, x):
        w = self.weights
        scales = torch.cat([self.depthwise(f"{at}.scale.{bins}", x).relu() for bins in SCALES], 1)
        fused = (scales * w[f"{at}.fuse.matrix"].view(-1, 1, 1)).sum(1, keepdim=True)
        return x * (fused + w[f"{at}.fuse.bias"]).sigmoid()

    def channel(self, at, x):
        squeezed = self.dense(f"{at}.squeeze", x.mean((2, 3))).relu()
        return x * self.dense(f"{at}.excite", squeezed).sigmoid()[:, :, None, None]

    def depthwise(self, at, x):
        weight = self.weights[f"{at}.filter"]
        return F.conv2d(x, weight, padding="same", groups=len(weight))

    def dense(self, at, x):
        return F.linear(x, self.weights[f"{at}.matrix"], self.weights[f"{at}.bias"])
