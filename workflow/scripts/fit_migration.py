from dataclasses import asdict

import numpy as np

from job import load_study, running
from popflow.forecast.effects import effects, resampled_fits
from popflow.forecast.known import known_now
from popflow.forecast.members.migration import Migration

with running() as job:
    known = known_now(load_study(job))
    model = Migration(known, job.threads)
    fits = resampled_fits(model, known, job.params.seed, progress=True) if job.params.resample else model.fit()
    np.savez(job.output.fits, **asdict(fits))
    effects(model, known, fits, job.params.seed, progress=True).to_parquet(job.output.weights)
