import pandas as pd

from job import load_study, read_json, running, write_json
from popflow.forecast.growth import flagged_counts
from popflow.forecast.headline import Headline

with running() as job:
    study, totals = load_study(job), pd.read_parquet(job.input.totals) if job.input.totals else None
    model = Headline.from_json(read_json(job.input.calibration), study)
    last_year = model.base.launch + (job.params.horizon or study.default_horizon())
    years = list(range(model.base.launch, last_year + 1))
    projection = model.project(years, totals)
    model.localities(years, projection).to_parquet(job.output.forecast)
    model.regions(years, projection).to_parquet(job.output.regions)
    if model.towns is not None:
        years = list(range(model.towns.base.launch, max(last_year, model.towns.base.launch) + 1))
        model.towns.localities(years, model.towns.project(years, totals)).to_parquet(job.output.towns)
    flagged = flagged_counts(model.base.gaps, model.base.growth).join(study.localities.name, on="id")
    flagged.to_parquet(job.output.flagged)
    summary = {
        "weights": model.calibration.weights,
        "backtests": model.calibration.errors.from_backtests,
        "flagged": len(flagged),
        "merged": list(flagged.name[flagged.kind == "merged"]),
        "updated": study.partial_targets(model.base.launch),
    }
    write_json(summary, job.output.summary)
