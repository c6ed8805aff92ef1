"""Deep Gravity (Simini, Barlacchi, Luca and Pappalardo, 2021)."""

import numpy as np
import torch
from torch import nn

from popflow.flows.learner import Training
from popflow.flows.learners.networks import Examples, Inputs, Network, Scorer
from popflow.flows.pairs import Pairs, Zones

WIDTHS = [256] * 6 + [128] * 9
ORIGINS_AT_ONCE, MOMENTUM = 64, 0.9
FEWEST_STEPS = 200


class DeepGravity(Network):
    """Fifteen hidden layers with LeakyReLU score each pair from its distance and both zones' features per unit of area.
    A softmax over destinations gives the shares, and RMSprop lowers their cross-entropy.

    The paper draws 512 `destinations` evenly for each origin, at a `learning_rate` of 5e-6. Fewer, drawn by importance,
    do as well in less time.
    """

    widths, activation = WIDTHS, nn.LeakyReLU

    def __init__(self, epochs: int = 20, destinations: int = 64, learning_rate: float = 5e-5) -> None:
        self._epochs, self._destinations, self._learning_rate = epochs, destinations, learning_rate

    def inputs(self, pairs: Pairs, outflow: np.ndarray) -> Inputs:
        return Inputs(
            _described(pairs.origins), _described(pairs.destinations), lambda block: {"cost": np.log(block.cost)}
        )

    def train(self, training: Training, inputs: Inputs) -> list[Scorer]:
        examples = Examples(training.pairs, inputs, training.observed, training.rows, self._destinations, training.seed)
        scorer = examples.scorer(self.widths, self.activation, training.seed)
        random = torch.Generator().manual_seed(training.seed)
        # PyTorch's own start lets the signal die out over so many layers.
        for layer in scorer.modules():
            if isinstance(layer, nn.Linear):
                nn.init.kaiming_uniform_(layer.weight, generator=random)
        optimiser = torch.optim.RMSprop(scorer.parameters(), self._learning_rate, momentum=MOMENTUM)
        steps = self._epochs * max(-(-len(examples.trips) // ORIGINS_AT_ONCE), FEWEST_STEPS // 20)
        for step, batch in enumerate(examples.batches(ORIGINS_AT_ONCE, steps, training.seed)):
            optimiser.param_groups[0]["lr"] = self._learning_rate * min((step + 1) / 30, 2 * (1 - step / steps), 1)
            optimiser.zero_grad()
            trips, log_shares = examples.trips[batch], examples.log_shares(examples.scores(scorer, batch), batch)
            cross_entropy = -(trips * log_shares).sum() / trips.sum()
            cross_entropy.backward()
            optimiser.step()
        return [scorer]


def _described(zones: Zones) -> dict[str, np.ndarray]:
    per_area = {
        f"feature {name}": np.arcsinh(values.to_numpy() / zones.area_km2) for name, values in zones.features.items()
    }
    return {"mass": np.log(zones.mass), "density": np.arcsinh(zones.mass / zones.area_km2), **per_area}
