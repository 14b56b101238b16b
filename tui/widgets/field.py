"""A text box."""

from textual.widgets import Input


class Field(Input):
    """`/` is left to open search, unless the box is for text that may need one."""

    def __init__(
        self, value: str = "", placeholder: str = "", *, takes_slash: bool = False
    ) -> None:
        super().__init__(value, placeholder, compact=True, select_on_focus=False)
        self.takes_slash = takes_slash
        # A blinking cursor would keep an idle app busy.
        self.cursor_blink = False

    def on_mount(self) -> None:
        # Now, not on focus: that comes after the first keys of a fast typist, and would lose them.
        self.call_next(self.select_all)

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return self.takes_slash if key == "slash" else super().check_consume_key(key, character)
