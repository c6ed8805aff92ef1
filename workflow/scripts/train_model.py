import pandas as pd

from job import load_study, running
from popflow.flows.kernel import radiation_among
from popflow.forecast.grm import Training
from popflow.forecast.paper.censuses import paper_censuses
from popflow.forecast.paper.experiment import Experiment, Model

with running() as job:
    study = load_study(job)
    censuses, weights, alpha = paper_censuses(study, job.params.paper), pd.DataFrame(), pd.DataFrame()
    if censuses is not None:
        law = radiation_among(study.localities, job.threads)
        experiment = Experiment(study, law, Model(**job.params.model), censuses.base, censuses.calibration)
        fit = experiment.train(Training(**job.params.training, seed=job.params.seed), f"Training {job.wildcards.model}")
        weights = pd.DataFrame(fit.weights, index=experiment.features.names)
        alpha = pd.DataFrame(fit.alpha, index=study.localities.index)
    weights.rename(columns=str).to_parquet(job.output.weights)
    alpha.rename(columns=str).to_parquet(job.output.alpha)
