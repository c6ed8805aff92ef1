# Every result file with its columns in order. A file's own `fields` override the shared ones below.
files:
  forecast.csv:
    columns: [id, name, year, population, low80, high80, low95, high95]
    description: The forecast for each locality, from the year of the last census to the horizon.
  regions.csv:
    columns: [id, name, year, population, low80, high80, low95, high95]
    description: The same for the country and its regions, with bounds from their own backtests.
    fields:
      id: {type: string, description: "The region's name, or country."}
  localities.gpkg:
    description: >-
      The forecast on the map: each year's population, and the last year's bounds and growth. A GADM study has centre
      points unless `boundaries.publish_gadm` is set.
  components.csv:
    columns: [id, year, births, deaths, arrivals, departures, residual]
    description: Births − deaths + arrivals − departures + residual is the change in forecast.csv since the year before.
    fields:
      year: {type: integer, description: The twelve months up to 1 July of this year.}
  flagged_counts.csv:
    columns: [id, name, year, count, expected, kind]
    description: Census counts that break with their series. They are weighed down in fitting, and still scored.
    fields:
      year: {type: integer, description: The census.}
      count: {type: number, unit: people, description: As published.}
      expected: {type: number, unit: people, description: What the locality's other counts suggest.}
  amenities.csv:
    columns: [id, year, amenity, count, source]
    description: >-
      Amenities by locality, observed for one census and backcast to the earlier ones. Types that no locality has are
      left out.
    fields:
      year: {type: integer, description: The census year that the count stands for.}
  backcast_models.csv:
    columns: [amenity, model, test_r2, chosen]
    description: How well each regressor predicts each amenity type.
    fields:
      model: {type: string, description: "The regressor, or constant for a type too rare to test one."}
  backtests.csv:
    columns: [model, protocol, launch, target, id, predicted, observed, low80, high80, low95, high95]
    description: Each model's forecast of each locality, beside the census that followed.
  scores.csv:
    columns: [model, protocol, launch, target, n, mape, median_ape, bias, weighted_ape, coverage80, coverage95,
      intervals, best_baseline, difference, difference_low95, difference_high95, note]
    description: Each model's error in each backtest.
  scores_by_group.csv:
    columns: [model, protocol, launch, target, grouping, group, n, mape, median_ape, bias, weighted_ape, coverage80,
      coverage95, note]
    description: The same errors by size of locality and by region.
  ablations.csv:
    columns: [protocol, launch, target, part, weight, mape, mape_without, difference, difference_low95,
      difference_high95, note]
    description: What each member, the flows and the amenities add to the headline model.
    fields:
      difference: {type: number, unit: points, description: "MAPE with the part less MAPE without. Below zero, it helped."}
  weights.csv:
    columns: [model, feature, mean, sd]
    description: >-
      What draws people, by model. In the paper's models each realisation's weights have length one. In `grm` a weight
      is the change in pull per resident from the lowest value of a feature to the highest.
  flows.parquet:
    columns: [model, year, origin, destination, flow]
    description: >-
      Modelled movers, never observed ones. Pairs with at least one mover are listed. A row with no destination holds
      the rest of an origin's departures, and a row with no origin the rest of a destination's arrivals.
    fields:
      year: {type: integer, description: "The twelve months up to 1 July of this year, or in the paper's models those after the launch."}
  notes.txt:
    description: What to know before trusting the figures.

fields:
  id: {type: string, description: "The locality, as the boundaries spell it."}
  model: {type: string, description: The forecaster.}
  protocol: {type: string, description: "What the forecast knew: honest (nothing after its launch), later-amenities or paper."}
  launch: {type: integer, description: The year of the census that the forecast starts from.}
  target: {type: integer, description: The year of the census that it is scored on.}
  predicted: {type: number, unit: people, description: The forecast for the day of the target census.}
  observed: {type: number, unit: people, description: The target census's count.}
  n: {type: integer, unit: localities, description: "Those counted by the launch, with people at the target."}
  mape: {type: number, unit: "%", description: Mean absolute percentage error.}
  note: {type: string, description: A caveat about the data behind the figure.}
  amenity: {type: string, description: A type from the vocabulary.}
  count: {type: number, unit: objects, description: How many the locality has.}
  source: {type: string, description: Either observed or backcast.}
  test_r2: {type: number, description: R² of ln(1 + count) on held-out localities.}
  chosen: {type: boolean, description: Whether the backcast uses this regressor.}
  feature: {type: string, description: "Population, density or an amenity type. Those equal everywhere are left out, and constant stands in if all are."}
  mean: {type: number, description: The weight's mean over realisations.}
  sd: {type: number, description: "Its standard deviation over realisations, which measures the optimiser and not the data."}
  origin: {type: string, description: The id of the locality left.}
  destination: {type: string, description: The id of the locality reached.}
  flow: {type: number, unit: people a year, description: Modelled movers.}
  name: {type: string, description: Its name.}
  year: {type: integer, description: 1 July of this year.}
  population: {type: number, unit: people, description: The forecast.}
  low80: {type: number, unit: people, description: The lower bound of the 80% interval.}
  high80: {type: number, unit: people, description: Its upper bound.}
  low95: {type: number, unit: people, description: The lower bound of the 95% interval.}
  high95: {type: number, unit: people, description: Its upper bound.}
  births: {type: number, unit: people, description: "The country's, shared out by population or by local rates."}
  deaths: {type: number, unit: people, description: Likewise.}
  arrivals: {type: number, unit: people, description: Modelled movers from other localities.}
  departures: {type: number, unit: people, description: Modelled movers to other localities.}
  residual: {type: number, unit: people, description: "International migration, changing census coverage, and what the flows could not carry."}
  kind: {type: string, description: "spike (later undone), step (it stayed, as when land is lost) or latest (too early to tell)."}
  median_ape: {type: number, unit: "%", description: Median absolute percentage error.}
  bias: {type: number, unit: "%", description: "Mean percentage error. Above zero, the forecast was too high."}
  weighted_ape: {type: number, unit: "%", description: Absolute errors in people over the people counted.}
  coverage80: {type: number, unit: "%", description: Localities whose count fell within the 80% interval.}
  coverage95: {type: number, unit: "%", description: Localities whose count fell within the 95% interval.}
  intervals: {type: string, description: "Where their width came from: backtests, or default."}
  best_baseline: {type: string, description: The simple method that turned out best in this backtest.}
  difference: {type: number, unit: points, description: "MAPE less that baseline's. Below zero, the model won."}
  difference_low95: {type: number, unit: points, description: "Its lower 95% bound, from resampling regions."}
  difference_high95: {type: number, unit: points, description: Its upper 95% bound.}
  grouping: {type: string, description: Either size (at the launch) or region.}
  group: {type: string, description: The size class or the region.}
  part: {type: string, description: "A member, or amenities."}
  weight: {type: number, description: The member's weight at this launch.}
  mape_without: {type: number, unit: "%", description: "MAPE without the part, the other weights learnt again."}
