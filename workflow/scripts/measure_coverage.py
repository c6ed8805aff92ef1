from pathlib import Path

from popflow.amenities.coverage import coverage
from popflow.amenities.vocabulary import read_vocabulary
from popflow.runtime.job import running

with running() as job:
    study, vocabulary = job.study(), read_vocabulary(Path(job.input.vocabulary))
    snap_m = job.settings["amenities"]["snap_m"]
    job.save(coverage=coverage(job.load("yearly"), vocabulary, study.shapes, study.censuses, snap_m))
