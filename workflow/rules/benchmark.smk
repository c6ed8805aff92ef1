from popflow.benchmark import folders
from popflow.runtime.study_files import exiting_on_faults


def migration_inputs(_):
    PLAN.published_parts()
    with exiting_on_faults():
        return folders.migration_inputs(config)


rule score_migration:
    """Score the laws of migration on each country that has observed it."""
    input:
        migration_inputs,
    output:
        scores=DRAFTS / "migration.csv",
    log:
        LOGS / "score_migration.log",
    conda:
        ENVIRONMENT
    threads: RUN.cores
    resources:
        mem_mb=DEMANDS.memory(1500),
    params:
        **PLAN.uses("score_migration", "data", "benchmark"),
    script:
        "../scripts/score_migration.py"


PLAN.parts["benchmark"] = rules.score_migration.output
