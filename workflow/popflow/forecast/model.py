"""The forecast, for the workflow and for a notebook alike."""

import os
from collections.abc import Mapping
from typing import Any

import pandas as pd

from popflow.errors import InputError
from popflow.forecast.backtests import Backtests
from popflow.forecast.headline import Headline
from popflow.forecast.intervals.error_model import BOUNDS
from popflow.forecast.national import project_nation
from popflow.forecast.scores import against_baselines, score_ablations
from popflow.migration.accounts import Accounts, account_for, list_flows
from popflow.migration.model import Migration, model_migration
from popflow.study.base_period import latest_base_period
from popflow.study.growth import flagged_counts
from popflow.study.study import LONGEST_HORIZON, Study

BACKTEST_COLUMNS = ["model", "protocol", "launch", "target", "id", "predicted", "observed", *BOUNDS]


class ForecastModel:
    """The headline model. `fit` backtests it from every past census, and learns its weights and intervals from that.

    Every table is tidy, with the columns of the result file that its docstring names. `years` counts from the last
    census. Unset, it is the study's horizon.

    Parameters
    ----------
    threads
        How many backtests run side by side. The result does not depend on it. None uses every core.
    progress
        Whether to show progress bars on a terminal.
    """

    def __init__(self, threads: int | None = None, progress: bool = False) -> None:
        self._threads, self._progress = threads or os.cpu_count() or 1, progress
        self._fitted: Headline | None = None
        self._backtests: Backtests | None = None
        self._moves: Migration | None = None
        self._accounts: dict[int, Accounts] = {}

    def fit(self, study: Study) -> "ForecastModel":
        if not isinstance(study, Study):
            raise InputError(f"fit takes a Study, not {type(study).__name__}. See Study.read and Study.from_tables.")
        if study.amenities is None and "amenities" in study.files:
            from popflow.amenities.of_study import with_amenities  # Its libraries are slow to import.

            study = with_amenities(study, self._threads)
        self._backtests = Backtests(study, self._threads, self._progress)
        self._fitted, self._moves, self._accounts = Headline.learnt_from(self._backtests), None, {}
        return self

    @property
    def calibration(self) -> dict[str, Any]:
        """What the backtests taught, as JSON: the members' `weights` and the model of `errors`."""
        return self._headline.to_json()

    @classmethod
    def calibrated(cls, study: Study, calibration: Mapping[str, Any], **options: Any) -> "ForecastModel":
        """The model of a study whose `calibration` is known from an earlier fit. It has no backtests."""
        model = cls(**options)
        model._fitted = Headline.from_json(calibration, study)
        return model

    def predict(self, years: int | None = None) -> pd.DataFrame:
        """forecast.csv: each locality's people on 1 July of every year, with 80% and 95% intervals."""
        calendar = self._calendar(years)
        return self._headline.localities(calendar, self._headline.project(calendar, self._totals))

    def regions(self, years: int | None = None) -> pd.DataFrame:
        """regions.csv: the same for the country and its regions."""
        calendar = self._calendar(years)
        return self._headline.regions(calendar, self._headline.project(calendar, self._totals))

    def towns(self, years: int | None = None) -> pd.DataFrame:
        """towns.csv: the same for the towns, in a study of villages."""
        towns = self._headline.towns
        if towns is None:
            raise InputError("The study has no towns above its localities. See town_census in the settings.")
        calendar = list(range(towns.base.launch, max(self._calendar(years)[-1], towns.base.launch) + 1))
        return towns.localities(calendar, towns.project(calendar, self._totals))

    def components(self, years: int | None = None) -> pd.DataFrame:
        """components.csv: the births, deaths and moves behind each year's change."""
        return self._account(years).components.drop(columns="change")

    def flows(self, years: int | None = None) -> pd.DataFrame:
        """flows.parquet: the modelled movers between localities in each year."""
        flows = list_flows(self._migration(), self._account(years))
        return flows.astype(dict.fromkeys(["model", "origin", "destination", "moves"], "str"))

    def _migration(self) -> Migration:
        if self._moves is None:
            self._moves = model_migration(self._headline.study, self._threads)
        return self._moves

    def _account(self, years: int | None) -> Accounts:
        horizon = len(self._calendar(years)) - 1
        if horizon not in self._accounts:
            study = self._headline.study
            self._accounts[horizon] = account_for_forecast(study, self.predict(horizon), self._migration())
        return self._accounts[horizon]

    @property
    def flagged_counts(self) -> pd.DataFrame:
        """flagged_counts.csv: the census counts that break with their series."""
        base = self._headline.base
        flagged = flagged_counts(base.gaps, base.growth).join(base.localities.name, on="id")
        return flagged[["id", "name", "year", "count", "expected", "kind"]]

    @property
    def backtests(self) -> pd.DataFrame:
        """backtests.csv: each model's forecast from each past census, beside the count that followed."""
        return self.backtest_rows()[BACKTEST_COLUMNS]

    def backtest_rows(self) -> pd.DataFrame:
        """The backtests with what scoring them needs: each locality's `region`, `start` and source of `intervals`."""
        return self._tested.table(**self._headline.study.settings["backtests"])

    @property
    def scores(self) -> pd.DataFrame:
        """scores.csv: each model's errors in each backtest, beside the best simple method's."""
        return against_baselines(self.backtest_rows(), self._headline.study.settings["seed"])

    @property
    def ablations(self) -> pd.DataFrame:
        """ablations.csv: what each member adds."""
        settings = self._headline.study.settings
        return score_ablations(self._tested.ablations(**settings["backtests"]), settings["seed"])

    def _calendar(self, years: int | None) -> list[int]:
        study, launch = self._headline.study, self._headline.base.launch
        if years is None:
            years = study.settings["forecast"]["horizon_years"] or study.default_horizon()
        if years not in range(1, LONGEST_HORIZON + 1):
            raise InputError(
                f"years counts from the census of {launch}. Give a whole number from 1 to {LONGEST_HORIZON}."
            )
        return list(range(launch, launch + int(years) + 1))

    @property
    def _totals(self) -> pd.DataFrame | None:
        return self._headline.study.assumptions.totals

    @property
    def _headline(self) -> Headline:
        if self._fitted is None:
            raise InputError("The model has not been fitted. Call fit first.")
        return self._fitted

    @property
    def _tested(self) -> Backtests:
        if self._backtests is None:
            raise InputError("The model has no backtests. Call fit first.")
        return self._backtests


def account_for_forecast(study: Study, forecast: pd.DataFrame, migration: Migration) -> Accounts:
    """The births, deaths and moves that add up to a table that `ForecastModel.predict` made."""
    base = latest_base_period(study)
    return account_for(base, project_nation(base).rates, forecast, migration)
