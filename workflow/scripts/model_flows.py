from popflow.forecast.model import account_for_forecast
from popflow.runtime.job import running

with running() as job:
    accounts = account_for_forecast(job.study(), job.load("forecast"), job.threads, progress=True)
    job.save(accounts=accounts)
