"""Coaching, spot the fault, and the debrief."""
