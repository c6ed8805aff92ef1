// The panel that describes one locality, region or country.
"use strict";

const BLUE = "#0072b2", ORANGE = "#d55e00";
const linkOf = (place) => `#${"where" in place ? "place" : "total"}=${encodeURIComponent(place.id)}`;
const linkTo = (place) => element("a", { href: linkOf(place) }, place.name);
const growthOf = (place, at) => (place.population[0] ? 100 * (place.population[at] / place.population[0] - 1) : null);
const percent = (value) => (value === null ? "–" : `${signed(value)}%`);
const range = (place, level, at) => `${whole(place[`low${level}`][at])} to ${whole(place[`high${level}`][at])}`;

const censusLabel = (year, estimated) => (estimated ? `${year} (${whole(estimated)} uncounted, so estimated)` : `${year}`);

function table(titles, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell, at) => element(tag, { className: at ? "number" : "" }, cell)));
  return element("table", {}, ...(titles.length ? [row("th", titles)] : []), ...rows.map((cells) => row("td", cells)));
}

const block = (id, title, ...content) => element("div", { id }, element("h4", { className: id }, title), ...content);

function localityBlocks(data, place) {
  const partners = (pairs) =>
    pairs
      ? table([], pairs.map(([at, movers, share]) => [linkTo(data.places[at]), `${share}%`, ...(data.movesAssumed ? [] : [whole(movers)])]))
      : element("p", { className: "small" }, "No place has as much as one in 200 of them.");
  const parts = ["Births", "Deaths", "Arrivals", "Departures", "Net migration", "From abroad, or newly counted"]
    .map((name, at) => [name, place.change[at]])
    .filter(([name, people]) => people !== null && !(data.movesAssumed && ["Arrivals", "Departures"].includes(name)));
  const kinds = { spike: "the next census undid it", step: "the change stayed", latest: "it is too early to tell why" };
  const flag = ([year, count, expected, kind]) =>
    element(
      "p",
      { className: "warning small" },
      kind === "missing"
        ? `There is no count for ${year}, so the forecast starts from an estimate of ${whole(expected)}.`
        : kind === "merged"
          ? `There is no count from ${year} on, when a neighbour gained about as many people. It is taken to have been merged.`
          : `${year} counted ${whole(count)} where about ${whole(expected)} was expected; ${kinds[kind]}.`,
    );
  const amenities = place.amenities?.map(([name, count]) => `${name.replaceAll("_", " ")} ${whole(count)}`).join(", ");
  return [
    place.flags && block("flags", "Flagged counts", ...place.flags.map(flag)),
    block("from", "Movers come from (modelled, a year)", partners(place.from)),
    block("to", "Movers go to (modelled, a year)", partners(place.to)),
    block("change", "An average year (modelled, people)", table([], parts.map(([name, people]) => [name, whole(people)]))),
    data.amenityNote && block("amenities", "Amenities", element("p", {}, amenities ?? "None mapped."), element("p", { className: "small" }, data.amenityNote)),
  ];
}

function totalBlocks(data, total, at) {
  const members = data.places.filter((place) => total === data.totals[0] || place.region === total.id);
  const gain = (place) => place.population[at] - place.population[0];
  members.sort((a, b) => gain(b) - gain(a));
  const rows = (places) => table([], places.map((place) => [linkTo(place), signed(gain(place), 0), percent(growthOf(place, at))]));
  const gaining = members.filter((place) => gain(place) > 0).slice(0, 5);
  const losing = members.filter((place) => gain(place) < 0).slice(-5).reverse();
  return [
    gaining.length && block("gaining", "Largest gains (people)", rows(gaining)),
    losing.length && block("losing", "Largest losses (people)", rows(losing)),
  ];
}

function describePlace(data, place, at) {
  const set = (id, ...content) => document.getElementById(id).replaceChildren(...content);
  set("name", place.name);
  set("where", place.where ? `${place.where} · ` : "", ...(place === data.totals[0] ? [] : [linkTo(data.totals[0])]));
  set("population", whole(place.population[at]));
  set("when", `people on 1 July ${data.years[at]}`, at ? `, ${percent(growthOf(place, at))} since ${data.years[0]}` : "");
  set("range80", range(place, 80, at));
  set("range95", range(place, 95, at));
  const blocks = [
    ...("where" in place ? localityBlocks(data, place) : totalBlocks(data, place, at)),
    block("censuses", "Censuses (people)", table([], data.censusYears.map((year, at) => [censusLabel(year, place.estimated?.[at]), whole(place.counts[at])]))),
    block("forecasts", "Forecast (people)", table(["1 July", "Forecast", "80% interval"], data.years.map((year, at) => [`${year}`, whole(place.population[at]), range(place, 80, at)]))),
  ];
  set("details", ...blocks.filter(Boolean));
}

function populationChart(canvas, data) {
  const band = (label, colour) => [{ label: "", borderWidth: 0 }, { label, borderWidth: 0, backgroundColor: colour, fill: "-1" }];
  const datasets = [
    { label: "census", showLine: false, pointRadius: 3, backgroundColor: "#1c242c", borderWidth: 0 },
    { label: "forecast", borderColor: BLUE, backgroundColor: BLUE, borderWidth: 2 },
    ...band("80%", `${BLUE}38`),
    ...band("95%", `${BLUE}1f`),
  ];
  Chart.defaults.font.family = getComputedStyle(canvas).fontFamily;
  const chart = new Chart(canvas, {
    type: "line",
    data: { datasets },
    options: {
      animation: false,
      locale: "en",
      maintainAspectRatio: false,
      elements: { point: { radius: 0, hitRadius: 6 } },
      scales: {
        x: { type: "linear", min: data.censusYears[0] - 1, max: data.years.at(-1) + 1, title: { display: true, text: "Year", padding: 0 }, grid: { display: false }, ticks: { maxTicksLimit: 7, includeBounds: false, precision: 0, format: { useGrouping: false } } },
        y: { title: { display: true, text: "People" }, ticks: { maxTicksLimit: 6, precision: 0, format: { notation: "compact", maximumFractionDigits: 2 } } },
      },
      plugins: {
        legend: { onClick: null, labels: { boxWidth: 12, filter: (item) => item.text } },
        tooltip: {
          filter: (item) => item.datasetIndex < 2,
          callbacks: { title: ([item]) => item && `${Math.floor(item.parsed.x)}`, label: (item) => `${item.dataset.label}: ${whole(item.parsed.y)}` },
        },
      },
    },
  });
  return (place) => {
    ["counts", "population", "low80", "high80", "low95", "high95"].forEach((name, line) => {
      datasets[line].data = place[name].map((y, at) => ({ x: line ? data.years[at] + 0.5 : data.censusTimes[at], y }));
    });
    chart.update();
  };
}
