import pickle
from pathlib import Path

from job import load_study, running
from popflow.forecast.known import known_at

with running() as job:
    known = known_at(load_study(job), job.params.launch, later_amenities=True)
    Path(job.output.backcast).write_bytes(pickle.dumps(known.fit_backcast(**job.params.tuning, threads=job.threads)))
