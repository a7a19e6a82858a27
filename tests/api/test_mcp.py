import asyncio
import json
from contextlib import closing

from mcp import Client, StdioServerParameters

from ledger_agents.service import approve as decide
from ledger_agents.service.workspace import Workspace
from ledger_agents_api.mcp.tools import MOST_LINES, StatementFile, Tools
from tests.api.books import CHART, STATEMENT, UNCLEAR_DATES, entry, write_ledger
from tests.server import PROGRAM, environment


class Assistant:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content

    async def refused(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return json.loads(result.content[0].text)["error"]


def converse(conversation, home, *arguments):
    async def over_stdio():
        command = StdioServerParameters(command=PROGRAM, args=["mcp", *map(str, arguments)], env=environment(home))
        async with Client(command) as client:
            await conversation(Assistant(client))

    asyncio.run(over_stdio())


def test_an_assistant_reads_mends_its_mistake_and_waits_for_a_person(tmp_path, home):
    main = write_ledger(tmp_path)
    (tmp_path / "inbox").mkdir()
    (tmp_path / "inbox" / "october.csv").write_text(STATEMENT)
    (tmp_path / "inbox" / "link.csv").symlink_to(main)

    async def conversation(assistant):
        tools = (await assistant.client.list_tools()).tools
        assert all(tool.description and tool.output_schema for tool in tools)
        changing = {tool.name for tool in tools if not tool.annotations.read_only_hint}
        assert changing == {"propose_entries", "reconcile_statements"}

        (bank,) = (await assistant.call("list_accounts", account="Assets:Bank"))["accounts"]
        assert bank["balances"] == {"USD": "1943.70"}
        assert (await assistant.call("get_rules"))["chart"][0]["max_amount"] == "100.00 USD"
        assert (await assistant.call("search_entries", text="bulbs", amount="35"))["total"] == 1

        mistake = await assistant.call("propose_entries", text=entry("Expenses:Gardn"))
        assert (mistake["verdict"], mistake["proposal"]) == ("block", None)
        assert mistake["findings"][0]["rule"] == "unknown-account"
        assert "Expenses:Garden" in mistake["findings"][0]["remedy"]
        mended = await assistant.call("propose_entries", text=entry("Expenses:Garden"))
        assert (mended["verdict"], mended["applied"]) == ("pass", False)

        assert (await assistant.call("list_statements"))["files"] == ["october.csv"]
        for name in ("link.csv", "../main.beancount", str(main)):
            assert (await assistant.refused("reconcile_statements", files=[{"name": name}]))["code"] == "no-file"
        run = await assistant.call("reconcile_statements", files=[{"name": "october.csv", "account": "Assets:Bank"}])
        assert run["counts"] == {"waiting": 2}
        waiting = (await assistant.call("list_proposals"))["proposals"]
        assert mended["proposal"] in [proposal["id"] for proposal in waiting]

    converse(conversation, home, main)
    assert main.read_text() == CHART
    approved = decide.approve_every(Workspace.open().at(main), "all", "treasurer")
    assert all(proposal.proposers[0].startswith("mcp:") for proposal in approved.proposals)
    assert "Tool hire" in main.read_text()


def test_with_apply_what_passes_is_written_and_what_is_held_never_is(tmp_path, home):
    main = write_ledger(tmp_path)

    async def conversation(assistant):
        assert (await assistant.call("propose_entries", text=entry()))["applied"]
        for _ in range(2):
            held = await assistant.call("propose_entries", text=entry(amount="250.00"))
            assert (held["verdict"], held["applied"]) == ("hold", False)
        document = '2026-10-01 document Assets:Bank "x.pdf"'
        assert (await assistant.refused("propose_entries", text=document))["code"] == "names-a-path"

        file = {"name": "april.csv", "text": UNCLEAR_DATES, "account": "Assets:Bank"}
        question = (await assistant.refused("reconcile_statements", files=[file]))["question"]
        run = await assistant.call("reconcile_statements", files=[file | {"answers": {question["topic"]: "day-first"}}])
        assert run["lines"][0]["date"] == "2026-04-03"

        text = "date,description,amount\n2026-10-15,MARLOW 1,-18.40\n2026-10-16,FENWICK NURSERY,-480.00\n"
        (tmp_path / "inbox").mkdir()
        (tmp_path / "inbox" / "october.csv").write_text(text)
        typed = await assistant.call("reconcile_statements", files=[file | {"name": "october.csv", "text": text}])
        assert typed["counts"] == {"waiting": 2}
        run = await assistant.call("reconcile_statements", files=[{"name": "october.csv", "account": "Assets:Bank"}])
        assert [line["status"] for line in run["lines"]] == ["applied", "waiting"]

    converse(conversation, home, main, "--apply")
    written = main.read_text()
    assert [amount in written for amount in ("12.00", "18.40", "250.00", "480.00")] == [True, True, False, False]


def test_a_ledger_that_wants_a_second_person_has_everything_wait(tmp_path):
    main = write_ledger(tmp_path)
    main.with_name("ledger-agents.yaml").write_text("separate_approver: true\n")
    answer = Tools(Workspace.open().at(main), "assistant", True, tmp_path).propose_entries(entry())
    assert (answer.verdict, answer.applied, main.read_text()) == ("pass", False, CHART)


def test_a_long_statement_is_cut_short_with_what_needs_attention_first(tmp_path):
    rows = [f"2026-10-15,MARLOW {number},-{number}.17" for number in range(10, 10 + MOST_LINES)]
    text = "\n".join(["date,description,amount", *rows, "2026-10-16,SOMEONE NEW,-5.00"])
    tools = Tools(Workspace.open().at(write_ledger(tmp_path)), "assistant", False, tmp_path)
    run = tools.reconcile_statements([StatementFile(name="long.csv", text=text, account="Assets:Bank")])
    assert (len(run.lines), sum(run.counts.values())) == (MOST_LINES, MOST_LINES + 1)
    assert "SOMEONE NEW" in [line.description for line in run.lines]


def test_an_assistant_sees_a_doubtful_lines_question_and_it_stays_unwritten(tmp_path):
    main = write_ledger(tmp_path)
    with closing(Workspace.open()) as workspace:
        tools = Tools(workspace.at(main), "mcp:ann", True, tmp_path)
        for day in (15, 16):
            (tmp_path / f"{day}.csv").write_text(f"date,description,amount\n2026-10-{day},MARLOW GREENGROCER,-18.40\n")
            (line,) = tools.reconcile_statements([StatementFile(name=f"{day}.csv", account="Assets:Bank")]).lines
        assert line.status == "waiting" and line.question == tools.list_proposals().proposals[0].question
    assert line.question.entry.date.day == 15
    assert main.read_text().count("-18.40") == 1
