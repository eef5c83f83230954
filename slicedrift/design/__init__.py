"""Reading the model. The quirks of the export formats end here, and nothing here writes."""
