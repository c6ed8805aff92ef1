from popflow.demo.files import simulate
from popflow.runtime.job import running

with running() as job:
    simulate(job.paths(), job.settings["census"]["dates"], job.settings["amenities"]["date"])
