from popflow.forecast.model import ForecastModel
from popflow.runtime.job import running

with running() as job:
    model = ForecastModel.calibrated(job.study(), job.load("calibration"))
    job.save(forecast=model.predict(), regions=model.regions(), flagged=model.flagged_counts)
    if job.output.get("towns"):
        job.save(towns=model.towns())
