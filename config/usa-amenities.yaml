# The counties of the United States with counts of their amenities. Name the folder above usa/ and amenities/:
# --config data=FOLDER
study: usa-amenities
title: Counties of the contiguous United States, with amenities
country: USA

boundaries:
  file: usa/boundaries.gpkg
  layer: counties
  id: fips
  credit: US Census Bureau

census:
  file: usa/population.csv
  id: fips
  region: state
  dates: [
    2000-07-01, 2001-07-01, 2002-07-01, 2003-07-01, 2004-07-01, 2005-07-01, 2006-07-01,
    2007-07-01, 2008-07-01, 2009-07-01, 2010-07-01, 2011-07-01, 2012-07-01, 2013-07-01,
    2014-07-01, 2015-07-01, 2016-07-01, 2017-07-01, 2018-07-01, 2019-07-01, 2020-07-01,
  ]
  breaks: [2010]  # A new vintage of estimates starts here.
  credit: US Census Bureau estimates, vintages 2009 and 2020

vital_rates:
  file: usa/vital_rates.csv
  credit: World Bank

components:
  file: usa/components.csv
  last_month: 6
  credit: US Census Bureau

flows:
  file: usa/migration_2005.csv
  year: 2006  # Moves from 2005 to 2006.
  suppressed_below: 20  # Ten tax returns, which is about twenty people.
  credit: Internal Revenue Service

amenities:
  - file: amenities/usa_1997.csv
    date: 2000-06-30  # Its banks are of 2000, and the rest of 1997.
    credit: &business County Business Patterns, through USDA and Rupasingha, Goetz and Freshwater; FDIC
  - {file: amenities/usa_2009.csv, date: 2009, credit: *business}

backtests:
  launches: [2004, 2010, 2015]
  targets: [2009, 2015, 2020]

paper: {base: 2010, calibration: 2015, test: 2020}
