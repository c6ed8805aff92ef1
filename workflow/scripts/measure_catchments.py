from popflow.amenities.of_study import measure_catchments
from popflow.runtime.job import running

with running() as job:
    job.save(catchments=measure_catchments(job.study()))
