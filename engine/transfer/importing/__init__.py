"""From another tracker's export, or a typed sheet, to the library."""
