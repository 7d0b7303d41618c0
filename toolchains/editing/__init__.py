"""What every editable toolchain shares: spans of a program, controls and Fit's parameters."""
