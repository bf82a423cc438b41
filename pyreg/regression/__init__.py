"""The chapters put to work on keyed columns: sums by block, the estimate and its inference."""
