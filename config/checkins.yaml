# Check-ins of 1,001 people in New York. Name the folder that holds these files: --config data=FOLDER
study: checkins
title: Check-ins in New York, 2012
country: USA

trajectories:
  file: new_york_checkins.csv.gz
  friends: new_york_friends.csv
  time_zone: America/New_York
  credit: Foursquare check-ins, as published with scikit-mobility
