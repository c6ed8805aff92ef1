from job import load_study, read_pickle, running, write_pickle
from popflow.flows.study import Trial
from popflow.forecast.base_period import latest_base_period
from popflow.forecast.inferred import compare_inferred

with running() as job:
    found = compare_inferred(latest_base_period(load_study(job)), read_pickle(job.input.study), job.params.gross_rate)
    write_pickle({name: Trial({"held-out": comparison}) for name, comparison in found.items()}, job.output.trials)
