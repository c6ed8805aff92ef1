# The paper's own set-up, from files that you supply: see docs/inputs.md. Name their folder: --config data=FOLDER
study: philippines-gadm

boundaries:
  file: gadm36_PHL_gpkg.zip
  level: 2
  credit: GADM 3.6 (gadm.org), which may not be redistributed

census:
  file: census.csv
  id: GID_2
  dates: [2007-08-01, 2010-05-01, 2015-08-01]
  credit: Philippine Statistics Authority

vital_rates:
  file: vital_rates.csv
  credit: World Bank

amenities:
  file: philippines-internal.osh.pbf
  date: 2015-08-01
  credit: © OpenStreetMap contributors (ODbL)
