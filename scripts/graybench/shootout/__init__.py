"""What bench_gray's results mean: rates, rankings, winners and ties. Nothing here draws."""
