"""The seconds that a GPU's fastest copy takes to move so many bytes, read and written: peer.py BYTES."""

import sys

import torch

COPIES = 20

source = torch.rand(int(sys.argv[1]) // 8, device="cuda")
target = torch.empty_like(source)


def seconds():
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    start.record()
    for _ in range(COPIES):
        target.copy_(source)
    end.record()
    end.synchronize()
    return start.elapsed_time(end) / 1000 / COPIES


print(min(seconds() for _ in range(5)))
