"""Update a prediction with observations."""
