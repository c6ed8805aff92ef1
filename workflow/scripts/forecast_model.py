import pandas as pd

from job import load_study, running
from popflow.flows.kernel import radiation_among
from popflow.flows.listing import list_flows
from popflow.forecast.grm import Fit
from popflow.forecast.paper.censuses import paper_censuses
from popflow.forecast.paper.experiment import Experiment, Model
from popflow.forecast.paper.rows import backtest_rows

with running() as job:
    study, name = load_study(job), job.wildcards.model
    censuses, rows, flows = paper_censuses(study, job.params.paper), pd.DataFrame(), pd.DataFrame()
    if censuses is not None:
        base, launch, target = censuses
        law = radiation_among(study.localities, job.threads)
        experiment = Experiment(study, law, Model(**job.params.model), base, launch)
        fit = Fit(pd.read_parquet(job.input.weights).to_numpy(), pd.read_parquet(job.input.alpha).to_numpy())
        predicted = experiment.forecast(fit, study.censuses.times[target]).mean(axis=1)
        rows = backtest_rows(study, predicted, name, launch, target)
        flows = list_flows(law, study.localities.index, *experiment.first_year_movers(fit))
        flows = flows.assign(model=name, year=launch + 1)
    rows.to_parquet(job.output.backtest)
    flows.to_parquet(job.output.flows)
