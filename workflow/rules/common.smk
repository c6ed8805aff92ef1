import re
import sys
from pathlib import Path

from snakemake.common.configfile import load_configfile
from snakemake.utils import update_config

from popflow import HOME, batches, safekeeping, settings, study_files
from popflow.demands import Demands
from popflow.errors import InputError
from popflow.report.dictionary import entry_of
from popflow.results_folder import PACKAGE, ResultsFolder

try:
    # Snakemake merges configuration files, so the demo is loaded only when no study is given.
    given = config
    if not workflow.configfiles and not {"study", "boundaries"} & set(config):
        given = load_configfile(HOME / "config" / "demo.yaml")
        update_config(given, config)
    config.update(settings.complete(given, settings.load_schema(HOME / "workflow" / "schemas" / "config.schema.yaml")))
    RESULTS = ResultsFolder(Path(config["results"]).expanduser())
    RESULTS.check_apart_from(study_files.users_paths(config))
    WORK, LOGS, DRAFTS = RESULTS.work, RESULTS.logs, RESULTS.drafts
    FILES = study_files.input_files(config, WORK)
except InputError as error:
    sys.exit(error.report())

# `--report` runs without --cores.
CORES = workflow.resource_settings.cores or 1
DEMANDS = Demands(WORK / "localities.parquet")
HAS_AMENITIES = "amenities" in FILES
HAS_TOWNS = "town_census" in FILES
CENSUS_SETTINGS = {
    role: {key: config[role][key] for key in ("breaks", "confirmed")} for role in ("census", "town_census")
}
VOCABULARY = FILES.get("vocabulary", HOME / "resources" / "amenities.csv")
# The file installs this checkout by a relative path, which Snakemake's own copy of it would lose. So --use-conda runs
# jobs in the environment made from it beforehand.
ENVIRONMENT = "popflow" if workflow.deployment_settings.deployment_method else HOME / "envs" / "environment.yaml"

# The drafts of each part of the results that the study's inputs allow. The last of each is in no part before it.
PARTS = {}


def result_name(draft):
    return Path(draft).relative_to(DRAFTS).as_posix()


def published_parts():
    """The parts that the command line asks for, and those that the results folder holds already."""
    targets = set(map(str, workflow.dag_settings.targets))
    # In a module, targets may have a prefix.
    rule_names = {target.rsplit("_", 1)[-1] for target in targets}
    asked = {part for part in PARTS if settings.PART_TARGETS[part] in rule_names}
    for target in targets:
        holders = [part for part in PARTS if Path(target) in [RESULTS.path / result_name(path) for path in PARTS[part]]]
        asked.update(holders[:1])
    if "all" in rule_names or not asked:
        asked.add("report" if "report" in PARTS else next(iter(PARTS)))
    return [part for part, drafts in PARTS.items() if part in asked or result_name(drafts[-1]) in RESULTS.own_files]


def pages(_):
    return [part for part in published_parts() if part not in ("amenities", "forecast")]


def drafts_of(parts):
    return list(dict.fromkeys(draft for part in parts for draft in PARTS[part]))


def reported_files(wildcards):
    results = [draft for draft in drafts_of(published_parts()) if Path(draft).name != PACKAGE]
    return {"results": results, **(ATLAS if "report" in pages(wildcards) else {})}


def published_drafts(wildcards):
    """Snakemake calls this before it starts any job, so a folder that is not free is refused untouched."""
    drafts = [*drafts_of(published_parts()), *(rules.publish_report.output if pages(wildcards) else [])]
    try:
        RESULTS.check_free_for(config, [*map(result_name, drafts), PACKAGE])
    except InputError as error:
        sys.exit(error.report())
    return drafts


def results_with(part, needs):
    """A target's input: the results folder, if the study's inputs allow the part."""
    return lambda _: rules.publish_results.output if part in PARTS else sys.exit(f"Error: that target needs {needs}.")


def captioned(path, category):
    """An output for `snakemake --report`, whose caption is its entry in the data dictionary."""
    caption = Path(".snakemake", "captions", config["study"], f"{path.name}.rst").resolve()
    caption.parent.mkdir(parents=True, exist_ok=True)
    caption.write_text("Simulated data. " * config["simulated"] + entry_of(path)["description"], encoding="utf-8")
    return report(path, caption=str(caption), category=category, labels={"file": path.name})


def rule_graph(files, last):
    """Which rule feeds which, on the way to these files."""
    edges, waiting = set(), [(file, last) for file in files]
    while waiting:
        file, user = waiting.pop()
        for maker in workflow.rules:
            if maker.is_producer(file) and (maker.name, user) not in edges:
                edges.add((maker.name, user))
                waiting += [(needed, maker.name) for needed in maker.expand_input(maker.get_wildcards(file))[0]]
    return sorted(edges)


onstart:
    safekeeping.lock(WORK)
    for stale in LOGS.glob("**/*.error"):
        stale.unlink()


onerror:
    # Snakemake's own account of a failed job is long, so the cause is repeated last.
    causes = {fault.read_text(encoding="utf-8") for fault in LOGS.glob("**/*.error")} - {""}
    print("", *(causes or filter(None, [safekeeping.full_disk(None, WORK)])), sep="\n", file=sys.stderr)
