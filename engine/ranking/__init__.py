"""From scores to lists: filters, order, reasons and the next question."""
