"""How well flows inferred from censuses alone match observed ones."""

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from popflow.flows.constraints import constrained
from popflow.flows.evaluation.scores import compare
from popflow.flows.evaluation.study import FlowStudy
from popflow.flows.evaluation.trials import Trial
from popflow.flows.laws.opportunities import RADIATION
from popflow.migration.calibration import calibrate, gross_moves
from popflow.migration.net import net_migration_rates
from popflow.radiation.kernel import radiation_among
from popflow.study.base_period import BasePeriod


def compare_inferred(base: BasePeriod, study: FlowStudy, gross_rate: float) -> dict[str, Trial]:
    """On the held-out origins, with no observed total given.

    `census-inferred` is made as flows.parquet is, from the net migration between the censuses around the flows' year.
    `census-radiation` knows only populations, and has the same share of everyone move.
    """
    growth, places = base.growth, base.localities
    at = int(np.argmin(np.abs(growth.middles - study.settings["year"] - 0.5) + 1000 * np.isnan(growth.national)))
    people, rates = (values[:, 0] for values in net_migration_rates(base, np.array([at])))
    arrivals, departures = gross_moves(people, people * np.nan_to_num(rates), gross_rate)
    with threadpool_limits(1):
        pull, _ = calibrate(radiation_among(places), arrivals, departures, people)
    found, rows = {}, np.flatnonzero(study.zones.held_out)
    for name, (mass, leaving) in {
        "census-inferred": (pull, departures),
        "census-radiation": (people, gross_rate * people),
    }.items():
        plain = replace(study, zones=study.zones.assign(mass=mass), settings={**study.settings, "within": False})
        pairs, observed = plain.geography()
        flows = constrained(pairs, lambda block: RADIATION.weights(block, np.zeros(0))[0], rows, leaving, None)
        found[name] = Trial({"held-out": compare(pairs, flows, observed, rows)})
    return found
