"""Training in several processes, on one machine or many, as `torchrun` starts them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch
import torch.distributed as dist
from torch import nn
from torch.distributed import PrefixStore, rendezvous  # type: ignore[attr-defined]

from scanner.errors import DataError


@contextmanager
def joined(device: torch.device) -> Iterator[None]:
    """Be one of the group that `torchrun` started, unless the caller has made a group already."""
    if dist.is_initialized():
        yield
        return
    if device.type == "cuda":
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    store, rank, size = next(rendezvous("env://"))
    # The launcher's store outlives a restart, and still has the addresses of the processes that died.
    store = PrefixStore(f"scanner-{os.environ.get('TORCHELASTIC_RESTART_COUNT')}", store)
    backend = "cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo"
    dist.init_process_group(backend, store=store, rank=rank, world_size=size)
    try:
        yield
    finally:
        dist.destroy_process_group()


def parallel(network: nn.Module, checksum: int) -> nn.Module:
    """The network, with its gradients averaged over the processes. All must give the same `checksum`."""
    extremes = torch.tensor([checksum, -checksum])
    dist.all_reduce(extremes, dist.ReduceOp.MAX)
    if extremes.sum():
        raise DataError("the processes differ in their examples, settings or seed: give them all the same")
    return nn.parallel.DistributedDataParallel(network, find_unused_parameters=True)


def from_first(content: bytes) -> bytes:
    """What the first process gives, so that the machines need no shared disk."""
    size = torch.tensor(len(content))
    dist.broadcast(size, 0)
    if not size:
        return b""
    shared = torch.frombuffer(bytearray(content or int(size)), dtype=torch.uint8)
    dist.broadcast(shared, 0)
    return shared.numpy().tobytes()
