"""Simulated people beside real ones whom the model has not seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial.distance import jensenshannon

from popflow.errors import InputError
from popflow.inputs.tables.ids import match_ids
from popflow.progress import progress_bar
from popflow.trajectories import measures
from popflow.trajectories.catalogue import GENERATORS
from popflow.trajectories.cells import grid_cells, on_places
from popflow.trajectories.model import MobilityModel
from popflow.trajectories.tracks import DAY, HOUR, Tracks, hour_of_week, tracks_of

HELD_OUT = 0.3
BINS, RANKS = 10, 20
# A run of this many visits, to at least one fewer places, is taken to identify someone.
RUN = 5
LARGEST_GROUPS = 3


@dataclass(frozen=True)
class Sample:
    """Visits split by person, and the squares that enough of the training people have been to."""

    training: pd.DataFrame
    held_out: pd.DataFrame
    cells: pd.DataFrame
    facts: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, visits: pd.DataFrame, cell_m: float, fewest_people: int, seed: int) -> "Sample":
        uids = np.random.default_rng(seed).permutation(np.sort(visits.uid.unique()))
        if len(uids) < 2:
            raise InputError("There is one person, so nobody can be held out. Measure them from Python.")
        held = visits.uid.isin(uids[: max(round(HELD_OUT * len(uids)), 1)])
        if "group" in visits:
            # A model cannot be scored on a group that it never saw.
            groups = visits.group.astype("str").fillna("").groupby(visits.uid).transform("first")
            held &= groups.isin(groups[~held])
        sample = cls(visits[~held], visits[held], grid_cells(visits[~held], cell_m, fewest_people))
        if not len(sample.seen(sample.held_out).follows):
            raise InputError("The held-out people never move between squares. Lower cell_m, or give more visits.")
        return sample

    def seen(self, visits: pd.DataFrame) -> Tracks:
        return on_places(tracks_of(visits), self.cells)


@dataclass(frozen=True)
class Outcome:
    """`curves` are the mean squared displacement, the distinct places and the visit frequency, and so on.
    `people` are the simulated visits that may be published."""

    divergences: Mapping[str, float]
    curves: Mapping[str, pd.Series]
    summary: Mapping[str, float]
    parameters: Mapping[str, float]
    people: pd.DataFrame | None = None


def with_friend_groups(visits: pd.DataFrame, friends: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Each person's `group` is one of the largest circles of friends, or the rest."""
    uids = pd.Index(visits.uid.unique())
    pairs = pd.DataFrame({end: match_ids(friends[end], uids) for end in ("uid", "friend")}).dropna()
    if pairs.empty:
        raise InputError("No pair of friends is among the people. Check that both files use the same uids.")
    circles = nx.community.louvain_communities(nx.Graph(sorted(pairs.to_numpy().tolist())), seed=seed)
    largest = sorted(map(sorted, circles), key=lambda circle: (-len(circle), circle))[:LARGEST_GROUPS]
    return visits.assign(
        group=visits.uid.map({uid: at for at, circle in enumerate(largest) for uid in circle}).fillna(len(largest))
    )


def try_models(sample: Sample, names: Sequence[str], settings: Mapping[str, Any], threads: int) -> dict[str, Outcome]:
    outcomes, section, seed = {}, settings["trajectories"], settings["seed"]
    for name in progress_bar(names, "Simulating people", unit="model"):
        steps = {"steps": section["training_steps"]} if name in GENERATORS else {}
        outcomes[name] = try_model(
            MobilityModel(name, seed=seed, threads=threads, **steps), sample, section["people"], seed
        )
    return outcomes


def try_model(model: MobilityModel, sample: Sample, people: int, seed: int) -> Outcome:
    simulated = model.fit(sample.training, sample.cells).simulate(people, seed=seed)
    tracks = sample.seen(simulated)
    repeats = repeats_training(tracks, sample.seen(sample.training))
    summary = {"bits_per_move": model.bits_per_move(sample.held_out), "repeats": 100 * repeats.mean()}
    found = describe(tracks, sample)
    safe = simulated[~simulated.uid.isin(tracks.uids[repeats])]
    return replace(found, summary={**found.summary, **summary}, parameters=model.parameters.to_dict(), people=safe)


def describe_real(visits: pd.DataFrame, sample: Sample) -> Outcome:
    found = describe(tracks := sample.seen(visits), sample)
    repeats = (
        np.nan if visits is sample.training else 100 * repeats_training(tracks, sample.seen(sample.training)).mean()
    )
    return replace(found, summary={**found.summary, "bits_per_move": np.nan, "repeats": repeats})


