FLOW_BATCHES = batches.flow_batches(config)
FLOW_FILES = {role: FILES[role] for role in ("boundaries", "flows", "costs", "destinations") if role in FILES}
FLOW_FIGURES = ["flow_ranking", "observed_and_predicted", "trip_lengths"]
FROM_CENSUS = {role: STUDY[role] for role in ("localities", "censuses")} if "census" in FILES else {}
FROM_CENSUS |= {"counts": rules.count_amenities.output.counts} if HAS_AMENITIES else {}
CAN_INFER = bool(FROM_CENSUS and config["flows"]["year"]) and "destinations" not in FILES
# Settings that later rules read, and that should not rerun the first.
OF_MODELS = dict.fromkeys(["models", "only", "predict", "predict_with", "credit"])


rule prepare_flows:
    """Join the observed flows to their zones, and choose the places to hold out."""
    input:
        **(FLOW_FILES | FROM_CENSUS),
    output:
        study=WORK / "flows" / "study.pickle",
    log:
        LOGS / "prepare_flows.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1000, per_input_mb=60),
    params:
        settings={"flows": config["flows"] | OF_MODELS, "boundaries": config["boundaries"], "seed": config["seed"]},
        stamp=study_files.stamp(config, *FLOW_FILES),
    script:
        "../scripts/prepare_flows.py"


rule try_flow_models:
    """Fit a batch of models on one split, and score them."""
    input:
        study=rules.prepare_flows.output.study,
    output:
        trials=WORK / "flows" / "{split}" / "{batch}.pickle",
    log:
        LOGS / "try_flow_models" / "{split}" / "{batch}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(2000, per_input_mb=100),
    params:
        models=lambda wildcards: FLOW_BATCHES[wildcards.batch],
        seed=config["seed"],
    script:
        "../scripts/try_flow_models.py"


if CAN_INFER:

    rule infer_flows:
        """Score flows inferred from the censuses alone against the observed ones."""
        input:
            **FULL_STUDY,
            study=rules.prepare_flows.output.study,
        output:
            trials=WORK / "flows" / "inferred.pickle",
        log:
            LOGS / "infer_flows.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=DEMANDS.memory(1500, per_input_mb=30),
        params:
            **CENSUS_SETTINGS,
            gross_rate=config["forecast"]["gross_migration_rate"],
        script:
            "../scripts/infer_flows.py"


if "predict" in FILES:

    rule predict_flows:
        """Write modelled flows for a region that has no observations."""
        input:
            study=rules.prepare_flows.output.study,
            zones=FILES["predict"],
        output:
            flows=DRAFTS / "predicted_flows.parquet",
        log:
            LOGS / "predict_flows.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=DEMANDS.memory(2000, per_input_mb=100),
        params:
            name=config["flows"]["predict_with"],
            model=config["flows"]["models"][config["flows"]["predict_with"]],
            boundaries=config["boundaries"],
            seed=config["seed"],
            stamp=study_files.stamp(config, "predict"),
        script:
            "../scripts/predict_flows.py"


rule publish_flows:
    """Write the flow models' scores, figures and page."""
    input:
        study=rules.prepare_flows.output.study,
        trials=[
            *expand(rules.try_flow_models.output.trials, split=["held-out", "transfer"], batch=FLOW_BATCHES),
            *(rules.infer_flows.output if CAN_INFER else []),
        ],
        sources=list(FILES.values()),
    output:
        **{name: captioned(DRAFTS / "figures" / f"{name}.svg", "Observed flows") for name in FLOW_FIGURES},
        scores=captioned(DRAFTS / "flow_scores.csv", "Tables"),
        coefficients=DRAFTS / "flow_coefficients.csv",
        notes=DRAFTS / "flow_notes.txt",
        page=captioned(DRAFTS / "flows.html", "Report"),
    log:
        LOGS / "publish_flows.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1500, per_input_mb=5),
    params:
        settings=config,
        models=config["flows"]["models"],
        roles=list(FILES),
    script:
        "../scripts/publish_flows.py"


PARTS["flows"] = [*(rules.predict_flows.output if "predict" in FILES else []), *rules.publish_flows.output]
