"""What the two neural models share: scaled inputs, a training loop and prediction by blocks."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from popflow.errors import InputError
from popflow.flows.constraints import Weigh
from popflow.flows.learner import Learner, Training
from popflow.flows.learners.choices import sample_choices
from popflow.flows.pairs import Block, Pairs

PAIRS_AT_ONCE = 4096


@contextmanager
def one_thread() -> Iterator[None]:
    """On more, PyTorch's sums would round differently."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@dataclass(frozen=True)
class Inputs:
    """A network's view of some pairs, by name: columns by origin, columns by destination, and arrays by pair."""

    origins: dict[str, np.ndarray]
    destinations: dict[str, np.ndarray]
    of_pairs: Callable[[Block], dict[str, np.ndarray]]

    def names(self, pairs: Pairs) -> list[list[str]]:
        with np.errstate(all="ignore"):
            return [list(self.origins), list(self.destinations), list(self.of_pairs(Block(pairs, np.arange(1))))]


class Scorer(nn.Module):
    """A perceptron over an origin's, a destination's and a pair's columns, each standardised as in training.

    Its first layer is applied to the three apart, which spares repeating the zones' columns for every pair.
    """

    def __init__(self, sizes: Sequence[int], widths: Sequence[int], activation: type[nn.Module]) -> None:
        super().__init__()
        self.sizes = list(sizes)
        # Each column's mean, standard deviation, lowest and highest value in training.
        self.seen = nn.Buffer(torch.zeros(4, sum(sizes)))
        layers = [nn.Linear(*shape) for shape in zip([sum(sizes), *widths], [*widths, 1], strict=True)]
        self.first = layers[0]
        self.rest = nn.Sequential(*(part for layer in layers[1:] for part in (activation(inplace=True), layer)))

    def standardise_by(self, samples: Sequence[Tensor]) -> None:
        summaries = [
            torch.stack([sample.mean(dim=0), sample.std(dim=0, correction=0), sample.amin(dim=0), sample.amax(dim=0)])
            for sample in samples
        ]
        self.seen.copy_(torch.cat(summaries, dim=1))

    def part(self, which: int, columns: Tensor) -> Tensor:
        """Values beyond those seen in training are taken at the nearest seen."""
        mean, spread, lowest, highest = self.seen.split(self.sizes, dim=1)[which]
        scaled = (columns.clamp(lowest, highest) - mean) / (spread + 1e-6)
        return scaled @ self.first.weight.split(self.sizes, dim=1)[which].T

    def forward(self, zones: Tensor, pairs: Tensor) -> Tensor:
        """`zones` is the sum of the origin's part and the destination's."""
        return self.rest(self.part(2, pairs) + zones + self.first.bias)[..., 0]


class Examples:
    """The sampled pairs of the origins that have trips."""

    def __init__(
        self, pairs: Pairs, inputs: Inputs, observed: sparse.csr_array, rows: np.ndarray, size: int, seed: int
    ) -> None:
        def work(block: Block) -> list[np.ndarray]:
            choices = sample_choices(block, observed, size, seed)
            columns = [
                np.take_along_axis(each, choices.destination, axis=1) for each in inputs.of_pairs(block).values()
            ]
            return [
                choices.destination,
                *(each.astype(np.float32) for each in (np.stack(columns, axis=2), choices.weight, choices.trips)),
            ]

        rows = rows[np.diff(observed.indptr)[rows] > 0]
        parts = (torch.from_numpy(np.concatenate(each)) for each in zip(*pairs.map(work, rows), strict=True))
        self.destination, self.pairs, self.weight, self.trips = parts
        self.origins, self.destinations = _by_zone(inputs.origins)[rows].contiguous(), _by_zone(inputs.destinations)

    def scorer(self, widths: Sequence[int], activation: type[nn.Module], seed: int) -> Scorer:
        samples = [self.origins, self.destinations, self.pairs[self.weight > 0]]
        with torch.random.fork_rng([]):
            torch.manual_seed(seed)
            scorer = Scorer([sample.shape[1] for sample in samples], widths, activation)
        scorer.standardise_by(samples)
        return scorer

    def scores(self, scorer: Scorer, batch: Tensor, blur: Callable[[Tensor], Tensor] = torch.clone) -> Tensor:
        """`blur` is applied to the zones' columns."""
        zones = scorer.part(0, blur(self.origins)[batch])[:, None]
        zones = zones + scorer.part(1, blur(self.destinations)[self.destination[batch]])
        return scorer(zones, self.pairs[batch])

    def log_shares(self, scores: Tensor, batch: Tensor) -> Tensor:
        """Of each sampled destination and those that it stands for."""
        return torch.log_softmax(scores + self.weight[batch].clamp(min=1e-30).log(), dim=1)

    def batches(self, size: int, steps: int, seed: int) -> Iterator[Tensor]:
        random, done = np.random.default_rng(seed), 0
        while True:
            for batch in torch.from_numpy(random.permutation(len(self.trips))).split(size):
                if (done := done + 1) > steps:
                    return
                yield batch


