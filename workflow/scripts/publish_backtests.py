import pandas as pd

from job import log, running
from popflow.forecast.scores import score
from popflow.report.notes import score_notes
from popflow.report.tables import publish

with running() as job:
    backtests = pd.concat(map(pd.read_parquet, job.input.backtests), ignore_index=True)
    scores = score(backtests)
    publish(backtests, job.output.backtests)
    publish(scores.assign(note=score_notes(scores, job.params.settings)), job.output.scores)
    log.info(scores.round(2).to_string(index=False))
