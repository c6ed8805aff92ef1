rule fit_migration:
    """Fit what draws people to every interval, to resampled regions and to placebos."""
    input:
        **FULL_STUDY,
    output:
        fits=WORK / "fits.zip",
        weights=WORK / "weights.zip",
    log:
        LOGS / "fit_migration.log",
    conda:
        ENVIRONMENT
    threads: DEMANDS.threads_by_localities
    resources:
        mem_mb=DEMANDS.memory(per_thousand_localities=20),
    params:
        **PLAN.uses("fit_migration", "seed"),
        resample=HAS_AMENITIES or bool(config["scenarios"]),
    script:
        "../scripts/fit_migration.py"


rule run_scenarios:
    """Write how each scenario changes the forecast and the flows."""
    input:
        **FULL_STUDY,
        fits=rules.fit_migration.output.fits,
        weights=rules.fit_migration.output.weights,
        forecast=rules.forecast_population.output.forecast,
    output:
        people=DRAFTS / "scenarios.csv",
        flows=DRAFTS / "scenario_flows.parquet",
    log:
        LOGS / "run_scenarios.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1000, per_thousand_localities=40),
    params:
        **PLAN.uses("run_scenarios", "scenarios", *CAVEATS),
    script:
        "../scripts/run_scenarios.py"


rule estimate_population:
    """Write each locality's people as its amenities suggest, and the errors of doing so."""
    input:
        **FULL_STUDY,
    output:
        estimates=DRAFTS / "population_from_amenities.csv",
        scores=DRAFTS / "population_from_amenities_scores.csv",
    log:
        LOGS / "estimate_population.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1000, per_thousand_localities=40),
    params:
        **PLAN.uses("estimate_population", *CAVEATS),
    script:
        "../scripts/estimate_population.py"
