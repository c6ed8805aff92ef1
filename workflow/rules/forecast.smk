rule backtest_headline:
    """Launch the headline model and the baselines from every past census, on what was known then."""
    input:
        **FULL_STUDY,
    output:
        backtest=WORK / "backtest.zip",
        ablations=WORK / "ablations.zip",
        calibration=WORK / "calibration.zip",
    log:
        LOGS / "backtest_headline.log",
    conda:
        ENVIRONMENT
    threads: DEMANDS.threads_by_localities
    resources:
        mem_mb=DEMANDS.memory(1000, per_thousand_localities=40),
    params:
        **PLAN.uses("backtest_headline", "backtests", "seed"),
    script:
        "../scripts/backtest_headline.py"


rule forecast_population:
    """Forecast every locality and region from the last census to the horizon."""
    input:
        **FULL_STUDY,
        calibration=rules.backtest_headline.output.calibration,
        assumptions=rules.read_assumptions.output.assumptions,
    output:
        **({"towns": WORK / "towns.zip"} if HAS_TOWNS else {}),
        forecast=WORK / "forecast.zip",
        regions=WORK / "regions.zip",
        flagged=WORK / "flagged.zip",
    log:
        LOGS / "forecast_population.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1000, per_thousand_localities=40),
    params:
        **PLAN.uses("forecast_population", "forecast.horizon_years"),
    script:
        "../scripts/forecast_population.py"
