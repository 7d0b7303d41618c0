"""The numbers and colours in a matplotlib script, and what each one means."""
