# These two rules are local because their inputs follow from the command line, which a cluster's node does not see.
rule publish_report:
    """Write index.html."""
    input:
        unpack(lambda _: FULL_STUDY | MAPPED_STUDY if "report" in PLAN.pages() else {}),
        results=lambda _: PLAN.described_drafts(),
        sources=PLAN.sources(),
    output:
        page=captioned(DRAFTS / "index.html", "Report"),
        graph=DRAFTS / "figures" / "rule_graph.svg",
    log:
        LOGS / "publish_report.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(1000, per_thousand_localities=40),
    params:
        **PLAN.uses("publish_report", *config),
        **PLAN.reads(),
        parts=lambda _: PLAN.pages(),
        graph=lambda _, input: RUN.rule_graph(input.results, "publish_report"),
    script:
        "../scripts/publish_report.py"


rule publish_results:
    """Replace the results folder's files with the drafts, and describe them in datapackage.json."""
    input:
        checked=rules.check_inputs.output.checked,
        drafts=lambda _: PLAN.published_drafts(rules.publish_report.output),
        sources=PLAN.sources(),
    output:
        # Without `update`, Snakemake would delete it before the job starts.
        package=update(RESULTS.path / PACKAGE),
        summary=WORK / "summary.txt",
    log:
        LOGS / "publish_results.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=DEMANDS.memory(),
    params:
        **PLAN.uses("publish_results", *config),
        **PLAN.reads(),
        edition=RESULTS.edition_wanted(),
    script:
        "../scripts/publish_results.py"


rule result_file:
    """One file of the results folder, asked for by name. It comes with the others, so that they all agree."""
    input:
        rules.publish_results.output.package,
    output:
        RESULTS.path / "{result}",
    wildcard_constraints:
        result="|".join(
            re.escape(PLAN.name_of(draft)) for draft in [*PLAN.drafts_of(PLAN.parts), *rules.publish_report.output]
        ),
