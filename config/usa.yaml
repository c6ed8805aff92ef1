# 3,108 counties of the contiguous United States. Name the folder that holds these files: --config data=FOLDER
study: usa
title: Counties of the contiguous United States
country: USA

boundaries:
  file: boundaries.gpkg
  layer: counties
  id: fips
  credit: US Census Bureau

census:
  file: population.csv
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
  file: vital_rates.csv
  credit: World Bank

components:
  file: components.csv
  last_month: 6
  credit: US Census Bureau

flows:
  file: migration_2005.csv
  year: 2006  # Moves from 2005 to 2006.
  suppressed_below: 20  # Ten tax returns, which is about twenty people.
  credit: Internal Revenue Service

backtests:
  launches: [2004, 2010, 2015]
  targets: [2009, 2015, 2020]

paper: {base: 2010, calibration: 2015, test: 2020}
