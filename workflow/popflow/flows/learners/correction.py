"""Our own model of flows: a learnt correction to radiation and gravity terms."""

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from torch import Tensor, nn

from popflow.flows.constraints import total
from popflow.flows.learner import Training
from popflow.flows.learners.networks import Examples, Inputs, Network, Scorer
from popflow.flows.pairs import Block, Pairs, Zones
from popflow.flows.zones import logged_features
from popflow.geography.borders import border_shares
from popflow.geography.sphere import wrap

WIDTHS = [64, 64, 32]
ORIGINS_AT_ONCE = 32
LEARNING_RATE, WEIGHT_DECAY = 6e-3, 0.05
# Of cross-entropy in the loss, beside the misplaced share of trips. It keeps unlikely pairs from going to nothing.
SMOOTHING = 0.1
BLUR = 0.2
# The mass around a zone is tabulated at costs this far apart, in their logarithm.
STEP, STEPS, SMALLEST = 0.2, 80, 0.01
SURROUNDINGS = (3, 10, 30, 100)


class Correction(Network):
    """A small network adds to the logarithm of a base weight, the geometric mean of radiation and gravity.

    It is trained to misplace few trips, which is to say for CPC. The shares of several `networks` are averaged.
    """

    widths, activation = WIDTHS, nn.SiLU

    def __init__(self, epochs: int = 40, destinations: int = 192, networks: int = 4) -> None:
        self._epochs, self._destinations, self._networks = epochs, destinations, networks

    def inputs(self, pairs: Pairs, outflow: np.ndarray) -> Inputs:
        return _inputs(pairs, outflow)

    def offset(self, columns: Tensor) -> Tensor:
        return _base(columns)

    def train(self, training: Training, inputs: Inputs) -> list[Scorer]:
        scorers = []
        for seed in np.random.default_rng(training.seed).integers(2**31, size=self._networks).tolist():
            examples = Examples(training.pairs, inputs, training.observed, training.rows, self._destinations, seed)
            scorers.append(_train(examples, self._epochs, seed))
        return scorers


def _base(columns: Tensor) -> Tensor:
    """The mean of a pair's first two inputs, "radiation" and "gravity"."""
    return (columns[..., 0] + columns[..., 1]) / 2


