import json

from tests.feeds.nights import play


def test_sixty_nights_end_with_the_banks_own_books_and_ask_nothing(office, client, provider, checking, today):
    counts = play(office, client, provider, today, seed=1)
    assert counts["lines"] > 100
    assert counts["asked"] == 0
    assert client.files("inbox") == []
    filed = [json.loads(path.read_text())["lines"] for path in client.folder.glob("archive/**/*.feed.json")]
    shown = {line["id"][1:] for lines in filed for line in lines if not line.get("pending")}
    assert len(filed) <= 7 and shown == {line.number for line in checking.booked}
