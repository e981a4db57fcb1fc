"""What happens in a Carnage & Aether fight, typed and narrated."""

from roundkeeper.engine.events import Event
from roundkeeper.rulesets.carnage.events import arena, combat, upkeep

EVENTS: tuple[type[Event], ...] = (*arena.EVENTS, *combat.EVENTS, *upkeep.EVENTS)
