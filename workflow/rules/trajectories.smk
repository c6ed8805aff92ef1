MOBILITY_BATCHES = batches.mobility_batches(config)
MOBILITY_FIGURES = ["divergences", "mobility_measures"]


rule read_trajectories:
    """Find the visits, hold out some people, and choose the squares."""
    input:
        **{role: FILES[role] for role in ("trajectories", "friends") if role in FILES},
    output:
        sample=WORK / "trajectories" / "sample.pickle",
    log:
        LOGS / "read_trajectories.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(per_input_mb=60),
    params:
        section=config["trajectories"] | dict.fromkeys(["people", "training_steps", "only", "credit"]),
        seed=config["seed"],
        stamp=study_files.stamp(config, "trajectories", "friends"),
    script:
        "../scripts/read_trajectories.py"


rule try_mobility_models:
    """Fit a batch of models, simulate people, and compare them with those held out."""
    input:
        sample=rules.read_trajectories.output.sample,
    output:
        outcomes=WORK / "trajectories" / "models" / "{batch}.pickle",
    log:
        LOGS / "try_mobility_models" / "{batch}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1500, per_input_mb=30),
    params:
        models=lambda wildcards: MOBILITY_BATCHES[wildcards.batch],
        people=config["trajectories"]["people"],
        steps=config["trajectories"]["training_steps"],
        seed=config["seed"],
    script:
        "../scripts/try_mobility_models.py"


rule publish_trajectories:
    """Write the individual models' scores, simulated people, figures and page."""
    input:
        sample=rules.read_trajectories.output.sample,
        outcomes=expand(rules.try_mobility_models.output.outcomes, batch=MOBILITY_BATCHES),
        sources=list(FILES.values()),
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
        settings=config,
        roles=list(FILES),
    script:
        "../scripts/publish_trajectories.py"


PARTS["trajectories"] = list(rules.publish_trajectories.output)
