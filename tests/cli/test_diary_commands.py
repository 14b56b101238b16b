from datetime import date, timedelta


def lines(run, *arguments):
    return [(it["title"], it["stars"], it["rewatch"]) for it in run.json("diary", *arguments)]


def test_log_and_diary(run):
    run("log", "Heat 1995", 4, "--date", "2020-05-01", "--note", "With [Zoë]\x1b[2J\nagain")
    run("log", "--id", 1)
    assert "a rewatch" in run("log", "Heat", 1995, "4,5", "--date", "yesterday").stderr
    run("log", "Harbour Lights 2026", "--new", "--date", "unknown")
    today, yesterday, first, kept = run.json("diary")
    assert [today["date"], yesterday["date"]] == [str(date.today() - timedelta(n)) for n in (0, 1)]
    assert first == {
        "date": "2020-05-01",
        "title": "Heat",
        "year": 1995,
        "movie_id": 6,
        "stars": 4,
        "note": "With [Zoë]\ufffd[2J\nagain",
        "rewatch": False,
    }
    assert (kept["date"], kept["movie_id"], kept["year"]) == (None, None, 2026)
    assert lines(run, "--year", 2020) == lines(run, "--search", "zoe") == [("Heat", 4, False)]
    assert [film["stars"] for film in run.json("ratings")] == [4.5]
    assert "With [Zoë]" in run("diary").stdout


def test_a_number_at_the_end_is_stars_only_where_it_can_be(run):
    for words in (["Apollo", 13], ["District", 9], ["Toy Story 2"], ["Toy Story", 2]):
        run("log", *words)
    assert "quotes" in run.failure("log", "Toy", "Story", 3)
    assert "not a rating" in run.failure("log", "Toy Story", 7)
    assert "not a day" in run.failure("log", "Toy Story", "--date", "soon")
    assert [line[:2] for line in lines(run)] == [
        ("Toy Story", 2),
        ("Toy Story 2", None),
        ("District 9", None),
        ("Apollo 13", None),
    ]


def test_edit_and_remove(run):
    run("log", "Toy Story", 3, "--date", "2020-01-01")
    run("diary", "edit", "Toy Story", "--note", "fine", "--stars", 3.5)
    run("log", "Toy Story", 5, "--date", "2021-01-01")
    assert "2020-01-01, 2021-01-01" in run.failure("diary", "remove", "Toy Story")
    assert "3.5 again" in run("diary", "remove", "Toy Story", "--on", "2021-01-01").stderr
    run("diary", "edit", "--id", 1, "--date", "2019-02-03", "--stars", "none", "--rewatch")
    assert (lines(run, "--year", 2019), run.json("ratings")) == ([("Toy Story", None, True)], [])


def test_seen_lists_what_the_seen_shelf_holds(run):
    run("seen", "add", "--id", 1)
    run("rate", "--id", 1, 4)
    assert "counts as seen" in run("seen", "add", "--id", 1).stderr
    run("log", "--id", 6)
    assert [film["movie_id"] for film in run.json("seen")] == [6]
    assert "diary" in run.failure("seen", "remove", "--id", 6)


def test_review(run, tmp_path):
    run("log", "Toy Story", 5, "--date", "2020-01-01")
    assert "2020 in review" in run("review").stdout
    assert run.json("review", "all")["finds"][0]["name"] == "Toy Story (1995)"
    run("review", 2020, "--html", tmp_path / "2020.html")
    assert "--force" in run.failure("review", "--html", tmp_path / "2020.html")
    assert "not a year" in run.failure("review", "20")


def test_export_needs_force_and_names_the_profile(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "movierec-me-library.csv" in run("export").stderr
    assert "--force" in run.failure("export")
    run("export", "--force")
