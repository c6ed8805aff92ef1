from pathlib import Path

from popflow.amenities.of_study import count_in_localities
from popflow.amenities.vocabulary import read_vocabulary
from popflow.runtime.job import running

with running() as job:
    vocabulary = read_vocabulary(Path(job.input.vocabulary))
    job.save(amenities=count_in_localities(job.study(), job.load("points"), vocabulary))
