from job import load_study, running
from popflow.forecast.grm import Training
from popflow.forecast.paper.censuses import replicated_censuses
from popflow.forecast.paper.experiment import Model
from popflow.forecast.paper.grid import as_published, run_models, without_leaks

with running() as job:
    study, grid = load_study(job), job.wildcards.grid
    years = replicated_censuses(study, job.params.paper)._asdict()
    setting = (
        as_published(study, **years) if grid == "paper" else without_leaks(study, **years, backcast=study.backcast)
    )
    models = {name: Model(**model) for name, model in job.params.models.items()}
    errors, weights = run_models(setting, models, Training(**job.params.training, seed=job.params.seed), progress=True)
    errors.assign(grid=grid).to_parquet(job.output.errors)
    weights.assign(grid=grid).to_parquet(job.output.weights)
