"""The two looks: a dark cinema lit in amber, and a paper programme."""

from textual.theme import Theme

DARK = Theme(
    name="movierec-dark",
    primary="#f0b35a",
    secondary="#6fc3c9",
    accent="#f0b35a",
    success="#8fd19e",
    warning="#f0b35a",
    error="#f2958f",
    foreground="#e6e1d6",
    background="#14151b",
    surface="#1c1e27",
    panel="#262935",
    variables={"quiet": "#9698a6", "rule": "#3d4152", "cursor-row": "#3a3630"},
)
LIGHT = Theme(
    name="movierec-light",
    dark=False,
    primary="#9a5300",
    secondary="#0b6c75",
    accent="#9a5300",
    success="#23703a",
    warning="#9a5300",
    error="#b02f2a",
    foreground="#26231e",
    background="#faf7f0",
    surface="#f1ece0",
    panel="#e6dfcf",
    variables={"quiet": "#6b665c", "rule": "#c4bca8", "cursor-row": "#f3ddb5"},
)
THEMES = {theme.name: theme for theme in (DARK, LIGHT)}
