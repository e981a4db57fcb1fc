from importlib import import_module
from pkgutil import iter_modules

from roundkeeper import rulesets
from tests import tiny

FOUND = [import_module(f"roundkeeper.rulesets.{module.name}") for module in iter_modules(rulesets.__path__)]
GAMES = {module.RULESET.id: module.RULESET for module in [*FOUND, tiny] if hasattr(module, "RULESET")}
