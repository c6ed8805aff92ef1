import numpy as np
import pandas as pd

from job import load_study, read_json, running
from popflow.forecast.base_period import latest_base_period
from popflow.forecast.members.migration import Migration, MigrationFit
from popflow.forecast.placebo import UNDETECTED
from popflow.forecast.scenarios import run_scenario
from popflow.inputs.scenarios import Change
from popflow.report.notes import amenity_caveat
from popflow.report.tables import publish

with running() as job:
    base, weights = latest_base_period(load_study(job)), pd.read_parquet(job.input.weights)
    model, fits = Migration(base), MigrationFit(**np.load(job.input.fits))
    forecast = pd.read_parquet(job.input.forecast).pivot(index="id", columns="year", values="population")
    people, flows = [], []
    for name, changes in read_json(job.input.scenarios).items():
        arguments = forecast.loc[base.localities.index], [Change(**change) for change in changes]
        rows, moves = run_scenario(model, fits, *arguments, weights.index[weights.effect == UNDETECTED])
        people.append(
            rows.assign(scenario=name, note=(rows.note + " " + amenity_caveat(job.params.settings)).str.strip())
        )
        flows.append(moves.assign(scenario=name))
    publish(pd.concat(people, ignore_index=True) if people else None, job.output.people)
    publish(pd.concat(flows, ignore_index=True) if flows else None, job.output.flows)
