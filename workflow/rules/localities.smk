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
        boundaries=config["boundaries"] | {"credit": None},
        census=config["census"] | {"credit": None},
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
        stamp=settings.stamp(config, FILES["vital_rates"]),
    script:
        "../scripts/read_vital_rates.py"


STUDY = {
    "localities": rules.read_localities.output.localities,
    "censuses": rules.read_localities.output.censuses,
    "rates": rules.read_vital_rates.output.rates,
}
