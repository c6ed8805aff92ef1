rule train_model:
    """Fit one model's weights and rates of leaving between the base and calibration censuses."""
    input:
        **STUDY,
        backcast=lambda wildcards: (
            rules.fit_backcast.output.backcast
            if settings.uses_amenities(config["models"][wildcards.model]["features"])
            else []
        ),
    output:
        weights=WORK / "paper" / "{model}" / "weights.parquet",
        alpha=WORK / "paper" / "{model}" / "alpha.parquet",
    log:
        LOGS / "train_model" / "{model}.log",
    conda:
        ENVIRONMENT
    threads: DEMANDS.threads_by_localities
    resources:
        mem_mb=DEMANDS.memory(per_thousand_localities=20),
    params:
        **CENSUS_SETTINGS,
        model=lambda wildcards: config["models"][wildcards.model],
        paper=config["paper"],
        training=config["training"],
        seed=config["seed"],
    script:
        "../scripts/train_model.py"


rule forecast_model:
    """Carry one trained model from the calibration census to the test census, year by year."""
    input:
        **STUDY,
        backcast=lambda wildcards: (
            rules.fit_backcast.output.backcast
            if settings.uses_amenities(config["models"][wildcards.model]["features"])
            else []
        ),
        weights=rules.train_model.output.weights,
        alpha=rules.train_model.output.alpha,
    output:
        backtest=WORK / "paper" / "{model}" / "backtest.parquet",
        flows=WORK / "paper" / "{model}" / "flows.parquet",
    log:
        LOGS / "forecast_model" / "{model}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1000, per_thousand_localities=40),
    params:
        **CENSUS_SETTINGS,
        model=lambda wildcards: config["models"][wildcards.model],
        paper=config["paper"],
    script:
        "../scripts/forecast_model.py"


rule forecast_baselines:
    """Make the naive forecasts that the paper's models are set against."""
    input:
        **STUDY,
    output:
        backtest=WORK / "paper_baselines.parquet",
    log:
        LOGS / "forecast_baselines.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1000, per_thousand_localities=40),
    params:
        **CENSUS_SETTINGS,
        paper=config["paper"],
    script:
        "../scripts/forecast_baselines.py"