def describe(tracks: Tracks, sample: Sample) -> Outcome:
    """Each measure's Jensen–Shannon divergence in bits from the held-out people's, in tenths of the training
    people's."""
    training, held_out = (sample.seen(visits) for visits in (sample.training, sample.held_out))
    longest = np.median(training.time[training.starts[1:] - 1] - training.time[training.starts[:-1]]) / HOUR
    lags = [lag for lag in measures.LAGS_HOURS if lag <= max(longest, 1)]
    ours, real, usual = (_values(each, lags[::-2][:3]) for each in (tracks, held_out, training))
    divergences: dict[str, Any] = {}
    for name in real:
        # Slightly apart, so that values that are equal but for rounding share a bin.
        edges = [
            np.unique(np.quantile(column, np.linspace(0, 1, BINS + 1)[1:-1]) * (1 + 1e-6)) for column in usual[name]
        ]
        divergences[name] = np.mean(
            [
                _divergence(*(np.bincount(np.searchsorted(each, side), minlength=BINS) for side in sides))
                for each, *sides in zip(edges, ours[name], real[name], strict=True)
            ]
        )
    divergences["visit_frequency"] = _divergence(
        *(
            np.bincount(np.minimum(each.index - 1, RANKS), each, RANKS + 1)
            for each in map(measures.visit_frequency, (tracks, held_out))
        )
    )
    divergences["weekly_rhythm"] = _divergence(
        *(np.bincount(hour_of_week(each.clock) // 3, minlength=56) for each in (tracks, held_out))
    )
    people = measures.by_person(tracks)
    summary = people[["visits", "places", "radius_km", "real_entropy", "predictability"]].median().to_dict() | {
        "returners": 100 * people.returner.mean()
    }
    return Outcome(divergences, _curves(tracks, ours, lags), summary, {})


def repeats_training(tracks: Tracks, training: Tracks) -> np.ndarray:
    """Which people make a run of visits that a training person made."""
    (known, _), (runs, owner) = _runs(training), _runs(tracks)
    return np.bincount(owner, np.isin(runs, known), len(tracks.uids)) > 0


def _runs(tracks: Tracks) -> tuple[np.ndarray, np.ndarray]:
    places, person = (sliding_window_view(np.r_[each, [-1] * RUN], RUN) for each in (tracks.place, tracks.person))
    kept = (person[:, 0] == person[:, -1]) & ((np.diff(np.sort(places), axis=1) > 0).sum(axis=1) >= RUN - 2)
    return places[kept] @ (2**12) ** np.arange(RUN), person[kept, 0]


def _values(tracks: Tracks, lags: list[int]) -> dict[str, list[np.ndarray]]:
    people = measures.by_person(tracks)
    return {
        "jump_length": [measures.jump_lengths(tracks).to_numpy()],
        "waiting_time": [measures.waiting_times(tracks).to_numpy()],
        "radius_of_gyration": [people.radius_km.to_numpy()],
        "mean_squared_displacement": list(measures.displacements(tracks, lags).to_numpy().T ** 2),
        "distinct_places": list(measures.places_seen(tracks, lags).to_numpy().T),
        "returners_and_explorers": [(people.k_radius_km / people.radius_km.clip(1e-6)).to_numpy()],
        **{
            name: [people[name].to_numpy()]
            for name in ("random_entropy", "uncorrelated_entropy", "real_entropy", "predictability")
        },
    }


def _divergence(ours: np.ndarray, real: np.ndarray) -> float:
    return float(np.nan_to_num(jensenshannon(ours, real, 2)) ** 2) if ours.sum() else 1.0


def _curves(tracks: Tracks, values: Mapping[str, list[np.ndarray]], lags: list[int]) -> dict[str, pd.Series]:
    """The ends of distributions are single people, and are left out."""
    above = np.r_[np.linspace(0.98, 0.1, 23), 0.05, 0.02]
    spreads = {
        name: pd.Series(100 * above, np.quantile(values[name][0] if len(values[name][0]) else [0], 1 - above))
        for name in ("jump_length", "waiting_time", "radius_of_gyration")
    }
    hours = np.bincount((tracks.clock % DAY // HOUR).astype(int), minlength=24)
    return spreads | {
        "mean_squared_displacement": measures.mean_squared_displacement(tracks, lags),
        "distinct_places": measures.distinct_places(tracks, lags),
        "visit_frequency": 100 * measures.visit_frequency(tracks)[:RANKS],
        "daily_rhythm": pd.Series(100 * hours / hours.sum()),
    }
