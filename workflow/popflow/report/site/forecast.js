// Ties the maps, the year, the search box, the panel and the address bar together.
"use strict";

const data = dataOf("forecast-data"), atlas = dataOf("atlas");
const slider = document.getElementById("year");
const yearAt = () => data.years.indexOf(slider.valueAsNumber);
const growthMap = localityMap("growth-map", atlas, (at) => `${data.places[at].name}: ${percent(growthOf(data.places[at], yearAt()))}`);
const chartPlace = populationChart(document.getElementById("chart"), data);
let chosen, clicked;

function showYear() {
  const at = yearAt();
  document.querySelectorAll(".chosen-year").forEach((label) => (label.textContent = slider.value));
  growthMap.paint(data.places.map((place) => growthOf(place, at)), data.growth);
  legend("growth-legend", `Change in population, ${data.years[0]} to ${slider.value} (%)`, data.growth);
  const rows = data.totals.map((total) => [
    linkTo(total),
    whole(total.population[at]),
    percent(growthOf(total, at)),
    range(total, 80, at),
  ]);
  document.getElementById("regions").replaceChildren(table(["Region", `People in ${slider.value}`, `Since ${data.years[0]}`, "80% interval"], rows));
}

function mark(place) {
  const { map, marks, shape, showAll } = growthMap;
  const at = data.places.indexOf(place);
  marks.clearLayers();
  if (at < 0) {
    const centres = atlas.centres.filter((_, other) => data.places[other].region === place.id);
    return centres.length ? map.fitBounds(centres, { padding: [30, 30], maxZoom: 11, animate: false }) : showAll();
  }
  const largest = Math.max(...[...(place.from ?? []), ...(place.to ?? [])].map(([, , share]) => share));
  const reached = L.latLngBounds([atlas.centres[at]]);
  for (const [pairs, style] of [[place.from, { color: BLUE }], [place.to, { color: ORANGE, dashArray: "4 6", lineCap: "butt" }]]) {
    for (const [other, , share] of pairs ?? []) {
      L.polyline([atlas.centres[at], atlas.centres[other]], { weight: 1.5 + (4 * share) / largest, interactive: false, ...style }).addTo(marks);
      reached.extend(atlas.centres[other]);
    }
  }
  shape(at, { color: "#1c242c", weight: 2.5, fill: false, interactive: false, radius: 13 }).addTo(marks);
  // A place picked on the map is in view already.
  if (place !== clicked) map.fitBounds(reached.pad(0.6), { maxZoom: 11, animate: false });
}

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const place = data.places.find(({ id }) => id === asked.get("place")) ?? data.totals.find(({ id }) => id === asked.get("total"));
  // A link to a section leaves the choice as it is.
  if (chosen && location.hash && !location.hash.includes("=")) return;
  document.getElementById("unknown").hidden = Boolean(place) || !location.hash.includes("=");
  chosen = place ?? data.totals[0];
  describePlace(data, chosen, yearAt());
  chartPlace(chosen);
  mark(chosen);
  document.getElementById("panel").scrollTop = 0;
  if (place && place !== clicked) document.getElementById("controls").scrollIntoView();
  clicked = null;
}

function choose(place) {
  if (location.hash === linkOf(place)) followAddress();
  location.hash = linkOf(place);
}

slider.oninput = () => {
  showYear();
  describePlace(data, chosen, yearAt());
};
growthMap.layer.on("click", (event) => choose((clicked = data.places[event.propagatedFrom.options.at])));
searchBox(document.getElementById("search"), document.getElementById("found"), [...data.places, ...data.totals], choose);
addEventListener("hashchange", followAddress);
showYear();
followAddress();

if (data.errors.backtests.length) {
  whenNear("error-map", () => {
    const menu = document.getElementById("backtest");
    const errors = () => data.errors.backtests[menu.selectedIndex][1];
    const inPercent = (tenths) => (tenths === null ? null : tenths / 10);
    const errorMap = localityMap("error-map", atlas, (at) => `${data.places[at].name}: ${percent(inPercent(errors()[at]))}`);
    menu.onchange = () => errorMap.paint(errors().map(inPercent), data.errors);
    menu.onchange();
    legend("error-legend", "Forecast too low ← error (%) → too high. Black was not scored.", data.errors);
  });
}
