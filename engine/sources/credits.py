"""The credit that each source is owed, and its terms."""

IMDB = "Information courtesy of IMDb (https://www.imdb.com). Used with permission."
IMDB_TERMS = f"For personal, non-commercial use, and not to be passed on. {IMDB}"
WIKIDATA = "Credits from Wikidata (https://www.wikidata.org), under CC0."
WIKIPEDIA = "From Wikipedia, under CC BY-SA 4.0."
