from dataclasses import asdict

import numpy as np

from job import load_study, running
from popflow.forecast.base_period import latest_base_period
from popflow.forecast.effects import effects, resampled_fits
from popflow.forecast.members.migration import Migration

with running() as job:
    base = latest_base_period(load_study(job))
    model = Migration(base, job.threads)
    fits = resampled_fits(model, base, job.params.seed, progress=True) if job.params.resample else model.fit()
    np.savez(job.output.fits, **asdict(fits))
    effects(model, base, fits, job.params.seed, progress=True).to_parquet(job.output.weights)
