"""What an open app runs on: its session, and the child processes that do the heavy work.

Nothing here imports torch into the caller's process, where it would stall the event loop.
"""
