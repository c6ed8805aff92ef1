GRID = batches.grid(config)
GRIDS = ["paper", "without-leaks"]
REPLICATION = DRAFTS / "replication"
# Each figure and table that rests on amenities exists only with them.
FIGURES = ["sizes", "errors", "stopping", *(["amenity_distributions", "weights"] if HAS_AMENITIES else [])]
TABLES = [
    "grid",
    "grid_weights",
    "findings",
    "sensitivity",
    *(["placebo", "backcast_winners"] if HAS_AMENITIES else []),
]


rule refit_backcast:
    """Tune the backcast again on the censuses known at the paper's launch."""
    input:
        **FULL_STUDY,
    output:
        backcast=WORK / "replication" / "backcast.pickle",
    log:
        LOGS / "refit_backcast.log",
    conda:
        ENVIRONMENT
    threads: DEMANDS.threads_by_localities
    resources:
        mem_mb=DEMANDS.memory(per_thousand_localities=20),
    params:
        **CENSUS_SETTINGS,
        paper=config["paper"],
        tuning={
            "test_share": config["backcast"]["test_share"],
            "folds": config["backcast"]["folds"],
            "seed": config["seed"],
        },
    script:
        "../scripts/refit_backcast.py"


rule run_grid:
    """Train and score one feature set under each normalisation."""
    input:
        **FULL_STUDY,
        backcast=lambda wildcards: (
            {"paper": rules.fit_backcast, "without-leaks": rules.refit_backcast}[wildcards.grid].output.backcast
            if HAS_AMENITIES
            else []
        ),
    output:
        errors=WORK / "replication" / "{grid}" / "{batch}.errors.parquet",
        weights=WORK / "replication" / "{grid}" / "{batch}.weights.parquet",
    log:
        LOGS / "run_grid" / "{grid}" / "{batch}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1500, per_thousand_localities=40),
    params:
        **CENSUS_SETTINGS,
        paper=config["paper"],
        models=lambda wildcards: GRID[int(wildcards.batch)],
        training=config["training"],
        seed=config["seed"],
    script:
        "../scripts/run_grid.py"


rule vary_training:
    """Score the paper's models from other starts and after other numbers of steps."""
    input:
        **STUDY,
        backcast=rules.fit_backcast.output.backcast if HAS_AMENITIES else [],
    output:
        table=WORK / "replication" / "sensitivity.parquet",
    log:
        LOGS / "vary_training.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1500, per_thousand_localities=40),
    params:
        **CENSUS_SETTINGS,
        paper=config["paper"],
        models={name: model for name, model in config["models"].items() if name in settings.BUILT_IN_MODELS},
        starts=config["replication"]["start_alphas"],
        stops=config["replication"]["stops"],
        training=config["training"],
        seed=config["seed"],
    script:
        "../scripts/vary_training.py"


rule shuffle_amenities:
    """Train the paper's model on amenities shuffled among localities of like size."""
    input:
        **STUDY,
        backcast=rules.fit_backcast.output.backcast if HAS_AMENITIES else [],
    output:
        table=WORK / "replication" / "placebo.parquet",
    log:
        LOGS / "shuffle_amenities.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1500, per_thousand_localities=40),
    params:
        **CENSUS_SETTINGS,
        paper=config["paper"],
        training=config["training"],
        seed=config["seed"],
    script:
        "../scripts/shuffle_amenities.py"


rule publish_replication:
    """Write the replication's tables, figures and notes."""
    input:
        **STUDY,
        errors=expand(rules.run_grid.output.errors, grid=GRIDS, batch=range(len(GRID))),
        weights=expand(rules.run_grid.output.weights, grid=GRIDS, batch=range(len(GRID))),
        sensitivity=rules.vary_training.output.table,
        placebo=rules.shuffle_amenities.output.table if HAS_AMENITIES else [],
        models=rules.fit_backcast.output.models if HAS_AMENITIES else [],
        counts=rules.count_amenities.output.counts if HAS_AMENITIES else [],
        tally=rules.count_amenities.output.tally if HAS_AMENITIES else [],
        sources=list(FILES.values()),
    output:
        **{name: REPLICATION / f"{name}.csv" for name in TABLES},
        **{name: captioned(REPLICATION / f"{name}.svg", "Replication") for name in FIGURES},
        package=REPLICATION / "datapackage.json",
        page=captioned(DRAFTS / "replication.html", "Report"),
    log:
        LOGS / "publish_replication.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1500, per_thousand_localities=40),
    params:
        **CENSUS_SETTINGS,
        settings=config,
        roles=list(FILES),
    script:
        "../scripts/publish_replication.py"


if config["models"]:
    PARTS["replication"] = list(rules.publish_replication.output)
