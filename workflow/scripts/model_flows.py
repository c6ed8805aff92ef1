from popflow.forecast.model import account_for_forecast
from popflow.runtime.job import running

with running() as job:
    job.save(accounts=account_for_forecast(job.study(), job.load("forecast"), job.load("migration")))
