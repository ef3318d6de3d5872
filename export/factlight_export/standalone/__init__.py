"""What a model folder needs in order to be used without Factlight: a second graph, a script and a model card."""
