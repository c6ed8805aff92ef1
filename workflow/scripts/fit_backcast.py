from popflow.amenities.backcast import amenity_rows
from popflow.amenities.of_study import tune_backcast
from popflow.runtime.job import running

with running() as job:
    study = job.study()
    backcast, models = tune_backcast(study, job.load("catchments"), job.threads, progress=True)
    job.save(backcast=backcast, models=models, rows=amenity_rows(backcast, study))
