"""What a chart plots, looked for in the target where the calibrated axes say that it is."""
