"""The parts of a screen. Each is made from the person's view, and never from the state."""

from hatsim.engine.controls import Controls
from hatsim.engine.view import View, scene_of
from hatsim.viewer.frames import areas_of
from hatsim.web.programme import GamePlan
from hatsim.web.protocol import GameFacts, TableNow
from hatsim.web.table import PersonsTable
from hatsim.web.tracking import tracked_cards


def facts(table: PersonsTable, plan: GamePlan, is_guided: bool) -> GameFacts:
    definition = table.session.setup.definition
    return GameFacts(
        title=definition.title,
        seat=table.seat,
        names=table.names,
        rules=Controls.of(table.view()).rules(),
        pace=plan.pace,
        fades=definition.tests_memory,
        is_guided=is_guided,
        has_advice=has_advice(table, plan),
        may_leave=plan.may_leave,
    )


def has_advice(table: PersonsTable, plan: GamePlan) -> bool:
    return plan.allows_advice and table.session.setup.definition.adviser is not None


def table_now(view: View, names: list[str]) -> TableNow:
    scene = scene_of(view, names)
    standing = Controls.of(view).standing(names)
    return TableNow(
        caption=scene.caption, areas=areas_of(scene, {}), tracked=tracked_cards(scene), standing=standing
    )
