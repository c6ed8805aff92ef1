import pandas as pd

from job import load_study, running
from popflow.flows.radiation import Radiation
from popflow.forecast.grm import Training
from popflow.forecast.paper.experiment import Experiment, Model
from popflow.geography.neighbours import sort_neighbours

with running() as job:
    study = load_study(job)
    law = Radiation(sort_neighbours(study.localities.lon, study.localities.lat), job.threads)
    experiment = Experiment(study, law, Model(**job.params.model), job.params.base, job.params.calibration)
    fit = experiment.train(Training(**job.params.training, seed=job.params.seed), f"Training {job.wildcards.model}")
    pd.DataFrame(fit.weights, index=experiment.features.names).rename(columns=str).to_parquet(job.output.weights)
    pd.DataFrame(fit.alpha, index=study.localities.index).rename(columns=str).to_parquet(job.output.alpha)
