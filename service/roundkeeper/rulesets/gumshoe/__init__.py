"""GUMSHOE's combat rules, with the options and viroware of the column "Duking it Out in Ashen Stars"."""

from roundkeeper.engine.ruleset import ActRule, Blocks, Ruleset
from roundkeeper.rulesets.gumshoe import blocks, care, clock, fighter, maneuvers, order, stances, trials
from roundkeeper.rulesets.gumshoe.acts import ActBlock
from roundkeeper.rulesets.gumshoe.adjust import adjust
from roundkeeper.rulesets.gumshoe.attack import plan_attack
from roundkeeper.rulesets.gumshoe.auto import auto_action
from roundkeeper.rulesets.gumshoe.build import build, creature
from roundkeeper.rulesets.gumshoe.events import FIGHT_EVENTS
from roundkeeper.rulesets.gumshoe.game import Board, Scene, Settings, scene
from roundkeeper.rulesets.gumshoe.moves import moves
from roundkeeper.rulesets.gumshoe.odds import attack_odds
from roundkeeper.rulesets.gumshoe.questions import TOPICS
from roundkeeper.rulesets.gumshoe.sheet import Sheet
from roundkeeper.rulesets.gumshoe.story import STORY_EVENTS
from roundkeeper.rulesets.gumshoe.tables import Tables, default_tables

RULESET = Ruleset(
    id="gumshoe",
    name="GUMSHOE",
    credit=(
        "Based on the GUMSHOE SRD by Robin D. Laws with Kenneth Hite, © Pelgrane Press, under CC BY 3.0, and on "
        'Robin D. Laws\'s column "Duking it Out in Ashen Stars" (Pelgrane Press, 2012). Unofficial, and not '
        "endorsed by Pelgrane Press."
    ),
    character=fighter.Fighter,
    board=Board,
    settings=Settings,
    tables=Tables,
    default_tables=default_tables,
    blocks=Blocks(
        put_character=Sheet,
        act=ActBlock,
        adjust=blocks.AdjustBlock,
        attack=blocks.AttackBlock,
        defend=blocks.DefendBlock,
        answer=blocks.AnswerBlock,
        start_encounter=blocks.StartBlock,
        join_encounter=blocks.JoinBlock,
    ),
    events=(*FIGHT_EVENTS, *STORY_EVENTS),
    purposes=("attack", "damage", "consciousness", "test", "stray"),
    topics=TOPICS,
    is_player=fighter.is_player,
    is_down=fighter.is_down,
    vitals=fighter.vitals,
    facts=fighter.facts,
    build=build,
    creature=creature,
    adjust=adjust,
    start_fight=order.start_fight,
    turn_order=order.turn_order,
    join_fight=order.join_fight,
    leave_fight=order.leave_fight,
    end_fight=order.end_fight,
    start_turn=stances.start_turn,
    one_action_a_turn=True,
    end_turn=lambda play, character: None,
    auto_action=auto_action,
    maintenance=order.maintenance,
    attack=plan_attack,
    defend=stances.plan_defend,
    acts={
        "test": ActRule(trials.plan_test, "turnIfFighting"),
        "contest": ActRule(trials.plan_contest, "turnIfFighting"),
        "spend": ActRule(trials.plan_spend, "anytime"),
        "reckless": ActRule(stances.plan_reckless),
        "activate": ActRule(stances.plan_activate),
        "support": ActRule(maneuvers.plan_support),
        "flee": ActRule(maneuvers.plan_flee),
        "heal": ActRule(care.plan_heal, "turnIfFighting"),
        "stabilize": ActRule(care.plan_stabilize, "turnIfFighting"),
        "end_turn": ActRule(order.plan_end_turn),
        "free_test": ActRule(trials.plan_free_test, "gm"),
        "harm": ActRule(care.plan_harm, "gm"),
        "pass_time": ActRule(clock.plan_pass_time, "gm"),
        "new_interval": ActRule(clock.plan_new_interval, "gm"),
        "new_case": ActRule(clock.plan_new_case, "gm"),
    },
    moves=moves,
    odds=attack_odds,
    scene_model=Scene,
    scene=scene,
)
