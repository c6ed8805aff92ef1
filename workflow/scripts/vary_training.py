from job import load_study, running
from popflow.forecast.grm import Training
from popflow.forecast.paper.censuses import replicated_censuses
from popflow.forecast.paper.experiment import Model
from popflow.forecast.paper.grid import as_published, sensitivity

with running() as job:
    study = load_study(job)
    setting, training = (
        as_published(study, *replicated_censuses(study, job.params.paper)),
        Training(**job.params.training, seed=job.params.seed),
    )
    models = {name: Model(**model) for name, model in job.params.models.items()}
    sensitivity(setting, models, training, job.params.starts, job.params.stops).to_parquet(job.output.table)
