"""A study's migration: the shipped law, improved by whatever the study knows of who moves and how many."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from popflow.flows.pretrained.field import FlowField
from popflow.flows.pretrained.law import assumed_rates, migration_field
from popflow.inputs.flows import pair_matrix
from popflow.inputs.movers import Movers
from popflow.migration.balancing import balance
from popflow.migration.net import net_migration_rates
from popflow.migration.periods import yearly_rate
from popflow.parameters import learnt_without
from popflow.study.base_period import BasePeriod, latest_base_period
from popflow.study.study import Study

GIVEN, OBSERVED, ASSUMED = "given", "observed", "assumed"
# Observed flows of a greater share of people a year are trips, not changes of home.
MOST_MOVING = 0.2
# The share of the law's flow that a pair keeps, however few movers were seen on it, since ties fade.
LAW_KEPT = 0.1
CALIBRATION_ROUNDS, LARGEST_FACTOR = 8, 10


@dataclass(frozen=True)
class Level:
    """The `rate` at which people change locality each year, and its `basis`: given, observed or assumed.

    An assumed one has 80% bounds at a factor of `doubt`. `has_ties` says whether observed flows shape the pairs.
    """

    rate: float
    basis: str
    doubt: float
    has_ties: bool


@dataclass(frozen=True)
class Migration:
    """`field` has a year's movers among the `people` of the last census."""

    field: FlowField
    people: np.ndarray
    level: Level


def model_migration(study: Study, threads: int = 1) -> Migration:
    base, parameters = latest_base_period(study), learnt_without("migration", study.settings["country"])
    people = base.jump_off
    field = migration_field(base.localities, people, parameters, threads)
    (rate, doubt), basis = assumed_rates(people, parameters), ASSUMED
    observed = _observed_moves(study)
    if observed is not None:
        field = _with_ties(field, observed, study.settings["flows"]["suppressed_below"] or 0)
        rate, basis = _observed_rate(study, observed), OBSERVED
    if study.movers is not None:
        field, rate = _calibrated(field, study.movers, study, base)
        basis = GIVEN
    if study.settings["forecast"]["gross_migration_rate"]:
        rate, basis = study.settings["forecast"]["gross_migration_rate"], GIVEN
    scale = rate * people.sum() / field.total()
    field = replace(field, flows=field.flows * scale, ties=field.ties * scale)
    return Migration(field, people, Level(rate, basis, doubt if basis == ASSUMED else np.nan, observed is not None))


def _observed_moves(study: Study) -> sparse.csr_array | None:
    if study.flows is None or study.settings["flows"]["destinations"]:
        return None
    observed = pair_matrix(study.flows.table, study.localities.index)
    return observed if 0 < _observed_rate(study, observed) <= MOST_MOVING else None


def _observed_rate(study: Study, observed: sparse.csr_array) -> float:
    assert study.flows is not None
    years, censuses = study.settings["flows"]["period_years"], study.censuses
    people = np.interp(study.flows.time - 0.5 - years, censuses.times, censuses.filled().sum())
    return float(yearly_rate(min(observed.sum() / people, 1), years))


def _with_ties(field: FlowField, observed: sparse.csr_array, suppressed_below: float) -> FlowField:
    """The observed flows, and the law's where they are too small for the source to have shown them."""
    law, unseen = field.flows * observed.sum(), max(suppressed_below / 2, 1)
    zones_in = field.destinations.sums(np.ones(observed.shape[0]))[field.destinations.nodes]
    kept = LAW_KEPT + (1 - LAW_KEPT) * unseen / (unseen + law / zones_in)
    return replace(field, flows=law * kept, ties=observed * (1 - LAW_KEPT))


def _calibrated(field: FlowField, movers: Movers, study: Study, base: BasePeriod) -> tuple[FlowField, float]:
    """The field whose arrivals match those reported, once balanced to the last censuses' net migration, and its rate.

    In a study of villages, the report is taken to be of moves between their towns.
    """
    people, places = base.jump_off, study.localities
    unit = np.arange(len(places))
    if study.towns is not None:
        unit, places = pd.factorize(study.towns.town_of)[0], study.towns.study.localities.loc[study.towns.town_of]
    side = places.groupby(["region", movers.border]).ngroup().to_numpy() if movers.has_crossing else np.zeros_like(unit)
    group, wanted = _arrivals_by_group(movers, places.region, people)

    def kind(origins: np.ndarray, destinations: np.ndarray) -> np.ndarray:
        """0 within a town, 1 between towns, and 2 across a border."""
        return (unit[origins] != unit[destinations]).astype(np.int8) + (side[origins] != side[destinations])

    parts = [field.times(lambda *ends, own=own: kind(*ends) == own) for own in (1, 2)]
    net, ones, factors = _last_net_migration(base), np.ones((len(people), 1)), np.ones(wanted.shape)
    scaled = field
    moves = wanted.sum() * field.total() / sum(part.total() for part in parts)
    for _ in range(CALIBRATION_ROUNDS):
        flows = balance(scaled, ones, net[:, None], np.array([moves]))
        arrivals = [(flows.by_destination * part.received(flows.by_origin))[:, 0] for part in parts]
        found = factors * np.column_stack([np.bincount(group, each, len(wanted)) for each in arrivals])
        moves = flows.arrivals.sum() * wanted.sum() / found.sum()
        shortfall = np.divide(wanted * found.sum() / wanted.sum(), found, out=np.ones_like(found), where=found > 0)
        factors = np.clip(factors * shortfall, 1 / LARGEST_FACTOR, LARGEST_FACTOR)
        table = np.column_stack([factors[:, 0], factors])
        scaled = field.times(lambda origins, zones, table=table: table[group[zones], kind(origins, zones)])  # type: ignore[misc]
    return scaled, float(moves / people.sum())


def _arrivals_by_group(movers: Movers, regions: pd.Series, people: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each locality's row of the report, and for each row a year's arrivals from within its border and across it."""
    group = movers.shares.index.get_indexer(regions).clip(0)
    shares = movers.shares[["within", "crossing"]].to_numpy()
    moved = shares.sum(axis=1, keepdims=True)
    yearly = shares * yearly_rate(moved, movers.years) / np.maximum(moved, 1e-12)
    return group, yearly * np.bincount(group, people, len(shares))[:, None]


def _last_net_migration(base: BasePeriod) -> np.ndarray:
    rates = np.nan_to_num(net_migration_rates(base, np.flatnonzero(~np.isnan(base.growth.national))[-1:])[1][:, 0])
    return base.jump_off * (rates - np.average(rates, weights=base.jump_off))
