PAPER_BACKTESTS = expand(rules.forecast_model.output.backtest, model=config["models"])
FORECAST_FIGURES = ["country", "growth_map", "error_map", "backtest_errors", "interval_coverage", "pull_weights"]
FORECAST_FIGURES += ["backcast_fits", "mapping"] if HAS_AMENITIES else []


rule publish_amenities:
    """Write the amenity counts and the backcast's choice of models."""
    input:
        amenities=rules.fit_backcast.output.amenities if HAS_AMENITIES else [],
        models=rules.fit_backcast.output.models if HAS_AMENITIES else [],
        coverage=rules.measure_coverage.output.coverage if HAS_AMENITIES else [],
    output:
        amenities=DRAFTS / "amenities.csv",
        models=DRAFTS / "backcast_models.csv",
        coverage=DRAFTS / "amenity_coverage.csv",
    log:
        LOGS / "publish_amenities.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1000, per_thousand_localities=40),
    script:
        "../scripts/publish_tables.py"


rule publish_forecast:
    """Write the forecast, its components and the counts that were weighed down."""
    input:
        **({"towns": rules.forecast_population.output.towns} if HAS_TOWNS else {}),
        forecast=rules.forecast_population.output.forecast,
        regions=rules.forecast_population.output.regions,
        flagged=rules.forecast_population.output.flagged,
        components=rules.model_flows.output.components,
        rows=rules.read_localities.output.rows,
    output:
        **({"towns": DRAFTS / "towns.csv"} if HAS_TOWNS else {}),
        forecast=captioned(DRAFTS / "forecast.csv", "Tables"),
        regions=captioned(DRAFTS / "regions.csv", "Tables"),
        flagged=DRAFTS / "flagged_counts.csv",
        components=DRAFTS / "components.csv",
        rows=DRAFTS / "census_rows.csv",
    log:
        LOGS / "publish_forecast.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1000, per_thousand_localities=40),
    script:
        "../scripts/publish_tables.py"


rule publish_layer:
    """Write the forecast as a map layer."""
    input:
        polygons=rules.read_localities.output.polygons,
        forecast=rules.forecast_population.output.forecast,
    output:
        layer=DRAFTS / "localities.gpkg",
    log:
        LOGS / "publish_layer.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1000, per_thousand_localities=40),
    params:
        publish_gadm=config["boundaries"]["publish_gadm"],
    script:
        "../scripts/publish_layer.py"


rule publish_backtests:
    """Write every backtest and its scores."""
    input:
        backtest=rules.backtest_headline.output.backtest,
        paper=[*PAPER_BACKTESTS, rules.forecast_baselines.output.backtest] if PAPER_BACKTESTS else [],
        ablations=rules.backtest_headline.output.ablations,
    output:
        backtests=DRAFTS / "backtests.csv",
        scores=captioned(DRAFTS / "scores.csv", "Tables"),
        groups=DRAFTS / "scores_by_group.csv",
        ablations=DRAFTS / "ablations.csv",
    log:
        LOGS / "publish_backtests.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1000, per_thousand_localities=40),
    params:
        seed=config["seed"],
        settings={
            "simulated": config["simulated"],
            "models": config["models"],
            "amenities": {"note": config["amenities"]["note"]},
        },
    script:
        "../scripts/publish_backtests.py"


rule publish_models:
    """Write the models' weights and flows."""
    input:
        effects=rules.fit_migration.output.weights,
        weights=expand(rules.train_model.output.weights, model=config["models"]),
        flows=[rules.model_flows.output.flows, *expand(rules.forecast_model.output.flows, model=config["models"])],
    output:
        weights=DRAFTS / "weights.csv",
        flows=DRAFTS / "flows.parquet",
    log:
        LOGS / "publish_models.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1000, per_thousand_localities=40),
    params:
        models=list(config["models"]),
    script:
        "../scripts/publish_models.py"


FORECAST_RESULTS = [
    *rules.publish_forecast.output,
    *rules.publish_layer.output,
    *rules.publish_backtests.output,
    *rules.publish_models.output,
    *rules.run_scenarios.output,
]


rule write_notes:
    """Write what a reader must know before trusting the forecast."""
    input:
        tally=rules.count_amenities.output.tally if HAS_AMENITIES else [],
        coverage=rules.measure_coverage.output.coverage if HAS_AMENITIES else [],
        rows=rules.read_localities.output.rows,
        census=rules.read_localities.output.summary,
        rates=rules.read_vital_rates.output.rates,
        summary=rules.forecast_population.output.summary,
        components=rules.model_flows.output.components,
        errors=rules.model_flows.output.errors,
        weights=rules.publish_models.output.weights,
    output:
        notes=DRAFTS / "notes.txt",
    log:
        LOGS / "write_notes.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1000, per_thousand_localities=40),
    params:
        settings=config,
    script:
        "../scripts/write_notes.py"


rule draw_figures:
    """Draw the forecast's figures."""
    input:
        **STUDY,
        tables=[
            *rules.publish_forecast.output,
            *rules.publish_backtests.output,
            *rules.publish_amenities.output,
            rules.publish_models.output.weights,
        ],
        polygons=rules.read_localities.output.polygons,
    output:
        [captioned(DRAFTS / "figures" / f"{name}.svg", "Forecast") for name in FORECAST_FIGURES],
    log:
        LOGS / "draw_figures.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1000, per_thousand_localities=40),
    params:
        **CENSUS_SETTINGS,
        publish_gadm=config["boundaries"]["publish_gadm"],
        settings={"simulated": config["simulated"], "amenities": {"note": config["amenities"]["note"]}},
    script:
        "../scripts/draw_figures.py"


PARTS["amenities"] = list(rules.publish_amenities.output)
PARTS["forecast"] = FORECAST_RESULTS
PARTS["report"] = [
    *FORECAST_RESULTS,
    *rules.publish_amenities.output,
    *rules.estimate_population.output,
    *rules.draw_figures.output,
    *rules.write_notes.output,
]
ATLAS = {
    "polygons": rules.read_localities.output.polygons,
    **STUDY,
    "tally": rules.count_amenities.output.tally if HAS_AMENITIES else [],
}
