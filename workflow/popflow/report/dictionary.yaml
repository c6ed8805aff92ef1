# Every result file and column. datapackage.json and docs/results.md are made from this.
files:
  amenities.csv:
    description: >-
      Amenities by locality, observed for one census and backcast to the earlier ones. Types that no locality has are
      left out.
    columns:
      year: {type: integer, description: The census year that the count stands for.}
  backcast_models.csv:
    description: How well each regressor predicts each amenity type.
    columns:
      model: {type: string, description: "The regressor, or constant for a type too rare to test one."}
  backtests.csv:
    description: Each model's forecast of each locality, beside the census that followed.
  scores.csv:
    description: Each model's error in each backtest.
  weights.csv:
    description: What draws people, by model. Each realisation's weights have length one.
  flows.parquet:
    description: >-
      Modelled movers, never observed ones. Pairs with at least one mover are listed. A row with no destination holds
      the rest of an origin's departures, and a row with no origin the rest of a destination's arrivals.
    columns:
      year: {type: integer, description: The year in which the twelve months end.}
  notes.txt:
    description: What to know before trusting the figures.

columns:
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
