import base64
import json
import logging
import stat

from tests.feeds.nights import BANK, START
from tests.feeds.providers import pem


def test_no_output_file_or_database_holds_a_secret(
    client, simplefin, enable_banking, checking, today, home, chat, caplog, terminal, tmp_path_factory
):
    caplog.set_level(logging.DEBUG)
    said = []

    def run(*arguments, status=0):
        result = terminal(*arguments)
        assert result.exit_code == status, result.output
        said.append(result.output)
        return result.stdout

    token, key = simplefin.token(), tmp_path_factory.mktemp("keys") / "key.pem"
    key.write_text(pem())
    checking.add(START, "-4.00", f"JUNIPER COFFEE {simplefin.password}")  # a server that repeats the secret
    enable_banking.accounts = {"ACT-1": type(checking)("Savings", 0)}
    assert f"feed link home us ACT-1={BANK}" in run("feed", "add", "home", "us", "--simplefin", token)
    run("feed", "add", "home", "again", "--simplefin", token, "--json", status=1)
    bank = "--bank", "Fjord Bank", "--country", "FI", "--key", str(key)
    run("feed", "add", "home", "eu", "--enable-banking", enable_banking.APPLICATION, *bank)
    address, code = enable_banking.consent(), enable_banking.code
    run("feed", "consent", "home", "eu", address)
    run("feed", "link", "home", "us", f"ACT-1={BANK}", "--since", str(START))
    run("feed", "link", "home", "eu", "ACT-1=Assets:Savings")
    assert "1 new" in run("feed", "sync", "home")
    assert json.loads(run("feed", "sync", "home", "--apply", "all", "--json"))["commit"]
    simplefin.errors = [{"code": "gen.", "msg": f"Bad login {simplefin.password} {simplefin.basic}"}]
    enable_banking.fault = 403, {"message": f"Refused {[*enable_banking.bearers, *enable_banking.uids]}"}
    run("feed", "sync", "home", status=1)
    assert "Bad login" in run("nightly", status=1)
    for command in (("nightly", "--last", "--json"), ("feed", "list", "home"), ("feed", "list", "home", "--json")):
        run(*command, status=command[0] == "nightly")
    assert "Connects the SimpleFIN feed" in run("audit", "export")

    claim = base64.b64decode(token).decode().rpartition("/")[2]
    secrets = [token, claim, simplefin.password, simplefin.basic, code, pem().splitlines()[3]]
    secrets += [*enable_banking.bearers, *enable_banking.uids]
    places = {path: path.read_bytes() for top in (home, client.folder) for path in top.rglob("*") if path.is_file()}
    places |= {"output": "".join(said).encode(), "log": caplog.text.encode(), "chat": str(chat.messages).encode()}
    holders = {place for place, data in places.items() if any(secret.encode() in data for secret in secrets)}
    assert holders == set(home.glob("feeds/*/*.json")) and len(holders) == 2
    assert {stat.S_IMODE(path.stat().st_mode) for path in holders} == {0o600}

    run("feed", "remove", "home", "us")
    assert not any(simplefin.password.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())
