"""One module per subcommand: its flags, and the calls that do its job."""
