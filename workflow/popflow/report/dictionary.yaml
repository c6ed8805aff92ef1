# Every result file with its columns in order. A file's own `fields` override the shared ones below.
files:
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
    columns: [model, protocol, launch, target, id, predicted, observed]
    description: Each model's forecast of each locality, beside the census that followed.
  scores.csv:
    columns: [model, protocol, launch, target, n, mape, note]
    description: Each model's error in each backtest.
  weights.csv:
    columns: [model, feature, mean, sd]
    description: What draws people, by model. Each realisation's weights have length one.
  flows.parquet:
    columns: [model, year, origin, destination, flow]
    description: >-
      Modelled movers, never observed ones. Pairs with at least one mover are listed. A row with no destination holds
      the rest of an origin's departures, and a row with no origin the rest of a destination's arrivals.
    fields:
      year: {type: integer, description: The year in which the twelve months end.}
  notes.txt:
    description: What to know before trusting the figures.

fields:
  id: {type: string, description: "The locality, as the boundaries spell it."}
  model: {type: string, description: The forecaster.}
  protocol: {type: string, description: What the forecast was allowed to know.}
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
  feature: {type: string, description: "Population, density or an amenity type. Those equal everywhere are left out."}
  mean: {type: number, description: The weight's mean over realisations.}
  sd: {type: number, description: "Its standard deviation over realisations, which measures the optimiser and not the data."}
  origin: {type: string, description: The id of the locality left.}
  destination: {type: string, description: The id of the locality reached.}
  flow: {type: number, unit: people a year, description: Modelled movers.}
