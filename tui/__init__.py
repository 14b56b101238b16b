"""The terminal app and the command line. Presentation only: logic lives in `engine`."""
