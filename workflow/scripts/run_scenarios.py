from popflow.migration.scenarios import run_scenarios
from popflow.report.forecast_tables import with_amenity_caveat
from popflow.report.tables import publish
from popflow.runtime.job import running

with running() as job:
    people, flows = run_scenarios(job.study(), *map(job.load, ("forecast", "migration", "accounts", "effects")))
    publish(with_amenity_caveat(people, job.settings), job.output.people)
    publish(flows, job.output.flows)
