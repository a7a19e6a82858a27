"""The reconciler agent, which plans, applies people's edits and revises. It touches no file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace

from ledger_agents.agents.base import Agent, Log, Message
from ledger_agents.agents.editing import retyped, with_edit
from ledger_agents.agents.messages import EditMade, EditRead, Found, HistoryFound, Objections, Planned, WantHistory
from ledger_agents.agents.planning import CategoriserCache, first_plan, revised, set_aside
from ledger_agents.agents.transcript import apart_from_logged, listed, proposals_detail, subject
from ledger_agents.agents.work import Plan
from ledger_agents.categories.llm.advisor import Advisor
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.plural import counted


class Reconciler(Agent):
    """Proposes what to do with each bank line."""

    def __init__(self, log: Log, categorisers: CategoriserCache, advisor: Advisor | None) -> None:
        super().__init__("reconciler", log)
        self._categorisers, self._advisor = categorisers, advisor

    async def reply(self, message: Message) -> Message:
        match message:
            case Found():
                facts = with_edit(message.facts, message.edit, self._categorisers) if message.edit else message.facts
                proposals = first_plan(facts, self._categorisers)
                plan = Plan(facts, proposals, message.flag_guesses, given_up=set_aside(proposals, facts))
                return await self._advised(plan, None)
            case EditRead():
                edited = retyped(message.proposal, message.edit).replace(
                    edited_by=message.edit.actor, sure=False, findings=()
                )
                return EditMade(said="Makes the edit.", facts=message.facts, proposal=edited)
            case HistoryFound():
                return await self._advised(message.plan, message.entries)
            case Objections():
                return self._revision(message)
        raise TypeError(type(message))

    async def _advised(self, plan: Plan, history: Sequence[Transaction] | None) -> Message:
        calls = {}
        if self._advisor:
            advice = await self._advisor.advise(plan.proposals, self._categorisers.get(plan.facts), history)
            plan = replace(plan, proposals=advice.proposals, notes=(*plan.notes, *advice.notes))
            calls = {"model_calls": [asdict(call) for call in advice.calls]}
            if advice.wanted and history is None:
                said = listed("The language model asks for more history.", advice.wanted)
                return WantHistory(said=said, detail=calls, plan=plan, searches=advice.wanted)
        actions = ", ".join(
            f"{count:,} {action}" for action, count in Counter(p.action for p in plan.proposals).items()
        )
        sure = sum(proposal.sure for proposal in plan.proposals)
        summary = f"Proposes {actions}; sure of {sure:,}." if actions else "Has nothing to propose."
        new, unchanged = apart_from_logged(plan.proposals, plan.facts.backlog.waiting)
        reasons = (f"{subject(p)}: {p.action}. {p.reason}" for p in new)
        if unchanged:
            summary += f" Of those, {counted(len(unchanged), 'is', 'are')} as proposed before."
        detail = proposals_detail(new) | ({"unchanged": unchanged} if unchanged else {}) | calls
        return Planned(said=listed(summary, [*plan.notes, *reasons]), detail=detail, plan=plan)

    def _revision(self, objections: Objections) -> Planned:
        old = objections.plan
        plan = revised(old, objections.findings, self._categorisers)
        mended = [p for p in plan.live if p.id in objections.findings]
        dropped = [p for p in old.live if p.id in plan.given_up]
        lines = [
            *(f"{subject(proposal)}: revised. {proposal.reason}" for proposal in mended),
            *(f"{subject(proposal)}: given up." for proposal in dropped),
            *plan.notes[len(old.notes) :],
        ]
        summary = f"Revises {counted(len(mended), 'proposal')} and gives up {len(dropped):,}."
        return Planned(said=listed(summary, lines), detail=proposals_detail(mended), plan=plan)
