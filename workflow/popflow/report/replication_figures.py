"""The paper's figures, drawn from our run."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from popflow.replication.grid import BASELINE
from popflow.report.style import MARKERS

GRID_TITLES = {"paper": "By the paper's protocol", "without-leaks": "Without its leaks"}


def sizes(population: pd.Series, area_km2: pd.Series) -> Figure:
    figure = Figure((8, 3.2))
    for axes, values, label in zip(
        figure.subplots(1, 2), (population, area_km2), ("Population (people)", "Land area (km²)"), strict=True
    ):
        values = values[values > 0]
        axes.hist(values, np.geomspace(0.99 * values.min(), 1.01 * values.max(), 35))
        axes.axvline(values.median(), color="black", linestyle="--", label=f"median {values.median():,.0f}")
        axes.set(xscale="log", xlabel=label, ylabel="Localities")
        axes.legend()
    return figure


def errors_by_model(models: pd.DataFrame) -> Figure:
    order = list(models[models.features != BASELINE].groupby("features").mape.min().sort_values(ascending=False).index)
    figure = Figure((10, 1.8 + 0.3 * len(order)))
    for axes, (grid, title) in zip(figure.subplots(1, 2, sharex=True, sharey=True), GRID_TITLES.items(), strict=True):
        rows = models[models.grid == grid]
        axes.axvline(
            rows.mape[rows.features == BASELINE].item(), color="black", linestyle="--", label="national baseline"
        )
        for at, (name, some) in enumerate(rows[rows.features != BASELINE].groupby("normalisation")):
            margin = (some.mape_high95 - some.mape).fillna(0)
            axes.errorbar(
                some.mape, some.features.map(order.index), xerr=margin, fmt=MARKERS[at], markersize=4, label=name
            )
        axes.set(title=title, xlabel="Mean absolute percentage error (%)", yticks=range(len(order)), yticklabels=order)
        axes.grid(axis="y", color="#eeeeee")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=6)
    return figure


def amenity_distributions(counts: pd.DataFrame) -> Figure:
    figure = Figure((8, 4.5))
    axes = figure.subplots()
    for name, column in counts.loc[:, counts.any()].items():
        levels = np.unique(column[column > 0])
        axes.plot(levels, [100 * (column >= level).mean() for level in levels], marker=".", markersize=3, label=name)
    axes.set(
        xscale="log", yscale="log", xlabel="Amenities in a locality", ylabel="Localities with at least that many (%)"
    )
    figure.legend(loc="outside right upper", ncols=1 + counts.any().sum() // 20, fontsize=8)
    return figure


def feature_weights(weights: pd.DataFrame, feature_sets: list[str]) -> Figure:
    figure = Figure((4.5 * len(feature_sets), 1.8 + 0.2 * weights.groupby("features").size()[feature_sets].max()))
    for axes, name in zip(figure.subplots(1, len(feature_sets), squeeze=False)[0], feature_sets, strict=True):
        rows = weights[weights.features == name].sort_values("mean")
        axes.errorbar(rows["mean"], rows.feature, xerr=rows.sd.fillna(0), fmt="o", markersize=4)
        axes.axvline(0, color="black", linewidth=0.6)
        axes.set(title=f"{name}, {rows.normalisation.iloc[0]}", xlabel="Weight (mean ± SD over starts)")
    return figure


def stopping(sensitivity: pd.DataFrame, baseline: float) -> Figure:
    models, stops = sensitivity.groupby("model"), sorted(sensitivity.steps.unique())
    figure = Figure((4 * len(models) + 1, 3.5))
    for axes, (name, rows) in zip(figure.subplots(1, len(models), sharey=True, squeeze=False)[0], models, strict=True):
        for start, line in rows.sort_values("steps").groupby("start_alpha"):
            axes.plot(line.steps.map(stops.index), line.mape, marker="o", markersize=4, label=f"start α {start:g}")
        axes.axhline(baseline, color="black", linestyle="--", label="national baseline")
        axes.set(title=name, xlabel="Training steps", xticks=range(len(stops)), xticklabels=stops)
    figure.axes[0].set(ylabel="Mean absolute percentage error (%)", ylim=(0, None))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right upper")
    return figure
