# Settings that later stages read, and that should not rerun this one.
LATER = dict.fromkeys(["credit", "publish_gadm"])
JOINED = {
    role: FILES[role]
    for role in ("boundaries", "census", "changes", "matches", "town_matches", *study_files.TOWN_ROLES)
    if role in FILES
}


rule read_localities:
    """Join boundaries and censuses, and measure each locality's area and centre."""
    input:
        **JOINED,
    output:
        **({name: WORK / f"{name}.parquet" for name in ("towns", "town_censuses")} if HAS_TOWNS else {}),
        localities=WORK / "localities.parquet",
        polygons=WORK / "polygons.parquet",
        censuses=WORK / "censuses.parquet",
        rows=WORK / "census_rows.parquet",
        summary=WORK / "census_summary.json",
    log:
        LOGS / "read_localities.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(per_input_mb=60),
    params:
        settings={role: config[role] | LATER for role in ("boundaries", "census", *study_files.TOWN_ROLES)},
        stamp=study_files.stamp(config, *JOINED),
    script:
        "../scripts/read_localities.py"


rule read_vital_rates:
    """Read national birth and death rates, if the study has any."""
    input:
        rates=FILES.get("vital_rates", []),
    output:
        rates=WORK / "vital_rates.parquet",
    log:
        LOGS / "read_vital_rates.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(per_input_mb=60),
    params:
        stamp=study_files.stamp(config, "vital_rates"),
    script:
        "../scripts/read_vital_rates.py"


STUDY = {
    "localities": rules.read_localities.output.localities,
    "censuses": rules.read_localities.output.censuses,
    "rates": rules.read_vital_rates.output.rates,
}
if HAS_TOWNS:
    STUDY |= {name: rules.read_localities.output[name] for name in ("towns", "town_censuses")}

if "components" in FILES:

    rule read_components:
        """Read local births, deaths and international migration."""
        input:
            components=FILES["components"],
            localities=rules.read_localities.output.localities,
        output:
            components=WORK / "local_components.parquet",
        log:
            LOGS / "read_components.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=DEMANDS.memory(per_input_mb=60),
        params:
            id_column=config["census"]["id"] or "id",
            last_month=config["components"]["last_month"],
            exclude=config["boundaries"]["exclude"],
            stamp=study_files.stamp(config, "components"),
        script:
            "../scripts/read_components.py"


if "totals" in FILES:

    rule read_totals:
        """Read the totals that the forecast must add up to."""
        input:
            totals=FILES["totals"],
            censuses=rules.read_localities.output.censuses,
            localities=rules.read_localities.output.localities,
        output:
            totals=WORK / "totals.parquet",
        log:
            LOGS / "read_totals.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=DEMANDS.memory(per_input_mb=60),
        params:
            region_column=settings.region_column(config),
            stamp=study_files.stamp(config, "totals"),
        script:
            "../scripts/read_totals.py"


if "flows" in FILES:

    rule read_flows:
        """Read the observed flows, for the forecast."""
        input:
            flows=FILES["flows"],
        output:
            flows=WORK / "observed_flows.parquet",
        log:
            LOGS / "read_flows.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=DEMANDS.memory(per_input_mb=60),
        params:
            stamp=study_files.stamp(config, "flows"),
        script:
            "../scripts/read_flows.py"
