FULL_STUDY = dict(STUDY)
if "components" in FILES:
    FULL_STUDY["components"] = rules.read_components.output.components
if HAS_AMENITIES:
    FULL_STUDY |= dict(rules.count_amenities.output.items(), catchments=rules.measure_catchments.output.catchments)
OBSERVED = {"observed": rules.read_flows.output.flows} if "flows" in FILES and config["flows"]["year"] else {}


rule backtest_headline:
    """Launch the headline model and the baselines from every past census, on what was known then."""
    input:
        **(FULL_STUDY | OBSERVED),
    output:
        backtest=WORK / "backtests.parquet",
        ablations=WORK / "ablations.parquet",
        calibration=WORK / "calibration.json",
    log:
        LOGS / "backtest_headline.log",
    conda:
        ENVIRONMENT
    threads: DEMANDS.threads_by_localities
    resources:
        mem_mb=DEMANDS.memory(1000, per_thousand_localities=40),
    params:
        **CENSUS_SETTINGS,
        flows_year=config["flows"]["year"],
        published=config["backtests"],
    script:
        "../scripts/backtest_headline.py"


rule forecast_population:
    """Forecast every locality and region from the last census to the horizon."""
    input:
        **(FULL_STUDY | OBSERVED),
        calibration=rules.backtest_headline.output.calibration,
        totals=rules.read_totals.output.totals if "totals" in FILES else [],
    output:
        **({"towns": WORK / "town_forecast.parquet"} if HAS_TOWNS else {}),
        forecast=WORK / "forecast.parquet",
        regions=WORK / "regions.parquet",
        flagged=WORK / "flagged.parquet",
        summary=WORK / "forecast_summary.json",
    log:
        LOGS / "forecast_population.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1000, per_thousand_localities=40),
    params:
        **CENSUS_SETTINGS,
        flows_year=config["flows"]["year"],
        horizon=config["forecast"]["horizon_years"],
    script:
        "../scripts/forecast_population.py"


rule model_flows:
    """Find the births, deaths and flows that add up to the forecast."""
    input:
        **FULL_STUDY,
        forecast=rules.forecast_population.output.forecast,
    output:
        components=WORK / "components.parquet",
        flows=WORK / "flows.parquet",
        errors=WORK / "kernel_errors.json",
    log:
        LOGS / "model_flows.log",
    conda:
        ENVIRONMENT
    threads: DEMANDS.threads_by_localities
    resources:
        mem_mb=DEMANDS.memory(per_thousand_localities=20),
    params:
        **CENSUS_SETTINGS,
        gross_rate=config["forecast"]["gross_migration_rate"],
    script:
        "../scripts/model_flows.py"
