"""The titles that a column may have, in a file or in a DataFrame. The likeliest comes first."""

POSITION = {"lon": ["lon", "lng", "longitude", "long"], "lat": ["lat", "latitude"]}
# In a table that holds nothing but places, x and y can only be a position.
POINTS = {
    "lon": [*POSITION["lon"], "x"],
    "lat": [*POSITION["lat"], "y"],
    "area_km2": ["area_km2", "area_sq_km", "km2", "land_area_km2"],
}
ZONE_ID = ["id", "tile_id", "zone_id", "zone", "geoid", "code"]
FIXES = {
    "uid": ["uid", "user_id", "user", "person", "person_id", "device_id", "device", "agent_id", "id"],
    "time": ["datetime", "timestamp", "time", "tracked_at", "date"],
    "lat": POSITION["lat"],
    "lon": POSITION["lon"],
    "place": ["place", "venue_id"],
    "group": ["group"],
}
PAIRS = {
    "origin": ["origin", "from", "origin_id", "orig", "source", "o"],
    "destination": ["destination", "to", "destination_id", "dest", "target", "d"],
    "flow": ["flow", "flows", "trips", "count", "migrants", "movers", "commuters", "value"],
    "cost": ["cost", "time", "minutes", "travel_time", "duration", "distance", "value"],
}
