rule read_scenarios:
    """Match each scenario's places and amenities to the study's."""
    input:
        localities=rules.read_localities.output.localities,
        forecast=rules.forecast_population.output.forecast,
        counts=rules.count_amenities.output.counts if HAS_AMENITIES else [],
    output:
        scenarios=WORK / "scenarios.json",
    log:
        LOGS / "read_scenarios.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(per_input_mb=60),
    params:
        scenarios=config["scenarios"],
    script:
        "../scripts/read_scenarios.py"


rule fit_migration:
    """Fit the radiation member to every interval, to resampled regions and to placebos."""
    input:
        **FULL_STUDY,
    output:
        fits=WORK / "grm_fits.npz",
        weights=WORK / "grm_weights.parquet",
    log:
        LOGS / "fit_migration.log",
    conda:
        ENVIRONMENT
    threads: DEMANDS.threads_by_localities
    resources:
        mem_mb=DEMANDS.memory(per_thousand_localities=20),
    params:
        **CENSUS_SETTINGS,
        resample=HAS_AMENITIES or bool(config["scenarios"]),
        seed=config["seed"],
    script:
        "../scripts/fit_migration.py"


rule run_scenarios:
    """Write how each scenario changes the forecast and the flows."""
    input:
        **FULL_STUDY,
        scenarios=rules.read_scenarios.output.scenarios,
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
        **CENSUS_SETTINGS,
        settings={"simulated": config["simulated"], "amenities": {"note": config["amenities"]["note"]}},
    script:
        "../scripts/run_scenarios.py"


rule estimate_population:
    """Write each locality's people as its amenities suggest, and the errors of doing so."""
    input:
        **STUDY,
        counts=rules.count_amenities.output.counts if HAS_AMENITIES else [],
        tally=rules.count_amenities.output.tally if HAS_AMENITIES else [],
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
        **CENSUS_SETTINGS,
        settings={"simulated": config["simulated"], "amenities": {"note": config["amenities"]["note"]}},
    script:
        "../scripts/estimate_population.py"
