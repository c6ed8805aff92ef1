FLOW_BATCHES = batches.flow_batches(config)
FLOW_ROLES = ("boundaries", "flows", "costs", "destinations")
FLOW_SETTINGS = all_but("flows", "models", "only", "predict", "predict_with")
FLOW_FIGURES = ["flow_ranking", "observed_and_predicted", "trip_lengths"]
CAN_INFER = bool(STUDY and config["flows"]["year"]) and "destinations" not in FILES


rule prepare_flows:
    """Join the observed flows to their zones, and choose the places to hold out."""
    input:
        **(FULL_STUDY if STUDY else {}),
        sources=PLAN.sources(*FLOW_ROLES),
    output:
        observed=WORK / "flows" / "observed.zip",
    log:
        LOGS / "prepare_flows.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1000, per_input_mb=60),
    params:
        **PLAN.uses("prepare_flows", *FLOW_SETTINGS, "boundaries", "country", "seed"),
        **PLAN.reads(*FLOW_ROLES),
    script:
        "../scripts/prepare_flows.py"


rule try_flow_models:
    """Fit a batch of flow models on one split, and score them."""
    input:
        observed=rules.prepare_flows.output.observed,
    output:
        trials=WORK / "flows" / "{split}" / "{batch}.zip",
    log:
        LOGS / "try_flow_models" / "{split}" / "{batch}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(2000, per_input_mb=100),
    params:
        **PLAN.uses("try_flow_models", "seed"),
        models=lambda wildcards: FLOW_BATCHES[wildcards.batch],
    script:
        "../scripts/try_flow_models.py"


if CAN_INFER:

    rule infer_flows:
        """Score flows inferred from the censuses alone against the observed ones."""
        input:
            **STUDY,
            observed=rules.prepare_flows.output.observed,
        output:
            trials=WORK / "flows" / "inferred.zip",
        log:
            LOGS / "infer_flows.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=DEMANDS.memory(1500, per_input_mb=30),
        params:
            **PLAN.uses("infer_flows", "country", "forecast.gross_migration_rate"),
        script:
            "../scripts/infer_flows.py"


if "predict" in FILES:

    rule predict_flows:
        """Write modelled flows for a region that has no observations."""
        input:
            observed=rules.prepare_flows.output.observed,
            sources=PLAN.sources("predict"),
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
            **PLAN.uses("predict_flows", "flows.predict_with", "boundaries", "seed"),
            **PLAN.reads("predict"),
            model=config["flows"]["models"][config["flows"]["predict_with"]],
        script:
            "../scripts/predict_flows.py"


rule publish_flows:
    """Write the flow models' scores, figures and page."""
    input:
        observed=rules.prepare_flows.output.observed,
        trials=[
            *expand(rules.try_flow_models.output.trials, split=["held-out", "transfer"], batch=FLOW_BATCHES),
            *(rules.infer_flows.output if CAN_INFER else []),
        ],
        sources=PLAN.sources(),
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
        **PLAN.uses("publish_flows", *config),
        **PLAN.reads(),
    script:
        "../scripts/publish_flows.py"


PLAN.parts["flows"] = [*(rules.predict_flows.output if "predict" in FILES else []), *rules.publish_flows.output]
