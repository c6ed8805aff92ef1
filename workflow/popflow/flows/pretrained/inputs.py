"""What the law knows of zones and of pairs of them. People enter only as shares, so their scale changes nothing."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from popflow.flows.pretrained.destinations import Destinations
from popflow.geography.nearest import nearest_others
from popflow.geography.sphere import EARTH_RADIUS_KM, haversine_km, unit_vectors

# The people around a zone are tabulated at distances this far apart in their logarithm, from the shortest up.
STEP, STEPS, SHORTEST_KM = 0.125, 100, 0.1
NEAR_KM, WIDE_KM = 20, 100
# The nearest zones that show a zone's radius, and those that its size is compared with.
SPACING_NEIGHBOURS, SIZE_NEIGHBOURS = 3, 6
# Of the destination's people, and of those in between as seen from the origin and from the destination.
BASE_EXPONENTS = (1.1, -0.5, -0.6)


@dataclass(frozen=True)
class Surroundings:
    """By node: its log share of the `people`, its log `radius`, its `region`, and the named `traits`.

    `people_within` and `zones_within` are the logarithms of what lies within each tabulated distance, itself included.
    A cell has the mean of its zones' values, weighted by their people.
    """

    points: np.ndarray
    people: np.ndarray
    radius: np.ndarray
    region: np.ndarray
    traits: dict[str, np.ndarray]
    people_within: np.ndarray
    zones_within: np.ndarray

    def pair_inputs(self, origins: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """The log weight under the two-way radiation law, and the named inputs of the network that corrects it."""
        distance = _log_km(self.points[origins], self.points[nodes])
        lower, beyond = _steps(distance)

        def within(table: np.ndarray, centres: np.ndarray) -> np.ndarray:
            at = centres * STEPS + lower
            return table.take(at) * (1 - beyond) + table.take(at + 1) * beyond

        there, back = within(self.people_within, origins), within(self.people_within, nodes)
        own, other = self.people[origins], self.people[nodes]
        base = BASE_EXPONENTS[0] * other + BASE_EXPONENTS[1] * there + BASE_EXPONENTS[2] * back
        return base, {
            "distance": distance,
            "distance over the two radii": distance - np.log(np.exp(self.radius[origins]) + np.exp(self.radius[nodes])),
            "people on the way": there,
            "people on the way back": back,
            "way there over the origin's people": there - own,
            "way back over the destination's people": back - other,
            "way there over way back": there - back,
            "shorter way over both zones' people": np.minimum(there, back) - np.log(np.exp(own) + np.exp(other)),
            "destination's people over the origin's": other - own,
            "rank of the destination": within(self.zones_within, origins),
            "rank of the origin": within(self.zones_within, nodes),
            "same region": (self.region[origins] == self.region[nodes]).astype(np.float32),
        }


def survey(zones: pd.DataFrame, people: np.ndarray, destinations: Destinations) -> Surroundings:
    """`zones` has `lon`, `lat` and perhaps `region`, and `people` are above zero."""
    share, lon, lat = people / people.sum(), zones.lon.to_numpy(float), zones.lat.to_numpy(float)
    points = destinations.members @ unit_vectors(lon, lat)
    # Around their mean, single precision tells points a few metres apart.
    points = (points / np.linalg.norm(points, axis=1, keepdims=True) - points.mean(axis=0)).astype(np.float32)
    people_within, zones_within = _tabulate(points, destinations, [share, np.ones(len(share))])
    nearest = nearest_others(lon, lat, SIZE_NEIGHBOURS)
    closest = nearest[:, :SPACING_NEIGHBOURS]
    gaps_km = np.maximum(haversine_km(lon[:, None], lat[:, None], lon[closest], lat[closest]), SHORTEST_KM)
    radius, size = np.log(gaps_km / 2).mean(axis=1), np.log(share)
    region = pd.factorize(zones.get("region", np.zeros(len(share))), use_na_sentinel=False)[0]
    near, wide = (people_within[:, int(np.log(km / SHORTEST_KM) / STEP)] for km in (NEAR_KM, WIDE_KM))

    def relative(values: np.ndarray) -> np.ndarray:
        return values - share @ values

    def of_nodes(values: np.ndarray) -> np.ndarray:
        return destinations.members.astype(np.float32) @ values.astype(np.float32)

    traits = {
        "size": relative(size),
        "radius": radius,
        "density": relative(size - 2 * radius),
        "people near over its own": near - size,
        "people near": relative(near),
        "people in the wider area": relative(wide),
        "size over its neighbours'": size - np.log(share[nearest].mean(axis=1)),
        "share of its region": size - np.log(np.bincount(region, share)[region]),
    }
    return Surroundings(
        points=points,
        people=of_nodes(size),
        radius=of_nodes(radius),
        region=region[destinations.largest_members()],
        traits={name: of_nodes(values) for name, values in traits.items()},
        people_within=of_nodes(people_within),
        zones_within=of_nodes(zones_within),
    )


def _tabulate(points: np.ndarray, destinations: Destinations, values: list[np.ndarray]) -> list[np.ndarray]:
    """For each of the zones' `values`, zones × steps: the logarithm of their sum within that distance."""
    tables = [np.empty((len(each), STEPS), np.float32) for each in values]
    of_nodes = [destinations.sums(each) for each in values]
    for rows, nodes in destinations.blocks():
        lower, beyond = _steps(_log_km(points[rows], points[nodes]))
        cells, size = (np.arange(len(rows))[:, None] * STEPS + lower).ravel(), len(rows) * STEPS
        for table, own, sums in zip(tables, values, of_nodes, strict=True):
            others = sums[nodes] * (nodes != rows)
            further = (others * beyond).ravel()
            rings = np.bincount(cells, others.ravel() - further, size) + np.bincount(cells + 1, further, size)
            rings = rings.reshape(-1, STEPS)
            table[rows[:, 0]] = np.log(own[rows] + rings.cumsum(axis=1) - rings / 2)
    return tables


def _log_km(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Of the straight line, which is within a percent of the great circle up to 3,000 km."""
    squares = sum(np.square(points[..., axis] - others[..., axis]) for axis in range(3))
    return np.log(np.maximum(squares * EARTH_RADIUS_KM**2, SHORTEST_KM**2)) / 2


def _steps(log_km: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The tabulated step below each distance, and how far beyond it the distance lies."""
    position = np.clip((log_km - math.log(SHORTEST_KM)) / STEP, 0, STEPS - 1.001)
    lower = np.floor(position)
    return lower.astype(np.intp), position - lower
