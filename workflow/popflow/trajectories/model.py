"""Models of individual mobility, with `fit` and `simulate` on DataFrames."""

import os
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from popflow.errors import InputError, some, suggestion
from popflow.inputs.tables.frames import indexed_by_id, located
from popflow.trajectories.catalogue import EXPLORATIONS, GENERATORS, MODELS, RETURNS, TIMINGS, WALKERS
from popflow.trajectories.cells import grid_cells, on_places
from popflow.trajectories.exploration import USUAL
from popflow.trajectories.plan import Crowd
from popflow.trajectories.timing import POWER_LAW
from popflow.trajectories.tracks import Tracks, tracks_of
from popflow.trajectories.walker import HABITS, Walker

MOST_PLACES, MOST_GROUPS, FEWEST_MOVES = 6000, 12, 10
QUARTERS = ["south-west", "north-west", "south-east", "north-east"]


class MobilityModel:
    """One of `popflow.trajectories.catalogue.MODELS`.

    Parameters
    ----------
    exploration, returns, timing
        Pieces to use in place of the named model's own.
    seed
        For training a learnt generator.
    parameters
        Values to hold instead of fitting them, such as `rho=0.6, gamma=0.21`. A learnt generator takes `steps`.
    """

    def __init__(
        self,
        name: str = "epr",
        *,
        exploration: str | None = None,
        returns: str | None = None,
        timing: str | None = None,
        seed: int = 0,
        threads: int | None = None,
        **parameters: float,
    ) -> None:
        pieces = exploration, returns, timing
        for given, names in zip((name, *pieces), (MODELS, EXPLORATIONS, RETURNS, TIMINGS), strict=True):
            if given is not None and given not in names:
                raise InputError(f'Unknown model or piece "{given}". {suggestion(str(given), names)}')
        known = ["steps"] if name in GENERATORS else [*HABITS, *USUAL, "sigma", *POWER_LAW]
        if (unknown := set(parameters) - set(known)) or (name in GENERATORS and any(pieces)):
            raise InputError(f"{name} has no {some(sorted(unknown)) or 'pieces'}. It has {some(known, 20)}.")
        for each, (_, low, high) in HABITS.items():
            if not low <= parameters.get(each, low) <= high:
                raise InputError(f"{each} must be from {low} to {high}.")
        if not all(parameters.get(each, 1) > 0 for each in ("tau_hours", "shortest_hours", "steps")):
            raise InputError("tau_hours, shortest_hours and steps must be above zero.")
        self.name, self._given, self._seed, self._threads = name, parameters, seed, threads or os.cpu_count() or 1
        self._pieces = [given or own for given, own in zip(pieces, WALKERS.get(name, ("",) * 3), strict=True)]
        self._engine: Any = None
        self._groups: pd.Index | None = None

    def fit(self, visits: pd.DataFrame, places: pd.DataFrame | None = None) -> "MobilityModel":
        """Fit to `visits`, each moved to the nearest of the `places` (`lon`, `lat`), which are else
        `grid_cells(visits)`.

        The social model takes each person's `group` from that column, or else from the quarter of the map that they
        start in.
        """
        self.places = _checked(grid_cells(visits) if places is None else places)
        self._middle, self._groups = self.places[["lon", "lat"]].median(), None
        tracks = self.tracks(visits)
        if len(tracks.follows) < FEWEST_MOVES:
            raise InputError(
                f"There are {len(tracks.follows)} moves between places, and a fit needs {FEWEST_MOVES}. Use more "
                f"visits or smaller places."
            )
        if places is not None and not {"mass", "population"} & set(places):
            self.places["mass"] = (
                pd.Series(tracks.person)
                .groupby(tracks.place)
                .nunique()
                .reindex(range(len(places)), fill_value=0)
                .to_numpy()
            )
        self._crowd = Crowd.of(tracks, len(self.places))
        if self.name in GENERATORS:
            from popflow.trajectories.generators import Generator  # PyTorch is slow to import.

            self._engine = Generator(self.name, self.places, tracks, self._seed, **self._given)  # type: ignore[arg-type]
        else:
            self._engine = Walker(self._pieces, self.places, tracks, self._given)
        return self

    def on(self, places: pd.DataFrame) -> "MobilityModel":
        """Use the given and the usual parameters on these places (`lon`, `lat`, perhaps `mass` or `population`),
        without any fit."""
        if self.name in GENERATORS:
            raise InputError(f"{self.name} is learnt from visits. Call fit.")
        self.places = _checked(places)
        self._engine, self._crowd = (
            Walker(self._pieces, self.places, None, self._given),
            Crowd(self.places.mass.to_numpy(float)[None]),
        )
        return self

    @property
    def parameters(self) -> pd.Series:
        return pd.Series(self._ready().parameters, dtype=float)

    def simulate(
        self, people: int = 1000, days: float | None = None, start: str | None = None, seed: int = 0
    ) -> pd.DataFrame:
        """Simulated visits: `uid`, `time` by the local clock, `lat`, `lon` and the id of the `place`.

        Without `days` or `start`, people are followed for as long as the fitted ones were, or for 30 days.
        """
        engine = self._ready()
        plan = self._crowd.plan(people := int(people), days, start, seed)
        starts, times, places = engine.simulate(plan, self._threads)
        columns = {
            "uid": np.repeat(np.arange(people, dtype=np.int32), np.diff(starts)),
            "time": times.view("datetime64[s]"),
            **{name: _take(self.places[name].to_numpy(np.float32), places) for name in ("lat", "lon")},
            "place": pd.Categorical.from_codes(places, self.places.index, validate=False),
        }
        if self._groups is not None:
            columns["group"] = pd.Categorical.from_codes(
                plan.groups.astype(np.int8).repeat(np.diff(starts)), self._groups
            )
        return pd.DataFrame(columns, copy=False)

    def bits_per_move(self, visits: pd.DataFrame) -> float:
        """How surprised the model is, on average, by each next place. Lower is better."""
        return float(-self._ready().log_chances(self.tracks(visits)).mean() / np.log(2))

    def tracks(self, visits: pd.DataFrame) -> Tracks:
        """The visits as the model sees them."""
        tracks = on_places(tracks_of(visits), self.places)
        if self._pieces[0] != "social":
            return replace(tracks, group=None)
        labels = tracks.group
        if labels is None:
            # Only the first visit, so that a score does not know the later ones.
            east, north = (getattr(tracks, name)[tracks.starts[:-1]] > self._middle[name] for name in ("lon", "lat"))
            labels = np.array(QUARTERS)[2 * east + north]
        if self._groups is None:
            self._groups = pd.Index(QUARTERS if tracks.group is None else np.unique(labels))
        if len(self._groups) > MOST_GROUPS:
            raise InputError(f"There are over {MOST_GROUPS} groups. Merge some.")
        if (numbers := self._groups.get_indexer(labels)).min() < 0:
            raise InputError(
                f"The model knows the groups {some(self._groups, MOST_GROUPS)}. Give each person one, as group."
            )
        return replace(tracks, group=numbers)

    def _ready(self) -> Any:
        if self._engine is None:
            raise InputError("The model has no places yet. Call fit, or on.")
        return self._engine


def _take(values: np.ndarray, at: np.ndarray) -> np.ndarray:
    # In parts, since NumPy would first copy all the positions at twice their width.
    taken = np.empty(len(at), values.dtype)
    for first in range(0, len(at), 2**20):
        taken[first : first + 2**20] = values[at[first : first + 2**20]]
    return taken


def _checked(places: pd.DataFrame) -> pd.DataFrame:
    places = indexed_by_id(located(places))
    if not {"lon", "lat"} <= set(places) or not 3 <= len(places) <= MOST_PLACES or not places.index.is_unique:
        raise InputError(f"Give from 3 to {MOST_PLACES:,} places, each with its own id, lon and lat.")
    mass = places.get("mass", places.get("population", pd.Series(1.0, places.index)))
    return pd.DataFrame({"lon": places.lon, "lat": places.lat, "mass": mass.mask(mass == 0, mass.max() * 1e-12)})
