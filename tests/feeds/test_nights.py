from tests.feeds.nights import play


def test_sixty_nights_end_with_the_banks_own_books_and_ask_nothing(office, client, provider, today):
    counts = play(office, client, provider, today, seed=1)
    assert counts["lines"] > 100
    assert counts["asked"] == 0
    assert client.files("inbox") == []
    assert len(client.files("archive")) == 60 - counts["failed"] + 2
