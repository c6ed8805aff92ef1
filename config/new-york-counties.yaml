# Commuting between the 62 counties of New York State. Name the folder that holds these files: --config data=FOLDER
study: new-york-counties
title: Commuting between the counties of New York State, 2011
country: USA

boundaries:
  file: counties.geojson
  id: tile_id
  credit: US Census Bureau, as published with scikit-mobility

flows:
  file: county_commuting_2011.csv
  mass: population
  credit: US Census Bureau, as published with scikit-mobility
