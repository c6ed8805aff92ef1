from job import load_study, running
from popflow.forecast.grm import Training
from popflow.forecast.paper.censuses import replicated_censuses
from popflow.forecast.paper.experiment import Model
from popflow.forecast.paper.grid import against_placebos, as_published

with running() as job:
    study = load_study(job)
    setting, training = (
        as_published(study, *replicated_censuses(study, job.params.paper)),
        Training(**job.params.training, seed=job.params.seed),
    )
    against_placebos(setting, Model(["amenities"], "logistic-z-score"), training).to_parquet(job.output.table)
