"""The one reader of people's sheets: tables, dates and scales."""
