import pandas as pd

from job import log, running
from popflow.forecast.forecasters import FORECASTERS
from popflow.forecast.scores import against_baselines, score_ablations, score_groups
from popflow.report.notes import score_notes
from popflow.report.tables import publish
from popflow.settings import BASELINES

with running() as job:
    backtests = pd.concat(map(pd.read_parquet, [job.input.backtest, *job.input.paper]), ignore_index=True)
    baselines = [*BASELINES, *(name for name, forecaster in FORECASTERS.items() if forecaster.baseline)]
    tables = {
        "scores": against_baselines(backtests, baselines, job.params.seed).sort_values(
            ["protocol", "launch", "target", "mape"]
        ),
        "groups": score_groups(backtests).reset_index(drop=True),
        "ablations": score_ablations(pd.read_parquet(job.input.ablations), job.params.seed),
    }
    publish(backtests, job.output.backtests)
    for name, table in tables.items():
        publish(table.assign(note=score_notes(table, job.params.settings)), job.output[name])
    shown = tables["scores"].query("model in ['popflow', 'grm-paper'] or model == best_baseline")
    log.info(shown[["model", "protocol", "launch", "target", "n", "mape"]].round(2).to_string(index=False))
