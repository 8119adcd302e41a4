"""What a reader gets from result files: charts, report.html, summary.md and the terminal's text."""
