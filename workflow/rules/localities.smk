# Settings that later stages read, and that should not rerun this one.
LATER = dict.fromkeys(["credit", "publish_gadm", "breaks"])
LAST_CENSUS = int(config["census"]["dates"][-1][:4])


rule read_localities:
    """Join boundaries and censuses, and measure each locality's area and centre."""
    input:
        boundaries=FILES["boundaries"],
        census=FILES["census"],
    output:
        localities=WORK / "localities.parquet",
        polygons=WORK / "polygons.parquet",
        censuses=WORK / "censuses.parquet",
    log:
        LOGS / "read_localities.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
    params:
        boundaries=config["boundaries"] | LATER,
        census=config["census"] | LATER,
        stamp=settings.stamp(config, FILES["boundaries"], FILES["census"]),
    script:
        "../scripts/read_localities.py"


rule read_vital_rates:
    """Read national birth and death rates."""
    input:
        rates=FILES["vital_rates"],
    output:
        rates=WORK / "vital_rates.parquet",
    log:
        LOGS / "read_vital_rates.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
    params:
        last_census=LAST_CENSUS,
        stamp=settings.stamp(config, FILES["vital_rates"]),
    script:
        "../scripts/read_vital_rates.py"


STUDY = {
    "localities": rules.read_localities.output.localities,
    "censuses": rules.read_localities.output.censuses,
    "rates": rules.read_vital_rates.output.rates,
}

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
            mem_mb=1000,
        params:
            id_column=config["census"]["id"],
            last_month=config["components"]["last_month"],
            exclude=config["boundaries"]["exclude"],
            stamp=settings.stamp(config, FILES["components"]),
        script:
            "../scripts/read_components.py"


if "totals" in FILES:

    rule read_totals:
        """Read the totals that the forecast must add up to."""
        input:
            totals=FILES["totals"],
            localities=rules.read_localities.output.localities,
        output:
            totals=WORK / "totals.parquet",
        log:
            LOGS / "read_totals.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=1000,
        params:
            last_census=LAST_CENSUS,
            region_column=config["census"]["region"] or config["boundaries"]["region"] or "region",
            stamp=settings.stamp(config, FILES["totals"]),
        script:
            "../scripts/read_totals.py"
