"""Gradient descent through the radiation law."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.optim.adam import adam

from popflow.progress import progress_bar


def descend(
    loss: Callable[[], Tensor], parameters: Sequence[Tensor], steps: int, learning_rate: float, label: str | None = None
) -> None:
    """Full-batch Adam, its rate falling evenly to zero. A label asks for a progress bar."""
    # Adam as a function: making the optimiser object imports PyTorch's compiler, which takes seconds.
    means, squares = ([torch.zeros_like(parameter) for parameter in parameters] for _ in range(2))
    counts = [torch.tensor(0.0) for _ in parameters]
    usual: dict[str, Any] = {
        "amsgrad": False,
        "beta1": 0.9,
        "beta2": 0.999,
        "weight_decay": 0,
        "eps": 1e-8,
        "maximize": False,
    }
    # The kernel has the threads. PyTorch's own would spin beside them, and round differently on each core count.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        for step in progress_bar(range(steps), label, label is not None, unit="step", mininterval=1):
            gradients = list(torch.autograd.grad(loss(), parameters))
            with torch.no_grad():
                adam(
                    list(parameters),
                    gradients,
                    means,
                    squares,
                    [],
                    counts,
                    lr=learning_rate * (1 - step / steps),
                    **usual,
                )
    finally:
        torch.set_num_threads(threads)
