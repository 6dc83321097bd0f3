"""The multi-branch U-Net, the knowledge loss and their data. Images are [batch, 1, rows, columns]."""

import torch
import torch.nn.functional as F

EPSILON = 1e-8
LEAK = 0.2


class UNet:
    batch_keys = ("first", "second")

    def __init__(self, job, weights, memory_format):
        self.job, self.memory_format = job, memory_format
        self.weights = {name: self.adopt(array) for name, array in weights.items()}
        self.running = {
            name: (torch.zeros_like(gain), torch.ones_like(gain))
            for name, gain in weights.items()
            if name.endswith(".gain")
        }
        self.pool = torch.rand(job["pool"])[:, None] ** 4

    def adopt(self, array):
        if array.ndim == 4:
            array = array.permute(3, 2, 0, 1).clone(memory_format=self.memory_format)
        return array.requires_grad_()

    def from_proof(self, *images):
        return [image[:, None, :, :, 0].clone() for image in images]

    def draw_batch(self):
        picks = torch.randint(len(self.pool), (2, self.job["training"]["batch"]))
        return [self.pool[pick] for pick in picks]

    def loss(self, first, second):
        weight, mixture = self.job["knowledge"], first + second
        a, b = ((output + 1) * 0.5 for output in self.separate(mixture - 1))
        return (
            F.l1_loss(a + b, mixture)
            + weight["likeness"] * (2 - cosine(a, first) - cosine(b, second))
            + weight["overlap"] * 2 * cosine(a, b)
            + weight["shape"] * (F.l1_loss(a, first) + F.l1_loss(b, second))
        )

    def separate(self, x):
        network, skips = self.job["network"], []
        for level in range(len(network["channels"])):
            skips.append(self.block(f"encoder.{level}", x))
            x = F.max_pool2d(skips[-1], 2, ceil_mode=True)
        bottom = self.block("bottom", x)
        return [self.decode(f"branch.{n}", bottom, skips) for n in range(network["branches"])]

    def decode(self, at, x, skips):
        for level, skip in reversed(list(enumerate(skips))):
            finer = F.interpolate(x, scale_factor=2)[..., : skip.shape[2], : skip.shape[3]]
            x = self.block(f"{at}.{level}", skip + finer)
        w = self.weights
        return F.conv2d(x, w[f"{at}.output.filter"], w[f"{at}.output.bias"]).tanh()

    def block(self, at, x):
        w, gain = self.weights, f"{at}.norm.gain"
        y = F.conv2d(x, w[f"{at}.filter"], padding=1).contiguous(memory_format=self.memory_format)
        y = F.batch_norm(y, *self.running[gain], w[gain], w[f"{at}.norm.bias"], torch.is_grad_enabled())
        return F.leaky_relu(y, LEAK, inplace=True)


def cosine(a, b):
    return F.cosine_similarity(a.flatten(1), b.flatten(1), eps=EPSILON).abs().mean()
