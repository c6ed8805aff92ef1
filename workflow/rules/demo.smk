if config["simulated"]:

    rule simulate_country:
        """Generate the demo's boundaries, censuses, vital rates and OpenStreetMap history."""
        output:
            **{role: FILES[role] for role in files.simulated_roles(config)},
        log:
            LOGS / "simulate_country.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=1000,
        params:
            **PLAN.uses("simulate_country", "census.dates", "amenities.date"),
        script:
            "../scripts/simulate_country.py"
