"""Small models of what a text is doing: refuting a claim, or addressing a model."""
