"""What training may minimise. Each takes the errors in people and the people, and gives a cost per locality."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from torch import Tensor

LOSSES: dict[str, Callable[["Tensor", "Tensor"], "Tensor"]] = {
    "squared": lambda error, whole: error.square(),
    "mape": lambda error, whole: (error / whole).abs(),
    "log": lambda error, whole: (error / whole).clamp(min=-0.99).log1p().square(),
}
