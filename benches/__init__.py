"""Real programs, timed under sim beside qemu-user. See docs/performance.md."""
