"""Charts, inputs and tables that several pages share."""
