"""What-if questions, answered by the radiation member as differences from the forecast."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from popflow.inputs.scenarios import Change, read_scenarios
from popflow.migration.placebo import UNDETECTED
from popflow.migration.pull import Migration, MigrationFit
from popflow.study.base_period import latest_base_period
from popflow.study.study import Study

SMALLEST_LISTED = 0.05
CAVEAT = "An association in past censuses and not proof of cause."


def run_scenarios(
    study: Study, fits: MigrationFit, weights: pd.DataFrame, forecast: pd.DataFrame
) -> tuple[pd.DataFrame | None, pd.DataFrame | None]:
    """The changes in people and in flows under each scenario in the study's settings. None if it has none."""
    if not study.settings["scenarios"]:
        return None, None
    base, people = latest_base_period(study), forecast.pivot(index="id", columns="year", values="population")
    counts = pd.DataFrame() if study.amenities is None else study.amenities.counts
    scenarios = read_scenarios(study.settings["scenarios"], study.localities, counts, list(people.columns))
    model, undetected = Migration(base), list(weights.feature[weights.effect == UNDETECTED])
    changed_people, changed_flows = [], []
    for name, changes in scenarios.items():
        rows, flows = run_scenario(model, fits, people.loc[base.localities.index], changes, undetected)
        changed_people.append(rows.assign(scenario=name))
        changed_flows.append(flows.assign(scenario=name))
    return pd.concat(changed_people, ignore_index=True), pd.concat(changed_flows, ignore_index=True)


def run_scenario(
    model: Migration,
    fits: MigrationFit,
    people: pd.DataFrame,
    changes: Sequence[Change],
    undetected: Collection[str] = (),
    smallest: float = SMALLEST_LISTED,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The change in each locality's people by year, with bounds over the resampled `fits`, and the change in flows.

    `people` is the forecast, localities × years. If the scenario adds an `undetected` amenity, the bounds also take in
    the scenario without it.
    """
    ids, doubted = people.index, sorted({name for change in changes for name in change.add} & set(undetected))
    extra, rows, flows = np.zeros(fits.alpha.shape), [], []
    for before, year in pairwise(people.columns):
        if any(change.year <= year for change in changes):
            usual = np.tile(people[before].to_numpy()[:, None], fits.alpha.shape[1])
            changed = np.maximum(usual + extra, 1e-3 * usual)
            # Years run from July, so a change made on 1 January acts for half of the first.
            added, factor = _in_force(changes, ids, year)
            usual_pull = model.pull(fits, usual, model.features(usual[:, 0]))
            pull = factor[:, None] * model.pull(fits, changed, model.features(changed[:, 0], added))
            extra = extra + model.net(fits, changed, pull) - model.net(fits, usual, usual_pull)
            movers, usual_movers = fits.alpha[:, 0] * changed[:, 0], fits.alpha[:, 0] * usual[:, 0]
            pairs = model.law.pairs(pull[:, 0], movers, smallest, less=(usual_pull[:, 0], usual_movers))
            flows.append(
                pd.DataFrame(
                    {
                        "year": year,
                        "origin": ids[pairs.origin],
                        "destination": ids[pairs.destination],
                        "change": pairs.flow.to_numpy(),
                    }
                )
            )
        # Uneven weights blunt every fit a little, so the resamples give the spread and not the centre.
        spread = np.quantile(extra[:, 1:], [0.1, 0.5, 0.9], axis=1)
        low, high = extra[:, 0] + (spread[[0, 2]] - spread[1])
        rows.append(pd.DataFrame({"id": ids, "year": year, "change": extra[:, 0], "low80": low, "high80": high}))
    table = pd.concat(rows).sort_values(["id", "year"], ignore_index=True).assign(note=CAVEAT)
    if doubted:
        rest = [
            replace(change, add={name: n for name, n in change.add.items() if name not in doubted})
            for change in changes
        ]
        without = run_scenario(model, fits, people, rest, smallest=np.inf)[0].change
        table["low80"], table["high80"] = np.minimum(table.low80, without), np.maximum(table.high80, without)
        table["note"] += f" No detectable effect of {' or '.join(doubted)}."
    return table, pd.concat(flows)


def _in_force(changes: Sequence[Change], ids: pd.Index, year: int) -> tuple[pd.DataFrame, np.ndarray]:
    added = pd.DataFrame(0.0, index=ids, columns=sorted({name for change in changes for name in change.add}))
    factor = pd.Series(1.0, index=ids)
    for change in changes:
        share = np.clip(year - change.year + 0.5, 0, 1)
        factor[change.id] *= 1 + share * change.pull_percent / 100
        for name, number in change.add.items():
            added.loc[change.id, name] += share * number
    return added, factor.to_numpy()
