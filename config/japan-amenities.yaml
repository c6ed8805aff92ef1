# Japan's municipalities with counts of their amenities. Name the folder above countries/ and amenities/:
# --config data=FOLDER
study: japan-amenities
title: Municipalities of Japan, with amenities
country: JPN

boundaries:
  file: countries/japan/localities.csv
  credit: Statistics Bureau of Japan, through Keisuke Kondo (RIETI)

census:
  file: countries/japan/localities.csv
  dates: [
    1970-10-01, 1975-10-01, 1980-10-01, 1985-10-01, 1990-10-01, 1995-10-01,
    2000-10-01, 2005-10-01, 2010-10-01, 2015-10-01, 2020-10-01,
  ]
  credit: Statistics Bureau of Japan

vital_rates:
  file: countries/japan/vital_rates.csv
  credit: World Bank

amenities:
  - file: amenities/japan_2014.csv
    date: 2015-10-01  # Its hospitals, clinics and libraries are of 2015, and the rest of 2014.
    credit: National Statistics Center, SSDSE

backtests:
  launches: [2015]