class Network(Learner):
    """One or more scorers, whose shares are averaged. A subclass names their inputs and trains them."""

    widths: Sequence[int]
    activation: type[nn.Module]

    @abstractmethod
    def inputs(self, pairs: Pairs, outflow: np.ndarray) -> Inputs: ...

    @abstractmethod
    def train(self, training: Training, inputs: Inputs) -> list[Scorer]: ...

    def offset(self, columns: Tensor) -> Tensor | float:
        """What is added to each pair's score, from its own inputs."""
        return 0

    def fit(self, training: Training) -> None:
        inputs = self.inputs(training.pairs, training.observed.sum(axis=1))
        self._names = inputs.names(training.pairs)
        with one_thread():
            self._scorers = self.train(training, inputs)

    def on(self, pairs: Pairs, outflow: np.ndarray) -> Weigh:
        inputs = self.inputs(pairs, outflow)
        if inputs.names(pairs) != self._names:
            raise InputError("The zones' columns differ from those that the model was fitted on. Give the same ones.")
        return _predictor(self._scorers, inputs, outflow, self.offset)

    def save(self) -> dict[str, Any]:
        weights = [{name: values.numpy() for name, values in each.state_dict().items()} for each in self._scorers]
        return {"inputs": self._names, "weights": weights}

    def load(self, saved: Mapping[str, Any]) -> None:
        self._names, self._scorers = saved["inputs"], []
        for weights in saved["weights"]:
            scorer = Scorer(list(map(len, self._names)), self.widths, self.activation)
            scorer.load_state_dict({name: torch.tensor(values) for name, values in weights.items()})
            self._scorers.append(scorer)


def _predictor(
    scorers: Sequence[Scorer], inputs: Inputs, outflow: np.ndarray, offset: Callable[[Tensor], Tensor | float]
) -> Weigh:
    """The mean of the scorers' shares. An origin that sends nobody is not worked out."""
    with torch.no_grad(), one_thread():
        zones = [
            (each.part(0, _by_zone(inputs.origins)), each.part(1, _by_zone(inputs.destinations))) for each in scorers
        ]

    @torch.no_grad()
    def weigh(block: Block) -> np.ndarray:
        torch.set_num_threads(1)
        weights = np.zeros(block.cost.shape)
        columns, closed = (
            _by_pair(inputs.of_pairs(block)),
            block.close(weights + 1) == 0,
        )
        for at in np.flatnonzero(outflow[block.rows] > 0):
            for scorer, (origins, destinations) in zip(scorers, zones, strict=True):
                chunks = zip(destinations.split(PAIRS_AT_ONCE), columns[at].split(PAIRS_AT_ONCE), strict=True)
                scores = torch.cat([scorer(part + origins[block.rows[at]], pairs) for part, pairs in chunks]) + offset(
                    columns[at]
                )
                weights[at] += scores.double().masked_fill(torch.from_numpy(closed[at]), -1e30).softmax(0).numpy()
        return block.close(weights)

    return weigh


def _by_pair(named: Mapping[str, np.ndarray]) -> Tensor:
    return torch.from_numpy(np.stack(list(named.values()), axis=-1, dtype=np.float32))


def _by_zone(named: Mapping[str, np.ndarray]) -> Tensor:
    return torch.from_numpy(np.stack(list(named.values()), dtype=np.float32).T)
