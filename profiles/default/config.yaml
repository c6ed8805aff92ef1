# Snakemake reads this by itself. A job that was killed is done again, and not taken for finished.
rerun-incomplete: true
# popflow takes its own lock, which a killed run does not leave behind.
nolock: true
# Snakemake's own message about a slip in a --configfile names neither the file nor the line, so popflow reads it first.
__use_yte__: true
__definitions__:
  - from popflow.runtime.study_files import check_command_line
  - check_command_line()
