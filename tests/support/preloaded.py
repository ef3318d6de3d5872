"""What every fork starts with."""

import logging
from importlib import import_module

from factlight_server.text.language import is_english
from factlight_server.text.quantities import quantities

for name in ("export.commands", "export.evaluation.command", "server.cli.serve", "server.cli.check"):
    import_module(f"factlight_{name}")
is_english("This loads the language model.")
quantities("This loads 1 km of units.")
# optimum leaves a handler there.
logging.root.handlers.clear()
