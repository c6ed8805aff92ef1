import pandas as pd

from job import load_censuses, read_json, running
from popflow.amenities.population import estimate_population, score_estimates
from popflow.report.notes import amenity_caveat
from popflow.report.tables import publish

with running() as job:
    estimates = scores = None
    if job.input.counts:
        year, tables = (
            read_json(job.input.tally)["census"],
            map(pd.read_parquet, (job.input.localities, job.input.counts)),
        )
        estimates = estimate_population(next(tables), next(tables), load_censuses(job).counts[year])
    if estimates is not None:
        estimates["year"], scores = year, score_estimates(estimates).assign(note=amenity_caveat(job.params.settings))
    publish(estimates, job.output.estimates)
    publish(scores, job.output.scores)
