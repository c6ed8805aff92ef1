rule publish_amenities:
    """Write the amenity counts and the backcast's choice of models."""
    input:
        **(
            {"amenities": rules.fit_backcast.output.amenities, "models": rules.fit_backcast.output.models}
            if HAS_AMENITIES
            else {}
        ),
    output:
        amenities=RESULTS / "amenities.csv",
        models=RESULTS / "backcast_models.csv",
    log:
        LOGS / "publish_amenities.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
    script:
        "../scripts/publish_amenities.py"


rule publish_backtests:
    """Write every backtest and its scores."""
    input:
        backtests=[
            *expand(rules.forecast_model.output.backtest, model=config["models"]),
            rules.forecast_baselines.output.backtest,
        ],
    output:
        backtests=RESULTS / "backtests.csv",
        scores=RESULTS / "scores.csv",
    log:
        LOGS / "publish_backtests.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
    params:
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
        weights=expand(rules.train_model.output.weights, model=config["models"]),
        flows=expand(rules.forecast_model.output.flows, model=config["models"]),
    output:
        weights=RESULTS / "weights.csv",
        flows=RESULTS / "flows.parquet",
    log:
        LOGS / "publish_models.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
    params:
        models=list(config["models"]),
    script:
        "../scripts/publish_models.py"


rule describe_results:
    """Write the notes, and the data package that describes every file and input."""
    input:
        results=[*rules.publish_amenities.output, *rules.publish_backtests.output, *rules.publish_models.output],
        sources=list(FILES.values()),
        tally=rules.count_amenities.output.tally if HAS_AMENITIES else [],
    output:
        notes=RESULTS / "notes.txt",
        package=RESULTS / "datapackage.json",
    log:
        LOGS / "describe_results.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
    params:
        settings=config,
        roles=list(FILES),
    script:
        "../scripts/describe_results.py"
