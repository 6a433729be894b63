"""Everything that fits a model. Serving never imports it."""
