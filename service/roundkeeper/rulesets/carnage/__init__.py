"""Carnage & Aether: a d100 arena game. `docs/carnage.md` has the rules as they are applied here."""

from typing import Any

from roundkeeper.engine.ruleset import ActRule, Blocks, Ruleset, Vitals
from roundkeeper.rulesets.carnage import acts, aftermath, blocks, building, rounds
from roundkeeper.rulesets.carnage.adjusting import adjust
from roundkeeper.rulesets.carnage.attacks import plan_attack
from roundkeeper.rulesets.carnage.automatic import auto_action
from roundkeeper.rulesets.carnage.board import Board
from roundkeeper.rulesets.carnage.chances import attack_odds
from roundkeeper.rulesets.carnage.events import EVENTS
from roundkeeper.rulesets.carnage.fighter import Fighter
from roundkeeper.rulesets.carnage.game import PURPOSES
from roundkeeper.rulesets.carnage.movement import plan_move
from roundkeeper.rulesets.carnage.options import candidates
from roundkeeper.rulesets.carnage.questions import TOPICS
from roundkeeper.rulesets.carnage.scene import Scene, scene
from roundkeeper.rulesets.carnage.settings import Settings
from roundkeeper.rulesets.carnage.sheet import Sheet
from roundkeeper.rulesets.carnage.tables import Tables, default_tables


def _vitals(fighter: Fighter) -> Vitals:
    conditions = list(dict.fromkeys(status.condition for status in fighter.statuses if status.condition))
    if fighter.collapsed:
        conditions.append("collapsed")
    elif fighter.bloodied and not (fighter.is_above_half or fighter.is_down):
        conditions.append("bloodied")
    return Vitals(fighter.current_health, fighter.health, conditions)


def _facts(fighter: Fighter) -> list[Any]:
    return [
        fighter.current_health,
        fighter.current_stamina,
        fighter.current_aether,
        fighter.exhaustion,
        fighter.shock,
        fighter.determination,
        int(fighter.favor),
        fighter.materials + fighter.bonus_materials,
        [fighter.square.x, fighter.square.y] if fighter.square else [],
        [[piece.state, piece.current_durability or 0] for piece in fighter.armor],
        # Names are wording, which may change.
        [[status.condition or "", status.strength, status.lasts, status.turns or 0] for status in fighter.statuses],
    ]


RULESET: Ruleset[Fighter, Board, Settings, Tables] = Ruleset(
    id="carnage",
    name="Carnage & Aether",
    credit="Carnage & Aether is a game by Blackoath Entertainment. This is an unofficial ruleset of its mechanics.",
    character=Fighter,
    board=Board,
    settings=Settings,
    tables=Tables,
    default_tables=default_tables,
    blocks=Blocks(
        put_character=Sheet,
        act=blocks.ActBlock,
        adjust=blocks.AdjustBlock,
        attack=blocks.AttackBlock,
        defend=blocks.DefendBlock,
        start_encounter=blocks.StartBlock,
        join_encounter=blocks.JoinBlock,
    ),
    events=EVENTS,
    purposes=PURPOSES,
    topics=TOPICS,
    is_player=lambda fighter: fighter.role == "player",
    is_down=lambda fighter: fighter.is_down,
    vitals=_vitals,
    facts=_facts,
    build=building.build,
    creature=building.creature,
    adjust=adjust,
    start_fight=rounds.start_fight,
    turn_order=rounds.turn_order,
    join_fight=rounds.join_fight,
    leave_fight=aftermath.leave_fight,
    end_fight=aftermath.end_fight,
    start_turn=rounds.start_turn,
    end_turn=rounds.end_turn,
    auto_action=auto_action,
    maintenance=rounds.maintenance,
    attack=plan_attack,
    reaction=lambda block: block.reaction if block else None,
    acts={
        "move": ActRule(plan_move),
        "take_exhaustion": ActRule(acts.plan_take_exhaustion),
        "stand_up": ActRule(acts.plan_stand_up),
        "recover_weapon": ActRule(acts.plan_recover_weapon),
        "end_turn": ActRule(acts.plan_end_turn),
        "check": ActRule(acts.plan_check, "anytime"),
        "repair": ActRule(aftermath.plan_repair, "anytime"),
        "rest": ActRule(aftermath.plan_rest, "anytime"),
    },
    moves=candidates,
    odds=attack_odds,
    scene_model=Scene,
    scene=scene,
)
