MOBILITY_BATCHES = batches.mobility_batches(config)
MOBILITY_FIGURES = ["divergences", "mobility_measures"]
SAMPLE_SETTINGS = all_but("trajectories", "people", "training_steps", "only")


rule read_trajectories:
    """Find the visits, hold out some people, and choose the squares."""
    input:
        sources=PLAN.sources("trajectories", "friends"),
    output:
        sample=WORK / "trajectories" / "sample.zip",
    log:
        LOGS / "read_trajectories.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(per_input_mb=60),
    params:
        **PLAN.uses("read_trajectories", *SAMPLE_SETTINGS, "seed"),
        **PLAN.reads("trajectories", "friends"),
    script:
        "../scripts/read_trajectories.py"


rule try_mobility_models:
    """Fit a batch of models, simulate people, and compare them with those held out."""
    input:
        sample=rules.read_trajectories.output.sample,
    output:
        outcomes=WORK / "trajectories" / "models" / "{batch}.zip",
    log:
        LOGS / "try_mobility_models" / "{batch}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1500, per_input_mb=30),
    params:
        **PLAN.uses("try_mobility_models", "trajectories.people", "trajectories.training_steps", "seed"),
        models=lambda wildcards: MOBILITY_BATCHES[wildcards.batch],
    script:
        "../scripts/try_mobility_models.py"


rule publish_trajectories:
    """Write the individual models' scores, simulated people, figures and page."""
    input:
        sample=rules.read_trajectories.output.sample,
        outcomes=expand(rules.try_mobility_models.output.outcomes, batch=MOBILITY_BATCHES),
        sources=PLAN.sources(),
    output:
        **{name: captioned(DRAFTS / "figures" / f"{name}.svg", "Individual mobility") for name in MOBILITY_FIGURES},
        scores=captioned(DRAFTS / "trajectory_scores.csv", "Tables"),
        models=DRAFTS / "trajectory_models.csv",
        parameters=DRAFTS / "trajectory_parameters.csv",
        people=DRAFTS / "simulated_people.parquet",
        flows=DRAFTS / "simulated_flows.csv",
        cells=DRAFTS / "cells.csv",
        notes=DRAFTS / "trajectory_notes.txt",
        page=captioned(DRAFTS / "trajectories.html", "Report"),
    log:
        LOGS / "publish_trajectories.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1500, per_input_mb=5),
    params:
        **PLAN.uses("publish_trajectories", *config),
        **PLAN.reads(),
    script:
        "../scripts/publish_trajectories.py"


PLAN.parts["trajectories"] = rules.publish_trajectories.output