def _train(examples: Examples, epochs: int, seed: int) -> Scorer:
    scorer = examples.scorer(WIDTHS, nn.SiLU, seed)
    optimiser = torch.optim.AdamW(scorer.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    steps, totals = epochs * max(len(examples.trips) // ORIGINS_AT_ONCE, 5), examples.trips.sum(dim=1, keepdim=True)
    # Large origins count for more, but not so much that a few of them decide every step.
    shares, importance = examples.trips / totals, totals.sqrt() / totals.sqrt().mean()
    random = torch.Generator().manual_seed(seed)

    def blur(columns: Tensor) -> Tensor:
        # Otherwise the network would know each zone by its exact figures, and learn its flows by heart.
        return columns + BLUR * columns.std(dim=0, correction=0) * torch.randn(columns.shape, generator=random)

    for step, batch in enumerate(examples.batches(ORIGINS_AT_ONCE, steps, seed)):
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min((step + 1) / 30, 1 - step / steps)
        optimiser.zero_grad()
        logs = examples.log_shares(examples.scores(scorer, batch, blur) + _base(examples.pairs[batch]), batch)
        errors = (logs.exp() - shares[batch]).abs() - SMOOTHING * shares[batch] * logs
        (importance[batch] * errors).sum(dim=1).mean().backward()
        optimiser.step()
    return scorer


def _inputs(pairs: Pairs, outflow: np.ndarray) -> Inputs:
    origins, destinations = pairs.origins, pairs.destinations
    regions = pd.factorize(
        pd.concat([zones.table.get("region", pd.Series("", zones.table.index)) for zones in (origins, destinations)])
    )[0]
    home, away = regions[: len(origins)], regions[len(origins) :]
    around = _mass_around(pairs)
    radii = [np.sqrt(zones.area_km2) for zones in (origins, destinations)]
    columns, placed = np.arange(len(destinations)), {"lon", "lat"} <= set(origins.table) & set(destinations.table)
    here, there = (
        zones.table[["lon", "lat"]].to_numpy(float) if placed else np.zeros((len(zones), 2))
        for zones in (origins, destinations)
    )
    borders = (
        border_shares(origins.table) if placed and pairs.square else sparse.csr_array((len(origins), len(columns)))
    )
    sides = borders.sqrt(), (borders.T.tocsr() if pairs.square else borders).sqrt()

    def of_pairs(block: Block) -> dict[str, np.ndarray]:
        cost, (nearer, step) = np.log(block.cost), block.intervening
        mass, own = np.log(block.mass), np.log(block.origin_mass)
        before, after = np.log(block.origin_mass + nearer), np.log(block.origin_mass + nearer + step)
        place = ((cost - np.log(SMALLEST)) / STEP).clip(0, STEPS - 1.001)
        lower = place.astype(np.intp)
        back = around[lower, columns] + (place - lower) * (around[lower + 1, columns] - around[lower, columns])
        is_own = np.zeros(cost.shape)
        is_own[block.own] = 1
        east = wrap(there[:, 0] - here[block.rows, :1]) * np.cos(np.radians(here[block.rows, 1:]))
        north = there[:, 1] - here[block.rows, 1:]
        way = np.sqrt(east**2 + north**2) + 1e-9
        gravity = {exponent: block.close(block.mass * np.exp(-exponent * cost)) for exponent in (2, 4)}
        return {
            "radiation": own + mass - before - after,
            "gravity": mass - 2 * cost,
            "cost": cost,
            "mass on the way": before,
            "step in that mass": after - before,
            "that mass over the origin's": before - own,
            "mass on the way back": back,
            "way back over way there": back - before,
            "rank": np.log1p(block.passed(np.ones(len(destinations)))[0]),
            "cost over the two radii": cost - np.log(radii[0][block.rows, None] + radii[1]),
            "same region": home[block.rows, None] == away,
            "same zone": is_own,
            "eastward": east / way,
            "northward": north / way,
            "share of the origin's border": sides[0][block.rows].toarray(),
            "share of the destination's border": sides[1][block.rows].toarray(),
            **{
                f"share under gravity with the exponent {exponent}": np.log(
                    weights / weights.sum(axis=1, keepdims=True) + 1e-12
                )
                for exponent, weights in gravity.items()
            },
            # Nearly the largest place that is passed on the way.
            "largest rival": np.log(block.passed(block.mass**3)[0] + block.origin_mass**3) / 3 - mass,
        }

    reached = _described(destinations, away, around)
    leaving = reached if pairs.square else _described(origins, home, None)
    return Inputs(
        leaving | {"lon": here[:, 0], "lat": here[:, 1], "outflow": np.log1p(outflow)},
        reached | {"lon": there[:, 0], "lat": there[:, 1]},
        of_pairs,
    )


def _described(zones: Zones, regions: np.ndarray, around: np.ndarray | None) -> dict[str, np.ndarray]:
    """Its features, its share of its region, and how far off several times its own or the typical mass lies."""
    in_region = np.bincount(regions, zones.mass)[regions]
    columns = {f"feature {name}": values.to_numpy() for name, values in logged_features(zones).items()}
    columns["region's mass"] = np.log(in_region)
    columns["share of the region"] = np.log(zones.mass / in_region)
    columns["area"] = np.log(zones.area_km2)
    if around is not None:
        for times in SURROUNDINGS:
            columns[f"reach of {times} typical masses"] = (around < np.log(times * zones.mass.mean())).sum(axis=0)
        for times in SURROUNDINGS[:2]:
            columns[f"reach of {times} own masses"] = (around < np.log(times * zones.mass)).sum(axis=0)
    return columns


def _mass_around(pairs: Pairs) -> np.ndarray:
    """The logarithm of the origins' mass within each cost (rows) of each destination, its own included."""
    size = len(pairs.destinations)

    def work(block: Block) -> np.ndarray:
        steps = np.ceil(np.log(block.cost / SMALLEST) / STEP).clip(0, STEPS - 1).astype(np.intp)
        steps[block.own] = 0
        weights = np.broadcast_to(block.origin_mass, steps.shape)
        return np.bincount((steps * size + np.arange(size)).ravel(), weights.ravel(), STEPS * size)

    within = total(pairs.map(work, np.arange(len(pairs.origins)))).reshape(STEPS, size).cumsum(axis=0)
    return np.log(np.maximum(within, pairs.origins.mass.min()))
